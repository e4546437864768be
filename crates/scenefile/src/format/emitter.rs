//! The keys of a particle emitter.

use pellucid_core::Color;
use pellucid_particles::{Region, Style};

use super::names::Named;
use super::table::table;
use super::values::{Amount, Each, Either, Number, Share, Vector, Whole};
use super::{Look, Place};

/// Values evenly spaced over life, or each with its place.
pub(crate) type Curve<T, Key> = Vec<Either<T, Key>>;

table! {
    /// A source of particles. Each spread is the most that a value strays either way, and each curve multiplies a value.
    pub(crate) struct Emitter {
        /// Births each second (default: 100, or 0 with bursts).
        rate: Amount,
        /// When that flow starts (default: it has always run).
        start: Number,
        /// When that flow stops.
        stop: Number,
        /// Many births at one instant.
        bursts: Vec<Burst>,
        /// Only this many of the newest particles are kept.
        max_count: Whole,
        /// Picks the random numbers (default: 0).
        seed: Whole,
        /// Where particles are born, around `position` (default: point).
        shape: Named<Region>,
        /// How far the shape reaches from its centre along each axis (default: 0.5).
        extent: Each<Amount, 3>,
        /// In seconds (default: 2).
        life: Amount,
        /// In seconds.
        life_spread: Amount,
        /// In units a second (default: 1 upwards).
        velocity: Vector,
        /// Turns the velocity by up to this many degrees.
        cone: Number<0, 180>,
        /// Changes the length of the velocity.
        speed_spread: Amount,
        /// The radii of an ellipsoid, a point of which is added to the velocity.
        velocity_spread: Each<Amount, 3>,
        /// Multiplies the velocity over life.
        velocity_curve: Curve<Number, NumberKey>,
        /// The side of a billboard (default: 0.1).
        size: Amount,
        /// Of the size.
        size_spread: Amount,
        /// Multiplies the size over life.
        size_curve: Curve<Number, NumberKey>,
        /// Multiplies gravity; below 0 a particle rises (default: 1).
        weight: Number,
        /// Of the weight.
        weight_spread: Amount,
        /// Multiplies the weight over life.
        weight_curve: Curve<Number, NumberKey>,
        /// Of red, green, blue and alpha, each by itself.
        color_spread: Each<Share, 4>,
        /// Multiplies the colour and alpha over life.
        color_curve: Curve<Color, ColorKey>,
        /// How far a billboard is turned at birth, in degrees counter-clockwise.
        roll: Number,
        /// In degrees.
        roll_spread: Amount,
        /// How fast a billboard turns, in degrees a second.
        roll_rate: Number,
        /// In degrees a second.
        roll_rate_spread: Amount,
        /// An acceleration that each particle's weight multiplies (default: none).
        gravity: Vector,
        /// An acceleration that is the same for all.
        wind: Vector,
        /// Left alone, velocity falls by a factor of e in 1 / drag seconds.
        drag: Amount,
        /// Points that pull or push.
        attractors: Vec<Attractor>,
        /// What is drawn for each particle (default: billboards).
        draw: Named<Style>,
        /// A streak starts where its particle was this many seconds before (default: 1/30).
        streak: Amount,
        ..place: Place,
        ..look: Look,
    }
}

table! {
    pub(crate) struct Burst {
        /// In seconds (default: 0).
        time: Number,
        /// How many particles.
        count: Whole,
        /// Repeats the burst at this interval.
        every: Amount,
    }
}

table! {
    pub(crate) struct Attractor {
        /// Relative to the emitter.
        position: Vector,
        /// The acceleration at distance 1, which falls with the square of distance. Below 0 it repels (default: 1).
        strength: Number,
        /// The pull fades within about this distance (default: 0.1).
        radius: Amount,
    }
}

table! {
    pub(crate) struct NumberKey {
        /// From 0 at birth to 1 at death.
        at: Share,
        /// The value there.
        value: Number,
    }
}

table! {
    pub(crate) struct ColorKey {
        /// From 0 at birth to 1 at death.
        at: Share,
        /// The colour there.
        value: Color,
    }
}
