//! The alpha of plain 32-bit BMP files.

/// Many programs keep alpha in the fourth byte, which the format calls unused and the decoder drops.
/// Where that byte is 0 throughout, it really is unused.
pub(super) fn restore_alpha(file: &[u8], width: usize, texels: &mut [[u8; 4]]) {
    let Some(header) = file.get(10..34) else { return };
    let [start, header_size, _, height, planes_and_depth, compression] =
        std::array::from_fn(|k| u32::from_le_bytes(header.as_chunks().0[k]));
    let stored = file.get(start as usize..).and_then(|rest| rest.as_chunks::<4>().0.get(..texels.len()));
    let Some(stored) = stored.filter(|_| header_size >= 40 && planes_and_depth >> 16 == 32 && compression == 0) else {
        return;
    };
    if stored.iter().any(|pixel| pixel[3] != 0) {
        let (rows, top_down) = (texels.len() / width, height.cast_signed() < 0);
        for (y, row) in stored.chunks(width).enumerate() {
            let y = if top_down { y } else { rows - 1 - y };
            texels[y * width..].iter_mut().zip(row).for_each(|(texel, pixel)| texel[3] = pixel[3]);
        }
    }
}
