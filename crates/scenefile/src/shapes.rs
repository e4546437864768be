//! The built-in shapes. Each is 1 across, centred on the origin, wound outwards, and shows a texture upright.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, Vec3};
use pellucid_frame::MeshData;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Quad,
    CrossedQuads,
    Disc,
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Torus,
}

/// Each face's name, its normal, and the direction in which its texture is upright.
pub(crate) const CUBE_FACES: [(&str, Vec3, Vec3); 6] = [
    ("front", Vec3::Z, Vec3::Y),
    ("back", Vec3::NEG_Z, Vec3::Y),
    ("left", Vec3::NEG_X, Vec3::Y),
    ("right", Vec3::X, Vec3::Y),
    ("top", Vec3::Y, Vec3::NEG_Z),
    ("bottom", Vec3::NEG_Y, Vec3::Z),
];

impl Shape {
    pub(crate) fn is_round(self) -> bool {
        !matches!(self, Self::Quad | Self::CrossedQuads | Self::Cube)
    }

    /// `thickness` is the diameter of a torus's tube.
    pub(crate) fn mesh(self, segments: u32, thickness: f64) -> MeshData {
        let mut mesh = Modeller::default();
        let rows = segments.div_ceil(2);
        match self {
            Self::Quad => mesh.square(Vec3::Z, Vec3::Y, 0.0),
            Self::CrossedQuads => [Vec3::Z, Vec3::X].into_iter().for_each(|normal| mesh.square(normal, Vec3::Y, 0.0)),
            Self::Disc => mesh.disc(segments, Vec3::Z, Vec3::Y, 0.0),
            Self::Cube => CUBE_FACES.into_iter().for_each(|(_, normal, up)| mesh.square(normal, up, 0.5)),
            Self::Sphere => mesh.lathe(segments, rows, |down| {
                // Exactly 0 at both poles, so that they close.
                let normal = DVec2::new((PI * down.min(1.0 - down)).sin(), (PI * down).cos());
                (normal / 2.0, normal)
            }),
            Self::Cylinder => {
                mesh.lathe(segments, 1, |down| (DVec2::new(0.5, 0.5 - down), DVec2::X));
                mesh.disc(segments, Vec3::Y, Vec3::NEG_Z, 0.5);
            }
            Self::Cone => {
                mesh.lathe(segments, 1, |down| (DVec2::new(down / 2.0, 0.5 - down), DVec2::new(2.0, 1.0).normalize()));
            }
            Self::Torus => mesh.lathe(segments, rows.max(3), |down| {
                let normal = DVec2::from_angle(PI - TAU * down.fract());
                (DVec2::new(0.5 - thickness / 2.0, 0.0) + normal * (thickness / 2.0), normal)
            }),
        }
        if matches!(self, Self::Cylinder | Self::Cone) {
            mesh.disc(segments, Vec3::NEG_Y, Vec3::Z, 0.5);
        }
        mesh.finish()
    }
}

/// One face of the cube.
pub(crate) fn cube_face(normal: Vec3, up: Vec3) -> MeshData {
    let mut mesh = Modeller::default();
    mesh.square(normal, up, 0.5);
    mesh.finish()
}

/// The direction in the XZ plane at one of `segments` steps from -Z through -X. The last is exactly the first.
fn around(step: u32, segments: u32) -> Vec3 {
    let (sin, cos) = (TAU * f64::from(step % segments) / f64::from(segments)).sin_cos();
    Vec3::new(-sin as f32, 0.0, -cos as f32)
}

#[derive(Default)]
struct Modeller {
    data: MeshData,
    uvs: Vec<[f32; 2]>,
}

impl Modeller {
    fn finish(self) -> MeshData {
        MeshData { uvs: vec![self.uvs], ..self.data }
    }

    fn next(&self) -> u32 {
        self.uvs.len() as u32
    }

    fn vertex(&mut self, position: Vec3, normal: Vec3, uv: [f32; 2]) {
        self.data.positions.push(position.into());
        self.data.normals.push(normal.into());
        self.uvs.push(uv);
    }

    /// A vertex of a flat face, at an offset from its middle.
    fn flat_vertex(&mut self, normal: Vec3, up: Vec3, distance: f32, offset: Vec3) {
        self.vertex(normal * distance + offset, normal, [0.5 + offset.dot(up.cross(normal)), 0.5 - offset.dot(up)]);
    }

    fn square(&mut self, normal: Vec3, up: Vec3, distance: f32) {
        // A cube's diagonals form a tetrahedron. Neighbouring triangles are then mirror images, so that sorting them by
        // the distance of their centres is right from every side.
        let flipped = (normal * distance - up.cross(normal) - up).element_product() < 0.0;
        let (first, corners) = (self.next(), if flipped { [0, 1, 3, 1, 2, 3] } else { [0, 1, 2, 0, 2, 3] });
        self.data.indices.extend(corners.map(|corner| first + corner));
        for (x, y) in [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)] {
            self.flat_vertex(normal, up, distance, up.cross(normal) * x + up * y);
        }
    }

    /// Its rim has the very vertices of a lathe's, so that caps leave no crack.
    fn disc(&mut self, segments: u32, normal: Vec3, up: Vec3, distance: f32) {
        let center = self.next();
        self.flat_vertex(normal, up, distance, Vec3::ZERO);
        for step in 0..segments {
            let rim = around(if normal.y < 0.0 { segments - step } else { step }, segments) / 2.0;
            self.flat_vertex(normal, up, distance, if normal.y == 0.0 { Vec3::new(rim.x, -rim.z, 0.0) } else { rim });
            self.data.indices.extend([center, center + 1 + step, center + 1 + (step + 1) % segments]);
        }
    }

    /// Turns an outline about Y. At each share of the way down, it gives a point and a normal as radius and height.
    fn lathe(&mut self, segments: u32, rows: u32, outline: impl Fn(f64) -> (DVec2, DVec2)) {
        let first = self.next();
        let rings: Vec<_> = (0..=rows).map(|row| outline(f64::from(row) / f64::from(rows))).collect();
        for (row, (point, normal)) in rings.iter().enumerate() {
            for step in 0..=segments {
                let turn = |flat: &DVec2| around(step, segments) * flat.x as f32 + Vec3::Y * flat.y as f32;
                self.vertex(turn(point), turn(normal), [step as f32 / segments as f32, row as f32 / rows as f32]);
            }
        }
        for (row, step) in (0..rows).flat_map(|row| (0..segments).map(move |step| (row, step))) {
            let above = first + row * (segments + 1) + step;
            let below = above + segments + 1;
            for (ring, triangle) in [(row + 1, [above, below, below + 1]), (row, [above, below + 1, above + 1])] {
                if rings[ring as usize].0.x > 0.0 {
                    self.data.indices.extend(triangle);
                }
            }
        }
    }
}
