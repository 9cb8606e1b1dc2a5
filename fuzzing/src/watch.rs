//! Noticing that a case has panicked, or has stalled.

use std::cell::Cell;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::time::{Duration, Instant};
use std::{fmt, panic, process, thread};

/// Far beyond any step that ends, even in a debug build on a busy machine.
const STALL: Duration = Duration::from_secs(120);
/// A step this slow is named, for someone to look into.
const SLOW: Duration = Duration::from_secs(5);

thread_local! {
    static LATEST_PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

/// Where this thread last panicked.
pub(crate) fn latest_panic() -> Option<String> {
    LATEST_PANIC.take()
}

fn note_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        LATEST_PANIC.set(panic.location().map(ToString::to_string));
        usual(panic);
    }));
}

/// A case's signs of life. If they cease, the process ends and names the case.
#[derive(Clone)]
pub struct Pulse(Arc<Mutex<Signs>>);

struct Signs {
    seed: u64,
    step: &'static str,
    steps: u64,
    latest: Instant,
    longest_gap: Duration,
}

impl Pulse {
    pub(crate) fn watched() -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(note_panics);

        let (latest, longest_gap) = (Instant::now(), Duration::ZERO);
        let signs =
            Arc::new(Mutex::new(Signs { seed: 0, step: "", steps: 0, latest, longest_gap }));
        let watched = Arc::downgrade(&signs);
        thread::spawn(move || {
            while let Some(pulse) = watched.upgrade().map(Self) {
                if pulse.signs().latest.elapsed() > STALL {
                    // What `eprintln!` writes is held back until the test ends.
                    _ = writeln!(io::stderr(), "{pulse} has stalled");
                    process::exit(1);
                }
                thread::sleep(Duration::from_secs(1));
            }
        });
        Self(signs)
    }

    pub(crate) fn begin(&self, seed: u64) {
        self.step("its start");
        self.signs().seed = seed;
    }

    /// Names what the case does next.
    pub fn step(&self, name: &'static str) {
        self.beat();
        let mut signs = self.signs();
        (signs.step, signs.steps) = (name, signs.steps + 1);
    }

    /// Says that the case could be interrupted here.
    pub fn beat(&self) {
        let gap = std::mem::replace(&mut self.signs().latest, Instant::now()).elapsed();
        if gap > SLOW {
            eprintln!("{self} took {gap:.0?}");
        }
        let mut signs = self.signs();
        signs.longest_gap = signs.longest_gap.max(gap);
    }

    pub(crate) fn summary(&self) -> String {
        let Signs { steps, longest_gap, .. } = *self.signs();
        format!("{steps} steps; at most {longest_gap:.1?} between signs of life")
    }

    fn signs(&self) -> MutexGuard<'_, Signs> {
        self.0.lock().expect("nothing panics while it is locked")
    }
}

impl fmt::Display for Pulse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Signs { seed, step, .. } = *self.signs();
        write!(f, "seed {seed}, in {step},")
    }
}
