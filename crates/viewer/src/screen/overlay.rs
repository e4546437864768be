//! The widgets as pixels. Each cell of a grid keeps a hash of its triangles, and is drawn again only if that changes.

use std::ops::Range;
use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, ImageData};
use egui::{TextureId, TexturesDelta};
use pellucid_cpu::CpuBackend;
use pellucid_frame::{Image, Material};

use super::triangles::{Triangle, frame, material, triangles};
use super::{Area, over, overlap, packed};

/// The side of a cell in pixels.
const CELL: usize = 16;
/// The hash of a cell that no triangle touches.
const EMPTY: u64 = 0;

pub(crate) struct Overlay {
    backend: CpuBackend,
    /// egui's only texture, and the material that shows it.
    atlas: Option<(Arc<Image>, Arc<Material>)>,
    size: [usize; 2],
    /// `0xaarrggbb` with straight alpha.
    pixels: Vec<u32>,
    hashes: Vec<u64>,
}

impl Overlay {
    pub fn new(backend: CpuBackend) -> Self {
        Self { backend, atlas: None, size: [0; 2], pixels: Vec::new(), hashes: Vec::new() }
    }

    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    fn cells_across(&self) -> usize {
        self.size[0].div_ceil(CELL)
    }

    /// Takes egui's output for a window of a size, and gives the areas that have changed.
    pub fn update(
        &mut self,
        size: [usize; 2],
        primitives: &[ClippedPrimitive],
        pixels_per_point: f32,
        textures: &TexturesDelta,
    ) -> Vec<Area> {
        if size != self.size {
            (self.size, self.pixels) = (size, vec![0; size[0] * size[1]]);
            self.hashes = vec![EMPTY; self.cells_across() * size[1].div_ceil(CELL)];
        }
        let has_new_atlas = self.update_atlas(textures);
        let triangles = triangles(primitives, pixels_per_point, size);
        let hashes = self.hash(&triangles);
        let is_stale = |(old, new): (&u64, &u64)| old != new || (has_new_atlas && *new != EMPTY);
        let areas = self.areas(&self.hashes.iter().zip(&hashes).map(is_stale).collect::<Vec<_>>());
        self.hashes = hashes;
        let Some((_, material)) = &self.atlas else { return areas };
        for area in &areas {
            let mut drawn = vec![[0; 4]; area.columns.len() * area.rows.len()];
            self.backend.render(&frame(&triangles, area, material), &mut drawn);
            for (y, row) in area.rows.clone().zip(drawn.chunks(area.columns.len())) {
                let pixels = &mut self.pixels[y * size[0]..][area.columns.clone()];
                pixels.iter_mut().zip(row).for_each(|(pixel, drawn)| *pixel = packed(*drawn));
            }
        }
        areas
    }

    /// Gives whether the whole atlas was replaced. Adding letters to it changes nothing that is already drawn.
    fn update_atlas(&mut self, textures: &TexturesDelta) -> bool {
        let mut is_new = false;
        for (_, delta) in textures.set.iter().filter(|(id, _)| *id == TextureId::default()) {
            let ImageData::Color(patch) = &delta.image;
            let (size, mut texels) = match (delta.pos, &self.atlas) {
                (Some(_), Some((atlas, _))) => (atlas.size(), atlas.texels().to_vec()),
                _ => (patch.size.map(|side| side as u32), vec![[0; 4]; patch.pixels.len()]),
            };
            let [left, top] = delta.pos.unwrap_or_default();
            for (row, colors) in
                texels.chunks_mut(size[0] as usize).skip(top).zip(patch.pixels.chunks(patch.size[0].max(1)))
            {
                row[left..].iter_mut().zip(colors).for_each(|(texel, color)| *texel = color.to_array());
            }
            self.atlas = Image::new(size, texels).map(Arc::new).map(|atlas| (atlas.clone(), material(atlas).into()));
            is_new |= delta.pos.is_none();
        }
        is_new
    }

    fn hash(&self, triangles: &[Triangle]) -> Vec<u64> {
        let (mut hashes, across) = (vec![EMPTY; self.hashes.len()], self.cells_across());
        let hasher = egui::ahash::RandomState::with_seeds(1, 2, 3, 4);
        for Triangle { corners, bounds, .. } in triangles {
            let corners = corners.map(|c| ([c.pos.x, c.pos.y, c.uv.x, c.uv.y].map(f32::to_bits), c.color));
            let hash =
                hasher.hash_one((corners, [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(f32::to_bits)));
            let cells = |from: f32, to: f32| from as usize / CELL..(to.ceil() as usize).div_ceil(CELL);
            for row in cells(bounds.min.y, bounds.max.y) {
                for cell in &mut hashes[row * across..][cells(bounds.min.x, bounds.max.x)] {
                    *cell = (cell.rotate_left(23) ^ hash).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
                }
            }
        }
        hashes
    }

    /// A few rectangles that hold all stale cells: each run of columns within each run of rows.
    fn areas(&self, stale: &[bool]) -> Vec<Area> {
        let rows: Vec<_> = stale.chunks(self.cells_across()).collect();
        let pixels = |cells: &Range<usize>, axis: usize| cells.start * CELL..(cells.end * CELL).min(self.size[axis]);
        let mut areas = Vec::new();
        for band in runs(rows.iter().map(|row| row.contains(&true))) {
            let columns = runs((0..self.cells_across()).map(|x| rows[band.clone()].iter().any(|row| row[x])));
            areas.extend(columns.iter().map(|columns| Area { columns: pixels(columns, 0), rows: pixels(&band, 1) }));
        }
        areas
    }

    /// Lays the widgets over some columns of one of the window's rows.
    pub(super) fn lay_over(&self, y: usize, columns: &Range<usize>, row: &mut [u32]) {
        let hashes = &self.hashes[y / CELL * self.cells_across()..][..self.cells_across()];
        for cell in (columns.start / CELL..columns.end.div_ceil(CELL)).filter(|cell| hashes[*cell] != EMPTY) {
            let span = overlap(columns, &(cell * CELL..(cell + 1) * CELL));
            let pixels = &self.pixels[y * self.size[0]..][span.clone()];
            row[span].iter_mut().zip(pixels).for_each(|(behind, pixel)| *behind = over(*pixel, *behind));
        }
    }
}

/// The places of each run of `true`.
fn runs(flags: impl Iterator<Item = bool>) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (place, _) in flags.enumerate().filter(|(_, flag)| *flag) {
        match runs.last_mut() {
            Some(run) if run.end == place => run.end += 1,
            _ => runs.push(place..place + 1),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use egui::{Color32, Context, RawInput, Rect, pos2};

    use super::*;

    #[test]
    fn shapes_blend_and_are_clipped_and_only_changes_are_drawn_again() {
        let (context, mut overlay) = (Context::default(), Overlay::new(CpuBackend::new(None)));
        let mut show = |left: f32| {
            let output = context.run(RawInput::default(), |context| {
                let square = |x, side| Rect::from_min_max(pos2(x, 0.0), pos2(x + side, side));
                let painter = context.layer_painter(egui::LayerId::background());
                painter.with_clip_rect(square(0.0, 20.0)).rect_filled(square(-5.0, 40.0), 0, Color32::RED);
                painter.rect_filled(square(left, 8.0), 0, Color32::from_rgba_premultiplied(0, 0, 102, 102));
            });
            let areas = overlay.update([128, 64], &context.tessellate(output.shapes, 1.0), 1.0, &output.textures_delta);
            let mut row = [0x00_ff_00; 128];
            overlay.lay_over(4, &(0..128), &mut row);
            (areas, [8, 19, 20, 104].map(|x| row[x]))
        };
        // 102 of 255 is 0.4, which leaves 153.
        assert_eq!(show(4.0).1, [0x99_00_66, 0xff_00_00, 0x00_ff_00, 0x00_ff_00]);
        assert_eq!(show(4.0).0, []);
        let (areas, pixels) = show(100.0);
        assert_eq!(pixels, [0xff_00_00, 0xff_00_00, 0x00_ff_00, 0x00_99_66]);
        assert_eq!(areas, [0..16, 96..112].map(|columns| Area { columns, rows: 0..16 }));
    }
}
