//! The classic transparency methods, as arrangements of draws.

use glam::DVec3;
use pellucid_frame::{Bounds, Compare, Cull, DepthState, Draw, Frame, Order, Topology};

use crate::Transparency;

/// Makes a frame whose draws are in scene order follow a method.
pub(super) fn arrange(frame: &mut Frame, method: Transparency) {
    frame.plain_textures = method == Transparency::AsDrawn;
    frame.order = match method {
        Transparency::Exact => {
            undo_reversed_depth(frame);
            Order::Exact
        }
        Transparency::SortedFaces => Order::FaceCenters,
        Transparency::AsDrawn => Order::Listed,
        Transparency::SortedObjects | Transparency::BackFacesFirst => {
            sort_objects(&mut frame.draws, frame.view.eye, method == Transparency::BackFacesFirst);
            Order::Listed
        }
    };
}

/// Exact order takes the lesser depth to be the nearer. So a scene set up the other way round, with reversed ranges and
/// tests that keep the greater, becomes its mirror image in depth, in which the same fragments pass.
fn undo_reversed_depth(frame: &mut Frame) {
    let is_reversed = |depth: &DepthState| depth.range[0] > depth.range[1];
    let mut tested = frame.draws.iter().map(|draw| &draw.state.depth).filter(|depth| depth.test).peekable();
    if tested.peek().is_none()
        || !tested.all(|depth| is_reversed(depth) && matches!(depth.func, Some(Compare::Greater | Compare::Gequal)))
    {
        return;
    }
    frame.clear_depth = 1.0 - frame.clear_depth;
    for depth in frame.draws.iter_mut().map(|draw| &mut draw.state.depth).filter(|depth| is_reversed(depth)) {
        depth.range = depth.range.map(|end| 1.0 - end);
        depth.func = Some(if depth.func == Some(Compare::Greater) { Compare::Less } else { Compare::Lequal });
    }
}

/// Puts blended objects last, from far to near, with depth writes off. An object is one instance of one node.
fn sort_objects(draws: &mut Vec<Draw>, eye: DVec3, backs_first: bool) {
    let mut blended: Vec<Draw> = draws.extract_if(.., |draw| !draw.state.blend.is_off()).collect();
    blended.iter_mut().for_each(|draw| draw.state.depth.write = false);
    let objects = blended.chunk_by(|a, b| a.id == b.id && a.transform == b.transform).map(|object| {
        let bounds = object.iter().map(|draw| draw.mesh.bounds()).fold(Bounds::EMPTY, Bounds::union);
        (object[0].transform.transform_point3(bounds.center()).distance_squared(eye), object)
    });
    let mut objects: Vec<_> = objects.collect();
    objects.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, object) in objects {
        if backs_first {
            draws.extend(
                [Cull::Front, Cull::Back]
                    .iter()
                    .flat_map(|&cull| object.iter().filter_map(move |draw| pass(draw, cull))),
            );
        } else {
            draws.extend_from_slice(object);
        }
    }
}

/// A draw with one side culled, unless that leaves nothing. Lines and points go with the front faces.
fn pass(draw: &Draw, cull: Cull) -> Option<Draw> {
    let shows = match draw.mesh.topology() {
        Topology::Triangles => draw.state.cull == Cull::None || draw.state.cull == cull,
        Topology::Lines | Topology::Points => cull == Cull::Back,
    };
    shows.then(|| {
        let mut draw = draw.clone();
        draw.state.cull = cull;
        draw
    })
}
