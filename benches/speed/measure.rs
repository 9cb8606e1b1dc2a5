//! CPU time, and the statistics of it.

use std::time::Duration;

use nix::sys::resource::{Usage, UsageWho, getrusage};
use nix::sys::time::TimeValLike;

pub fn usage(who: UsageWho) -> Usage {
    getrusage(who).expect("a process may ask for its own usage")
}

/// What `work` gives, and the user and system time that `who` spent on it, in seconds.
pub fn cpu_time<T>(who: UsageWho, work: impl FnOnce() -> T) -> (T, f64) {
    let so_far = || {
        let usage = usage(who);
        Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds() as u64)
    };
    let before = so_far();
    let value = work();
    (value, (so_far() - before).as_secs_f64())
}

/// Other work on the host only ever adds time.
pub fn least(times: Vec<f64>) -> f64 {
    times.into_iter().fold(f64::INFINITY, f64::min)
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    values.iter().product::<f64>().powf(1.0 / values.len() as f64)
}
