//! Times several ways of doing one job against each other.
//!
//! They take turns, a lap at a time, so that whatever slows the machine slows them all. The race is
//! run more than once, and each lap counts with its best time: that drops the noise, and unlike a
//! median it keeps the laps that really have more to do.

use std::time::{Duration, Instant};

const HEATS: usize = 2;

/// One way of doing the job.
pub trait Runner {
    /// Does step number `step`, from 0.
    fn step(&mut self, step: u32);

    /// What has come of it. All the runners of a race must agree.
    fn result(&mut self) -> String;
}

/// Sets a runner up, which is not timed.
pub type Entrant<'a> = &'a dyn Fn() -> Box<dyn Runner>;

#[derive(Clone, Copy)]
pub struct Course {
    /// Steps that are taken before the timing starts.
    pub warm_up: u32,
    pub laps: u32,
    pub steps_in_a_lap: u32,
}

/// The nanoseconds that each entrant takes for a step, and the result that they all reach.
pub fn race<const N: usize>(course: Course, entrants: [Entrant<'_>; N]) -> ([f64; N], String) {
    let (times, results) = compare(course, entrants);
    assert!(results.iter().all(|it| *it == results[0]), "the results differ: {results:#?}");
    (times, results[0].clone())
}

/// The same, for entrants whose jobs differ.
pub fn compare<const N: usize>(
    course: Course,
    entrants: [Entrant<'_>; N],
) -> ([f64; N], [String; N]) {
    let Course { warm_up, laps, steps_in_a_lap } = course;
    let mut best = entrants.map(|_| vec![Duration::MAX; laps as usize]);
    let mut results = entrants.map(|_| String::new());
    for _ in 0..HEATS {
        let mut runners = entrants.map(|entrant| entrant());
        runners.iter_mut().for_each(|runner| (0..warm_up).for_each(|step| runner.step(step)));
        for lap in 0..laps {
            for (runner, best) in runners.iter_mut().zip(&mut best) {
                let (first, start) = (warm_up + lap * steps_in_a_lap, Instant::now());
                (first..first + steps_in_a_lap).for_each(|step| runner.step(step));
                best[lap as usize] = best[lap as usize].min(start.elapsed());
            }
        }
        results = runners.map(|mut runner| runner.result());
    }
    let steps = f64::from(laps * steps_in_a_lap);
    (best.map(|laps| laps.iter().sum::<Duration>().as_nanos() as f64 / steps), results)
}

/// The best time of each job, in nanoseconds, when each is done once in a heat. A job prepares what
/// it needs, and gives how long the rest took.
pub fn best_of<const N: usize>(jobs: [&dyn Fn() -> Duration; N]) -> [f64; N] {
    let mut best = [Duration::MAX; N];
    for _ in 0..2 * HEATS {
        best.iter_mut().zip(jobs).for_each(|(best, job)| *best = job().min(*best));
    }
    best.map(|time| time.as_nanos() as f64)
}

/// Dropping the result is not timed.
pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let time = start.elapsed();
    drop(result);
    time
}
