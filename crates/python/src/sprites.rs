//! Many billboards as one mesh, made afresh for each camera.

use std::sync::Arc;

use pellucid::glam::{DAffine3, DVec3, Vec2, Vec3};
use pellucid::{Bounds, Content, Generator, Material, Mesh, MeshData, Part, View};
use pellucid_frame::Projection;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rayon::prelude::*;

use crate::engine;
use crate::error::refuse;
use crate::geometry::{Geometry, Vertices, elements, one_for_each};

/// Each corner's steps to the right and up, counter-clockwise from the bottom left.
const CORNERS: [[f32; 2]; 4] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];

#[derive(Debug)]
struct Sprites {
    centers: Vec<[f32; 3]>,
    /// One for each, or one for all.
    sizes: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
    /// What they turn about, unless they turn freely.
    axis: Option<Vec3>,
    bounds: Bounds,
}

#[derive(Debug)]
struct Dressed(Arc<Sprites>, Arc<Material>);

/// The fields of `pellucid._arrays.Arrays`.
#[derive(FromPyObject)]
pub struct Arrays {
    vertices: Vertices,
    sizes: PyBackedBytes,
    colors: Option<PyBackedBytes>,
    axis: Option<[f64; 3]>,
}

#[pyfunction]
pub fn billboards(py: Python<'_>, arrays: Arrays) -> PyResult<Geometry> {
    engine::run(py, None, move |_| {
        let (centers, origin) = arrays.vertices.read()?;
        let count = centers.len();
        if count > Mesh::MAX_ELEMENTS / 4 {
            return refuse(
                "vertices",
                format!("{count} billboards are more than the limit of {}", Mesh::MAX_ELEMENTS / 4),
            );
        }
        let sizes: Vec<[f32; 2]> = match elements(&arrays.sizes) {
            one if one.len() == 1 => one,
            _ => one_for_each("size", Some(&arrays.sizes), count, "vertices")?,
        };
        let axis = match arrays.axis.map(|axis| DVec3::from(axis).try_normalize()) {
            Some(None) => return refuse("axis", "0, 0, 0 is no direction"),
            axis => axis.flatten().map(|axis| axis.as_vec3()),
        };
        let colors = one_for_each("colors", arrays.colors.as_deref(), count, "vertices")?;
        let bounds = Bounds::around(centers.iter().zip(sizes.iter().cycle()).flat_map(|(&center, &size)| {
            [-0.5, 0.5].map(|side| Vec3::from(center).as_dvec3() + side * Vec2::from(size).as_dvec2().length())
        }));
        let sprites = Arc::new(Sprites { centers, sizes, colors, axis, bounds });
        Ok(Geometry(Content::Generated(Arc::new(move |material| Arc::new(Dressed(sprites.clone(), material))), origin)))
    })
}

impl Generator for Dressed {
    fn parts(&self, _time: f64, transform: &DAffine3, view: &View) -> Vec<Part> {
        let Self(sprites, material) = self;
        let inward = transform.inverse();
        let [right, up, back] =
            [0, 1, 2].map(|row| inward.transform_vector3(view.rotation.row(row)).normalize_or_zero().as_vec3());
        let eye = (view.projection == Projection::Perspective).then(|| inward.transform_point3(view.eye).as_vec3());
        let quad = |(place, &center): (usize, &[f32; 3])| {
            let (center, [width, height]) = (Vec3::from(center), sprites.sizes[place.min(sprites.sizes.len() - 1)]);
            let turned = |axis: Vec3| (axis.cross(eye.map_or(back, |eye| eye - center)).normalize_or(right), axis);
            let (right, up) = sprites.axis.map_or((right, up), turned);
            CORNERS.map(|[x, y]| (center + right * (x * width) + up * (y * height)).to_array())
        };
        let quads: Vec<_> = sprites.centers.par_iter().enumerate().with_min_len(4096).map(quad).collect();
        let count = quads.len();
        let uvs = (!material.maps.is_empty()).then(|| CORNERS.map(|[x, y]| [0.5 + x, 0.5 - y]).repeat(count));
        let data = MeshData {
            indices: (0..count as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)).collect(),
            positions: quads.into_flattened(),
            colors: sprites.colors.iter().flat_map(|&color| [color; 4]).collect(),
            uvs: uvs.into_iter().collect(),
            ..MeshData::default()
        };
        Mesh::new(data).map(|mesh| Part::new(mesh, material.clone())).into_iter().collect()
    }

    fn bounds(&self) -> Bounds {
        self.0.bounds
    }
}
