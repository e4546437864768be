//! What a scene file may say. These declarations are the parser and the JSON Schema, whose descriptions are their docs.

mod emitter;
mod look;
mod names;
mod table;
mod values;

use pellucid_core::animation::Interpolation;
use pellucid_core::{Billboard, Color, RenderOptions};
use pellucid_frame::LightKind;

pub(crate) use self::emitter::{Attractor, Burst, ColorKey, Emitter, NumberKey};
pub(crate) use self::look::{AlphaTest, Blend, Depth, Look, Texture};
pub(crate) use self::names::Named;
use self::table::table;
pub(crate) use self::table::{Table, key_of};
pub(crate) use self::values::{Amount, Each, Either, Number, OrDefault, Row, Vector, Whole};
use crate::shapes::Shape;

/// The newest version of the format.
pub(crate) const VERSION: u32 = 1;

table! {
    /// A pellucid scene file.
    pub(crate) struct SceneFile {
        /// The version of the format (default: 1).
        version: Whole<1>,
        /// Models, scene files or demo:NAME, which come first, as on a command line: with their ids, cameras and options.
        inputs: Vec<String>,
        /// Any render option, under its flag's name. A flag overrides it.
        render: Box<RenderOptions>,
        /// Where the scene is seen from.
        camera: Camera,
        ..members: Members,
    }
}

table! {
    pub(crate) struct Members {
        /// Shapes, meshes, models and groups, in the order in which they are drawn.
        object: Vec<Object>,
        /// Sources of particles.
        emitter: Vec<Emitter>,
        /// Lights. A scene without any is lit by a studio.
        light: Vec<Light>,
    }
}

table! {
    pub(crate) struct Camera {
        /// Where the camera is (default: where it frames everything).
        eye: Vector,
        /// What it looks at (default: the middle of the scene, or the origin if the camera moves).
        target: Vector,
        /// The direction that is up (default: +Y).
        up: Vector,
        /// The vertical field of view in degrees.
        fov: Number,
        /// Makes it orthographic, seeing this many units from top to bottom.
        height: Number,
        /// The nearest distance drawn (default: fitted to the scene).
        near: Number,
        /// The farthest distance drawn (default: fitted to the scene).
        far: Number,
        /// Turns the eye about the up axis through the target, by this many degrees a second.
        orbit: Number,
        /// Moves the eye and the target. They start again after the last key.
        keyframes: Vec<CameraKey>,
        /// What happens between keys (default: linear).
        interpolation: Named<Interpolation>,
    }
}

table! {
    pub(crate) struct CameraKey {
        /// In seconds, rising from key to key.
        time: Amount,
        /// Where the camera is.
        eye: Vector,
        /// What it looks at.
        target: Vector,
    }
}

table! {
    pub(crate) struct Place {
        /// The name by which options such as `hide` pick it.
        name: String,
        /// Applied after scale and rotation.
        position: Vector,
        /// Applied after scale.
        rotation: Turn,
        /// One factor, or one for each axis.
        scale: Each<Number, 3>,
        /// Keeps turning by this much each second, after `rotation`.
        spin: Turn,
        /// Position, rotation and scale over time. They start again after the last key.
        keyframes: Vec<Key>,
        /// What happens between keys (default: linear).
        interpolation: Named<Interpolation>,
        /// It appears once for each of these, which are added to its position.
        copies: Vec<Vector>,
    }
}

table! {
    /// The keys of something whose geometry a program supplies.
    pub(crate) struct Holder {
        /// Turns it to face the camera: freely, or about its own Y axis.
        billboard: Named<Billboard>,
        ..place: Place,
        ..look: Look,
    }
}

table! {
    pub(crate) struct Turn {
        /// Of any length (default: +Y).
        axis: Vector,
        /// Counter-clockwise, seen from the tip of the axis.
        degrees: Number,
    }
}

table! {
    pub(crate) struct Key {
        /// In seconds, rising from key to key.
        time: Amount,
        /// Replaces the position.
        position: Vector,
        /// Replaces the rotation.
        rotation: Turn,
        /// Replaces the scale.
        scale: Each<Number, 3>,
    }
}

table! {
    /// A shape, a model, a mesh or a group. Its members move with it, and take the look keys that they leave out from it.
    pub(crate) struct Object {
        /// A built-in shape, 1 across and centred on the origin.
        shape: Named<Shape>,
        /// A glTF, GLB, OBJ, STL, PLY or scene file, relative to this file. Look keys override its materials.
        model: String,
        /// Turns it to face the camera: freely, or about its own Y axis.
        billboard: Named<Billboard>,
        /// How many pieces go around a round shape (default: 48).
        segments: Whole<3, 1024>,
        /// The diameter of a torus's tube, up to 0.5 (default: 0.25).
        thickness: Number<0, 1>,
        /// A look for each face of a cube.
        faces: Box<Faces>,
        ..corners: Corners,
        ..mesh: InlineMesh,
        ..place: Place,
        ..look: Look,
        ..members: Members,
    }
}

table! {
    pub(crate) struct Corners {
        /// One for each position, or for each corner of a quad, counter-clockwise from the bottom left.
        colors: Vec<Color>,
        /// Texture coordinates, listed as `colors` are. (0, 0) is the picture's top left, and (1, 1) its bottom right.
        uvs: Vec<Row<Number, 2>>,
    }
}

table! {
    pub(crate) struct InlineMesh {
        /// The vertices of a mesh.
        positions: Vec<Vector>,
        /// One for each position. Without them triangles are shaded flat.
        normals: Vec<Vector>,
        /// Three positions each, counted from 0 and counter-clockwise from the front.
        triangles: Vec<Row<Whole, 3>>,
        /// Two positions each, counted from 0.
        lines: Vec<Row<Whole, 2>>,
        /// Draws a point at every position.
        points: bool,
    }
}

table! {
    pub(crate) struct Faces {
        /// +Z.
        front: Face,
        /// -Z.
        back: Face,
        /// -X.
        left: Face,
        /// +X.
        right: Face,
        /// +Y.
        top: Face,
        /// -Y.
        bottom: Face,
    }
}

table! {
    /// A face takes the look keys that it leaves out from its cube.
    pub(crate) struct Face {
        /// The name of its material, by which options such as `hide` pick it (default: the face's key).
        name: String,
        ..corners: Corners,
        ..look: Look,
    }
}

table! {
    /// A light, in glTF's units.
    pub(crate) struct Light {
        /// How it spreads (default: point if it has a position, else directional).
        r#type: Named<LightKind>,
        /// Default: white.
        color: Color,
        /// At π, the default, a facing white matte surface shows white: at distance 1, for a point or spot light.
        intensity: Amount,
        /// Where a directional or spot light shines (default: down).
        direction: Vector,
        /// The distance at which a point or spot light is gone (default: none).
        range: Amount,
        /// The angle from a spot's axis at which it starts to fade (default: 0).
        inner_angle: Number<0, 90>,
        /// The angle from a spot's axis at which it is gone (default: 45).
        outer_angle: Number<0, 90>,
        ..place: Place,
    }
}

impl Faces {
    /// In the order of [`CUBE_FACES`](crate::shapes::CUBE_FACES).
    pub(crate) fn in_order(&self) -> [&Option<Face>; 6] {
        [&self.front, &self.back, &self.left, &self.right, &self.top, &self.bottom]
    }
}
