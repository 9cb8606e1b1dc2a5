//! Seeded tests that double as fuzzers. `docs/limits.md` lists them.
//!
//! A test gives [`run`] a case, which must neither panic nor stall whatever its seed. The seeds are
//! fixed, unless `FUZZ_SECONDS` asks for further ones or `FUZZ_SEED` names the first.

mod mutation;
mod watch;

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

pub use fastrand::Rng;
pub use mutation::{mutate, mutate_text};
pub use watch::Pulse;

/// Tries `quick` seeds, then more until `FUZZ_SECONDS` have passed. It fails only at the end, so that
/// one run names every place that panics.
pub fn run(quick: u64, mut case: impl FnMut(&mut Rng, &Pulse)) {
    let setting = |name| std::env::var(name).map_or(0, |text| text.parse().expect(name));
    let (first, time) = (setting("FUZZ_SEED"), Duration::from_secs(setting("FUZZ_SECONDS")));
    let (began, pulse) = (Instant::now(), Pulse::watched());
    let (mut seed, mut places, mut findings) = (first, BTreeSet::new(), Vec::new());
    while seed < first + quick || began.elapsed() < time {
        pulse.begin(seed);
        let attempt = AssertUnwindSafe(|| case(&mut Rng::with_seed(seed), &pulse));
        if let Err(payload) = panic::catch_unwind(attempt) {
            let place = watch::latest_panic().unwrap_or_else(|| panic::resume_unwind(payload));
            if places.insert(place.clone()) {
                let finding = format!("{pulse} panicked at {place}");
                eprintln!("{finding}");
                findings.push(finding);
            }
        }
        seed += 1;
    }
    eprintln!("{} cases from seed {first}; {}", seed - first, pulse.summary());
    assert!(findings.is_empty(), "{findings:#?}");
}

/// One of `choices`.
pub fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}
