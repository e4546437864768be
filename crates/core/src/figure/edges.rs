//! Outlines and creases, as lines that are drawn and ordered like any others.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;
use pellucid_frame::{Draw, Material, Mesh, MeshData, Projection, Topology, View};
use rayon::prelude::*;

use super::adjacency::{Adjacency, CHUNK};
use super::section::{Sections, Segment, cut};
use crate::{Color, RenderOptions};

pub(super) const DEFAULT_LINE_WIDTH: f64 = 1.5;
const DEFAULT_CREASE_ANGLE: f64 = 30.0;
const DARK: Color = Color::hex(0x1b1e23);
const LIGHT: Color = Color::hex(0xe8eaed);

/// What is known of one mesh's edges.
#[derive(Debug)]
struct Traced {
    adjacency: Adjacency,
    /// The lines that show from everywhere while the mesh is at rest.
    fixed: Option<Arc<Mesh>>,
}

/// Finds the lines to draw on triangle meshes.
#[derive(Debug)]
pub(crate) struct Edges {
    /// By the address of a mesh that outlives this.
    meshes: HashMap<usize, Traced>,
    /// The cosine of the crease angle, if creases are drawn.
    crease: Option<f64>,
    outline: bool,
    material: Arc<Material>,
    width: f32,
}

impl Edges {
    /// `None` unless the options ask for lines.
    pub fn new<'a>(options: &RenderOptions, background: Color, meshes: impl Iterator<Item = &'a Mesh>) -> Option<Self> {
        let (creases, outline) = (options.edges == Some(true), options.outline == Some(true));
        if !creases && !outline {
            return None;
        }
        let dark_background = background.0[3] > 0.5 && background.0[..3].iter().sum::<f32>() < 0.75;
        let color = options.edge_color.unwrap_or(if dark_background { LIGHT } else { DARK });
        let mut edges = Self {
            meshes: HashMap::new(),
            crease: creases.then(|| crease_cosine(options)),
            outline,
            material: Arc::new(Material {
                name: "edges".into(),
                color: color.linear(),
                unlit: true,
                ..Material::default()
            }),
            width: options.line_width.unwrap_or(DEFAULT_LINE_WIDTH) as f32,
        };
        let surfaces = meshes.filter(|mesh| mesh.topology() == Topology::Triangles);
        let distinct: HashMap<_, _> = surfaces.map(|mesh| (address(mesh), mesh)).collect();
        let traced = distinct.into_par_iter().map(|(key, mesh)| {
            let adjacency = Adjacency::new(mesh);
            (key, Traced { fixed: edges.fixed(&adjacency, mesh), adjacency })
        });
        edges.meshes = traced.collect();
        Some(edges)
    }

    /// The lines on a draw whose mesh is `rest`, or a deformed copy of it.
    pub fn on(
        &self,
        surface: &Draw,
        rest: &Mesh,
        view: &View,
        sections: &Sections,
    ) -> impl Iterator<Item = Draw> + use<> {
        let meshes = self.meshes.get(&address(rest)).map(|Traced { adjacency, fixed }| {
            let at_rest = std::ptr::eq(rest, &*surface.mesh);
            let fixed = if at_rest { fixed.clone() } else { self.fixed(adjacency, &surface.mesh) };
            let silhouette = self.outline.then(|| self.silhouette(adjacency, surface, view)).flatten();
            let planes = sections.through(surface.mesh.bounds(), &surface.transform);
            [fixed, silhouette, lines(planes.flat_map(|plane| cut(&surface.mesh, plane)).collect())]
        });
        // A wider line reaches further over a surface that slopes towards the eye.
        let (width, lift) = (self.width, 1.0 + self.width);
        let draw = |mesh| Draw { width, lift, ..Draw::new(mesh, self.material.clone(), surface.transform, surface.id) };
        meshes.unwrap_or_default().map(|mesh| mesh.map(draw)).into_iter().flatten()
    }

    fn is_crease(&self, [one, other]: [DVec3; 2]) -> bool {
        self.crease.is_some_and(|cosine| {
            one.dot(other) < (cosine - 1e-9) * (one.length_squared() * other.length_squared()).sqrt()
        })
    }

    fn fixed(&self, adjacency: &Adjacency, mesh: &Mesh) -> Option<Arc<Mesh>> {
        let mut ends = picked(adjacency, mesh, |_, normals| self.is_crease(normals));
        ends.extend(adjacency.borders.iter().map(|ends| ends.map(|index| mesh.positions()[index as usize])));
        lines(ends)
    }

    /// The edges at which the surface turns away from the eye, but for creases, which are drawn already.
    fn silhouette(&self, adjacency: &Adjacency, surface: &Draw, view: &View) -> Option<Arc<Mesh>> {
        let inverse = surface.transform.matrix3.try_inverse()?;
        let (eye, back) = (inverse * (view.eye - surface.transform.translation), inverse * view.rotation.row(2));
        lines(picked(adjacency, &surface.mesh, |point, normals| {
            let sight = if view.projection == Projection::Perspective { eye - point } else { back };
            let [one, other] = normals.map(|normal| normal.dot(sight));
            // A face that is seen edge on sides with neither, so that either way round its neighbour gets an outline.
            let turns = one * other <= 0.0 && one != other && !normals.contains(&DVec3::ZERO);
            turns && !self.is_crease(normals)
        }))
    }
}

/// Faces whose normals have a lesser cosine meet at a crease.
pub(super) fn crease_cosine(options: &RenderOptions) -> f64 {
    options.crease_angle.unwrap_or(DEFAULT_CREASE_ANGLE).to_radians().cos()
}

fn address(mesh: &Mesh) -> usize {
    std::ptr::from_ref(mesh).addr()
}

/// The ends of the hinges that pass a test on a point and the two normals.
fn picked(adjacency: &Adjacency, mesh: &Mesh, test: impl Fn(DVec3, [DVec3; 2]) -> bool + Sync) -> Vec<Segment> {
    let positions = mesh.positions();
    let hinges = adjacency.hinges.par_iter().with_min_len(CHUNK).filter(|hinge| {
        let (point, normals) = hinge.geometry(positions);
        test(point, normals)
    });
    hinges.map(|hinge| hinge.ends.map(|index| positions[index as usize])).collect()
}

fn lines(ends: Vec<Segment>) -> Option<Arc<Mesh>> {
    let positions = Some(ends.into_flattened()).filter(|positions| !positions.is_empty())?;
    let indices = (0..positions.len() as u32).collect();
    Mesh::new(MeshData { topology: Topology::Lines, indices, positions, ..MeshData::default() }).ok().map(Arc::new)
}
