//! Which way a camera points.

use glam::{DAffine3, DMat3, DVec3};

use crate::{Error, Side};

/// The sine of the least angle between the line of sight and a direction that can serve as up.
const LEAST_SINE: f64 = 1e-9;

/// A scene's own directions, each of unit length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Compass {
    pub right: DVec3,
    pub up: DVec3,
    pub front: DVec3,
}

impl Compass {
    pub fn new(up: Option<DVec3>) -> Self {
        let up = up.and_then(DVec3::try_normalize).unwrap_or(DVec3::Y);
        let front = if up.z.abs() > 0.9 { DVec3::NEG_Y * up.z.signum() } else { DVec3::Z };
        let front = front.reject_from_normalized(up).normalize();
        Self { right: up.cross(front), up, front }
    }

    /// Turns world directions so that right, up and front become +X, +Y and +Z.
    pub fn upright(&self) -> DMat3 {
        DMat3::from_cols(self.right, self.up, self.front).transpose()
    }

    /// The rotation into the view from one side.
    pub fn rotation(&self, side: Side) -> DMat3 {
        let Self { right, up, front } = *self;
        self.looking_from(
            match side {
                // 30 degrees to the right and 20 above.
                Side::ThreeQuarter => 0.470 * right + 0.342 * up + 0.814 * front,
                Side::Isometric => right + up + front,
                Side::Front => front,
                Side::Back => -front,
                Side::Left => -right,
                Side::Right => right,
                Side::Top => up,
                Side::Bottom => -up,
            }
            .normalize(),
        )
    }

    /// Straight from above or below, the scene's right stays on the right.
    fn looking_from(&self, back: DVec3) -> DMat3 {
        rotation(back, self.up)
            .unwrap_or_else(|| DMat3::from_cols(self.right, back.cross(self.right), back).transpose())
    }
}

/// The rotation into a view whose +Z is the unit vector `back`, unless `up` lies along that.
fn rotation(back: DVec3, up: DVec3) -> Option<DMat3> {
    let right = up.try_normalize()?.cross(back);
    (right.length() > LEAST_SINE).then(|| {
        let right = right.normalize();
        DMat3::from_cols(right, back.cross(right), back).transpose()
    })
}

/// Where a camera stands and what it looks at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aim {
    pub eye: DVec3,
    pub target: DVec3,
    /// Turns world directions into view space.
    pub rotation: DMat3,
}

impl Aim {
    /// From one point to another, with the given direction up, or else the scene's.
    pub fn between(eye: DVec3, target: DVec3, up: Option<DVec3>, compass: &Compass) -> Result<Self, Error> {
        let back = (eye - target).try_normalize();
        let back = back.ok_or_else(|| Error::option("target", format!("the eye and the target are both at {eye}")))?;
        let rotation = up.map_or(Ok(compass.looking_from(back)), |up| {
            rotation(back, up)
                .ok_or_else(|| Error::option("up", format!("{up} lies along the line from eye to target")))
        })?;
        Ok(Self { eye, target, rotation })
    }

    /// Along a node's -Z, whatever its scale.
    pub fn along(node: &DAffine3, middle: DVec3) -> Result<Self, Error> {
        let back = node.z_axis.try_normalize().filter(|_| node.is_finite());
        let rotation = back.and_then(|back| rotation(back, node.y_axis));
        let rotation =
            rotation.ok_or_else(|| Error::Scene("the camera's transform is not finite, or has no size".into()))?;
        Ok(Self::ahead(node.translation, rotation, middle))
    }

    /// Takes the point straight ahead that is as deep as the scene's `middle` for a target.
    pub fn ahead(eye: DVec3, rotation: DMat3, middle: DVec3) -> Self {
        let forward = -rotation.row(2);
        let depth = [forward.dot(middle - eye), eye.distance(middle)].into_iter().find(|depth| *depth > 0.0);
        Self { eye, target: eye + forward * depth.unwrap_or(1.0), rotation }
    }
}
