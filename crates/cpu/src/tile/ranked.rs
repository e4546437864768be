//! Triangles that blend: they become patches, which are shaded in drawing order and kept until the tile has them all.

use pellucid_frame::Compare;

use super::twins::find_twins;
use super::{Blending, Pass, Worker};
use crate::shade::has_flat_colors;
use crate::simd::*;

/// A window whose patches and fragments take more bytes than this is drawn again in parts, down to a single block.
const BUDGET: usize = 16 << 20;
/// With its share of what orders it.
const PATCH_BYTES: usize = 64;

impl<S: Simd> Worker<S> {
    /// Keeps a run's patches, unless they exceed the budget.
    pub(super) fn keep_run<const N: usize>(&mut self, pass: &Pass<N>, run: usize) -> bool {
        let Self { contents, batch, planes, target, cover, patches, stream, fragments, shader, .. } = self;
        let (draw, places) = contents.runs[run].of(pass.plan);
        let is_flat = has_flat_colors(pass.plan, draw);
        let is_tested = pass.has_depth && !pass.tests_late && (draw.depth_func != Compare::Always || draw.writes_depth);
        // The first record of the next batch. Records are used again once their fragments are shaded.
        let mut record = 0;
        for first in places.clone().step_by(LANES) {
            if batch.set_up(pass, draw, contents, first..places.end, planes)
                && (!is_tested || target.drawn == 0 || batch.drop_hidden::<N>(target))
            {
                let twins = find_twins(batch, draw, contents, first);
                cover.find::<S, N>(batch, record, twins);
                if is_tested {
                    cover.test_depth(pass, draw, &planes.depths[first..], target);
                }
                if cover.count > 0 {
                    patches.add::<S, N>(batch, cover, first);
                    batch.write_records(pass.plan, draw, contents, first..places.end, stream.records(draw, record));
                    match is_flat {
                        true => stream.extend_flat(patches, cover, record, fragments),
                        false => stream.extend::<N>(patches, cover, fragments),
                    }
                    record += LANES;
                }
            }
            if record > 0 && (stream.is_full(record) || first + LANES >= places.end) {
                stream.drain(pass, draw, shader, patches, fragments);
                record = 0;
            }
            let bytes = patches.len() * PATCH_BYTES
                + fragments.len() * (size_of::<Quad>() << u8::from(pass.blending != Blending::Plain));
            if bytes > BUDGET && record == 0 && pass.window.halves().is_some() {
                return false;
            }
        }
        true
    }
}
