//! From an emitter's keys to particles.

use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use glam::{Vec3, Vec4};
use pellucid_core::Color;
use pellucid_particles::{
    Attractor, Burst, Curve, Curves, Effect, Emitter, EmitterError, Forces, Particle, Region, Schedule, Spray, Style,
};

use super::style::{Pictures, named};
use crate::fault::{At, Built, Fault, each, ensure, required};
use crate::format::{self, Amount, ColorKey, Each, Either, Look, Number, NumberKey, OrDefault, Table, Vector};

/// An emitter that takes the look keys that it leaves out from `inherited`.
pub(super) fn build(table: &format::Emitter, inherited: &Look, pictures: &Pictures) -> Built<Emitter<Spray>> {
    let mut look = table.look.clone();
    look.inherit(inherited);
    look.unlit.get_or_insert(true);
    // The colour belongs to each particle, so that it can spread.
    let kind = spray(table, look.color.take().unwrap_or(Color::WHITE))?;
    let effect = Effect {
        kind,
        seed: table.seed.map_or(0, |seed| seed.0.into()),
        forces: Forces {
            gravity: vector(table.gravity),
            wind: vector(table.wind),
            drag: table.drag.or_f32(0.0),
            attractors: table.attractors.iter().flatten().map(attractor).collect(),
        },
        curves: Curves {
            speed: number_curve(&table.velocity_curve).at("velocity_curve")?,
            weight: number_curve(&table.weight_curve).at("weight_curve")?,
            size: number_curve(&table.size_curve).at("size_curve")?,
            color: color_curve(&table.color_curve).at("color_curve")?,
        },
        style: style(table)?,
        material: Arc::new(pictures.style(look)?.material("")),
    };
    Emitter::new(effect, &schedule(table)?).or_else(|error| match error {
        EmitterError::Life(_) => Err(Fault::new(error)).at("life"),
        EmitterError::Timing => Err(Fault::new(error)).at("bursts"),
        EmitterError::TooComplex | EmitterError::TooMany { .. } => Err(Fault::over_limit(error)),
    })
}

fn vector(value: Option<Vector>) -> Vec3 {
    value.map_or(Vec3::ZERO, |value| value.floats().into())
}

fn spray(table: &format::Emitter, color: Color) -> Built<Spray> {
    let radii =
        |value: Option<Each<Amount, 3>>, default| Vec3::from(value.map_or([default; 3], |radii| radii.0.floats()));
    let region = named(table.shape, Region::Point);
    ensure(region != Region::Point || table.extent.is_none(), "extent needs a shape other than a point")
        .at("extent")?;
    let mean = Particle {
        velocity: table.velocity.map_or(Vec3::Y, |velocity| velocity.floats().into()),
        life: table.life.or_f32(2.0),
        weight: table.weight.or_f32(1.0),
        size: table.size.or_f32(0.1),
        color: color.linear().into(),
        angle: table.roll.or_f32(0.0),
        spin: table.roll_rate.or_f32(0.0),
        ..Particle::default()
    };
    Ok(Spray {
        mean,
        region,
        extent: radii(table.extent, 0.5),
        cone: table.cone.or_f32(0.0),
        speed_spread: table.speed_spread.or_f32(0.0),
        velocity_spread: radii(table.velocity_spread, 0.0),
        life_spread: table.life_spread.or_f32(0.0),
        weight_spread: table.weight_spread.or_f32(0.0),
        size_spread: table.size_spread.or_f32(0.0),
        color_spread: table.color_spread.map_or(Vec4::ZERO, |spread| spread.0.floats().into()),
        angle_spread: table.roll_spread.or_f32(0.0),
        spin_spread: table.roll_rate_spread.or_f32(0.0),
    })
}

fn attractor(table: &format::Attractor) -> Attractor {
    Attractor {
        position: vector(table.position),
        strength: table.strength.or_f32(1.0),
        radius: table.radius.or_f32(0.1),
    }
}

fn style(table: &format::Emitter) -> Built<Style> {
    match named(table.draw, Style::Billboards) {
        Style::Streaks { seconds } => Ok(Style::Streaks { seconds: table.streak.or_f32(seconds) }),
        style => ensure(table.streak.is_none(), "streak needs draw = \"streaks\"").at("streak").map(|()| style),
    }
}

fn schedule(table: &format::Emitter) -> Built<Schedule> {
    let burst = |burst: &format::Burst| {
        let (time, every) = (burst.time.map_or(0.0, |time| time.0), burst.every.map(|every| every.0));
        Ok(Burst { time, count: required(burst.count, "count")?.0, every })
    };
    let bursts = each(&table.bursts, burst).at("bursts")?;
    let [start, stop] = [table.start, table.stop].map(|time| time.map(|time| time.0));
    ensure(start.zip(stop).is_none_or(|(start, stop)| start <= stop), "the flow stops before it starts").at("stop")?;
    let rate = table.rate.map_or(if bursts.is_empty() { 100.0 } else { 0.0 }, |rate| rate.0);
    Ok(Schedule { rate, start, stop, bursts, max_count: table.max_count.map(|count| count.0 as usize) })
}

fn number_curve(keys: &Option<Vec<Either<Number, NumberKey>>>) -> Built<Curve<f32>> {
    curve(keys, 1.0, |key| (key.at, key.value), |number| number.0 as f32)
}

fn color_curve(keys: &Option<Vec<Either<Color, ColorKey>>>) -> Built<Curve<Vec4>> {
    curve(keys, Vec4::ONE, |key| (key.at, key.value), |color| color.linear().into())
}

/// A key without a place lies where it would if all were evenly spaced.
fn curve<V: Copy, Key, T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>>(
    keys: &Option<Vec<Either<V, Key>>>,
    one: T,
    open: impl Fn(&Key) -> (Option<Number<0, 1>>, Option<V>),
    convert: impl Fn(V) -> T,
) -> Built<Curve<T>> {
    let Some(keys) = keys else { return Ok(Curve::constant(one)) };
    let placed = keys.iter().enumerate().map(|(index, key)| {
        let (at, value) = match key {
            Either::Short(value) => (None, Some(*value)),
            Either::Table(table) => open(table),
        };
        Ok((at.or_f32(index as f32 / (keys.len() - 1).max(1) as f32), convert(required(value, "value").at(index)?)))
    });
    Curve::new(&placed.collect::<Built<Vec<_>>>()?).map_err(Fault::new)
}
