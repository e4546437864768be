use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use pellucid_particles::{
    Attractor, Burst, Effect, Emitter, EmitterError, Forces, Kind, Particle, Random, Region, Schedule, Spray,
};

use crate::plain;

fn busy(seed: u64, max_count: Option<usize>) -> Emitter<Spray> {
    let mut effect = Effect { seed, ..plain(Vec3::Y * 4.0, 1.0) };
    effect.kind = Spray { region: Region::Ball, extent: Vec3::ONE, cone: 40.0, life_spread: 0.6, ..effect.kind };
    let attractors = vec![Attractor { position: Vec3::ONE, strength: 3.0, radius: 0.2 }];
    effect.forces = Forces { gravity: Vec3::NEG_Y, wind: Vec3::X, drag: 0.3, attractors };
    let bursts =
        vec![Burst { time: 0.31, count: 300, every: Some(0.77) }, Burst { time: 1.0, count: 2, every: Some(0.4) }];
    Emitter::new(effect, &Schedule { rate: 777.7, bursts, max_count, ..Schedule::default() }).unwrap()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn count(schedule: &Schedule, time: f64) -> usize {
    Emitter::new(plain(Vec3::Y, 2.0), schedule).unwrap().particles(time).len()
}

#[test]
fn frame_500_alone_is_frame_500_of_a_run_on_any_threads() {
    for (fps, max_count) in [(24.0, None), (60.0, Some(900)), (144.0, None)] {
        let alone = on_threads(1, || busy(7, max_count).particles(500.0 / fps));
        let after_run = on_threads(3, || {
            let emitter = busy(7, max_count);
            (0..500).for_each(|frame| emitter.advance(f64::from(frame) / fps));
            emitter.particles(500.0 / fps)
        });
        assert!(alone.len() > 500 && alone == after_run, "{fps} frames a second");
    }
}

#[test]
fn times_may_come_in_any_order() {
    let (emitter, mut random) = (busy(1, Some(1000)), Random::new(2));
    let mut time = 3.0;
    for jump in 0..200 {
        time += f64::from(random.spread([0.01, 0.3, 2.5][jump % 3]));
        assert!(emitter.particles(time) == busy(1, Some(1000)).particles(time), "at {time}");
    }
}

#[test]
fn another_seed_gives_other_particles() {
    let [first, second] = [1, 2].map(|seed| busy(seed, None).particles(0.0));
    assert!(first.iter().all(|one| second.iter().all(|other| one.position != other.position)));
}

#[derive(Debug)]
struct Counted(Arc<AtomicUsize>);

impl Kind for Counted {
    fn spawn(&self, _: &mut Random) -> Particle {
        Particle::default()
    }

    fn longest_life(&self) -> f32 {
        1.0
    }

    fn steer(&self, _: &mut Vec3, _: &mut Vec3, _: f32, _: f32) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn a_late_frame_costs_one_life_and_the_next_one_step() {
    let steps = Arc::new(AtomicUsize::new(0));
    let schedule = Schedule { rate: 10_000.0, start: Some(0.0), ..Schedule::default() };
    let emitter = Emitter::new(Effect::new(Counted(steps.clone())), &schedule).unwrap();
    // Ages are even over 60 steps, so the mean is 30.
    emitter.advance(1e6);
    assert!((290_000..330_000).contains(&steps.swap(0, Ordering::Relaxed)));
    emitter.advance(1e6 + 1.5 / 60.0);
    assert!((9_500..11_000).contains(&steps.load(Ordering::Relaxed)));
}

#[test]
fn a_flow_has_always_run_unless_it_has_a_start() {
    let flow = Schedule { rate: 100.0, ..Schedule::default() };
    assert_eq!([-7.005, 0.005, 1e5 + 0.005].map(|time| count(&flow, time)), [200; 3]);
    let brief = Schedule { start: Some(1.0), stop: Some(1.5), ..flow };
    assert_eq!([0.9, 1.105, 2.0, 3.205, 3.6].map(|time| count(&brief, time)), [0, 11, 50, 29, 0]);
}

#[test]
fn bursts_come_at_their_times() {
    let bursts = vec![Burst { time: 1.0, count: 300, every: None }, Burst { time: 2.0, count: 7, every: Some(1.5) }];
    let schedule = Schedule { bursts, ..Schedule::default() };
    assert_eq!([0.99, 1.0, 2.0, 3.0, 3.6, 4.1].map(|time| count(&schedule, time)), [0, 300, 307, 7, 14, 7]);
}

#[test]
fn a_maximum_count_keeps_the_newest() {
    let bursts = vec![Burst { time: 0.0, count: 1000, every: None }];
    let schedule = Schedule { rate: 100.0, bursts, max_count: Some(80), ..Schedule::default() };
    let emitter = Emitter::new(plain(Vec3::Y, 2.0), &schedule).unwrap();
    for (time, oldest) in [(-0.005, 0.795), (0.305, 0.305), (1.005, 0.795)] {
        let ages: Vec<_> = emitter.particles(time).iter().map(|particle| particle.age).collect();
        assert_eq!(ages.len(), 80);
        assert!((ages.into_iter().fold(0.0, f32::max) - oldest).abs() < 1e-5, "at {time}");
    }
}

#[test]
fn impossible_emitters_are_refused() {
    let refusal =
        |life, rate| Emitter::new(plain(Vec3::Y, life), &Schedule { rate, ..Schedule::default() }).unwrap_err();
    assert!([0.0, f32::NAN, 1e9].iter().all(|life| matches!(refusal(*life, 1.0), EmitterError::Life(_))));
    assert!([-1.0, f64::NAN, f64::INFINITY].iter().all(|rate| refusal(1.0, *rate) == EmitterError::Timing));
    assert!(matches!(refusal(1.0, 1e9), EmitterError::TooMany { .. }));
    assert!(matches!(refusal(3000.0, 100.0), EmitterError::TooMany { .. }));
}

#[test]
fn extreme_times_and_rates_stay_within_the_maximum_count() {
    for rate in [1e-300, 1e-9, 1e9, 1e300] {
        let bursts = vec![Burst { time: -1e18, count: u32::MAX, every: Some(1e-300) }];
        let schedule = Schedule { rate, bursts, max_count: Some(10), ..Schedule::default() };
        for time in [-1e300, -1e18, -1e17, 0.0, 1e9, 1e15, 1e17, 1e18, f64::INFINITY, f64::NAN] {
            assert!(count(&schedule, time) <= 10, "rate {rate} at {time}");
        }
    }
}
