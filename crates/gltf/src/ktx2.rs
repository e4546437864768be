//! KTX2 images in Basis Universal's two codecs, ETC1S and UASTC. Only the full-size level is read.

use std::borrow::Cow;
use std::sync::Arc;

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use pellucid_frame::Image;
use pellucid_io::{Error, ErrorKind, ImageData, ImageRequest, Result, Source};
use rayon::prelude::*;

const MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

// Offsets of 32-bit fields in the header.
const WIDTH: usize = 20;
const HEIGHT: usize = 24;
const LAYERS: usize = 32;
const FACES: usize = 36;
/// Two words: the full-size level's length once it is inflated.
const INFLATED: usize = 96;

struct Encoded<'a> {
    name: &'a str,
    bytes: Cow<'a, [u8]>,
    size: [u32; 2],
}

/// Decodes images in parallel, after checking all their sizes. One that is missing or damaged gives a warning and `None`.
pub fn images(requests: &[ImageRequest<'_>], source: &Source) -> Result<Vec<Option<Arc<Image>>>> {
    let encoded = requests.iter().map(|request| source.optional(Encoded::inspect(request.data, source)));
    let encoded = encoded.collect::<Result<Vec<_>>>()?;
    let decode = |encoded: Option<Encoded<'_>>| encoded.map_or(Ok(None), |it| source.optional(it.decode(source)));
    encoded.into_par_iter().with_max_len(1).map(decode).collect()
}

impl<'a> Encoded<'a> {
    /// The transcoder allocates by the header's numbers, so they are checked here first.
    fn inspect(data: ImageData<'a>, source: &Source) -> Result<Self> {
        let (name, bytes) = match data {
            ImageData::Reference(path) => (path, Cow::Owned(source.read(path)?)),
            ImageData::Embedded { name, bytes } => (name, Cow::Borrowed(bytes)),
        };
        if !bytes.starts_with(MAGIC) || bytes.len() < INFLATED + 8 {
            return Err(failure(source, name, "this is not a KTX2 image"));
        }
        let word = |at: usize| u64::from(u32::from_le_bytes(bytes.as_chunks().0[at / 4]));
        let (width, height) = (word(WIDTH), word(HEIGHT));
        if width.max(height) > Image::MAX_SIDE.into() {
            let cause = format!("{width}x{height} texels are past the limit of {} a side", Image::MAX_SIDE);
            return Err(failure(source, name, &cause).of_kind(ErrorKind::Refused));
        }
        // UASTC, the larger codec, has 16 bytes for each block of 4 by 4 texels.
        let inflated = word(INFLATED) | word(INFLATED + 4) << 32;
        if word(LAYERS) > 1 || word(FACES) != 1 || inflated > width.div_ceil(4) * height.div_ceil(4) * 16 {
            return Err(failure(source, name, "this KTX2 file is not a single Basis Universal image"));
        }
        source.reserve_texels(width * height)?;
        Ok(Self { name, size: [width as u32, height as u32], bytes })
    }

    fn decode(&self, source: &Source) -> Result<Arc<Image>> {
        let transcoder = Transcoder::new(&self.bytes).ok();
        let transcoder =
            transcoder.filter(|it| matches!(it.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr));
        let bytes = transcoder.and_then(|it| it.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).ok());
        let texels =
            bytes.map(|bytes| bytemuck::try_cast_vec(bytes).unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec()));
        let image = texels.and_then(|texels| Image::new(self.size, texels)).map(Arc::new);
        image.ok_or_else(|| failure(source, self.name, "this KTX2 image is damaged, or is neither ETC1S nor UASTC"))
    }
}

fn failure(source: &Source, name: &str, cause: &str) -> Error {
    source.error(format_args!("{name}: {cause}"))
}
