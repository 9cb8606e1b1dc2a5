//! Timing calls, which may be open many times at once.

use emu_core::Cycles;
use rustc_hash::FxHashMap;

use crate::recording::{Place, Split, ThreadId};
use crate::symbols::Symbols;

/// The kinds of cycle that a [`Clock`] keeps apart.
#[derive(Clone, Copy)]
pub(super) enum Time {
    Program,
    Modelled,
    Idle,
}

/// The measured cycles that have passed on one stack.
#[derive(Clone, Copy, Default)]
pub(super) struct Clock([u64; 3]);

impl Clock {
    #[inline(always)]
    pub fn advance(&mut self, time: Time, cycles: Cycles) {
        self.0[time as usize] += cycles.0;
    }

    /// As it would stand had its time passed so many `times`.
    pub fn times(self, times: u64) -> Self {
        Self(self.0.map(|cycles| cycles.wrapping_mul(times)))
    }
}

/// Runs while any of the calls that started it is open, so recursion counts each cycle once.
#[derive(Clone, Copy, Default)]
struct Stopwatch {
    open: u32,
    /// While it runs, this is short by the clock.
    elapsed: [u64; 3],
}

impl Stopwatch {
    /// True if it was not running.
    #[inline(always)]
    fn start(&mut self, now: &Clock) -> bool {
        self.open += 1;
        if self.open == 1 {
            for (elapsed, now) in self.elapsed.iter_mut().zip(&now.0) {
                *elapsed = elapsed.wrapping_sub(*now);
            }
        }
        self.open == 1
    }

    /// True if no call keeps it running.
    #[inline(always)]
    fn stop(&mut self, now: &Clock) -> bool {
        self.open -= 1;
        if self.open == 0 {
            for (elapsed, now) in self.elapsed.iter_mut().zip(&now.0) {
                *elapsed = elapsed.wrapping_add(*now);
            }
        }
        self.open == 0
    }

    /// Once it has stopped.
    fn elapsed(self) -> Split {
        let [program, toolbox, idle] = self.elapsed;
        Split { program, toolbox, idle, interrupt: 0 }
    }
}

/// The calls that enter one node from one instruction.
#[derive(Clone, Default)]
struct SiteTimer {
    calls: u64,
    stopwatch: Stopwatch,
}

/// A site's timer, and its instruction's. With both at hand, a call need not wait for one to find the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SiteId {
    site: u32,
    /// Out of range if the site has no place, and so is not timed.
    instruction: u32,
}

impl SiteId {
    /// That of a frame which no call opened.
    pub const NONE: Self = Self { site: 0, instruction: u32::MAX };

    /// Sites are numbered in the order in which they are added.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.site as usize
    }
}

#[derive(Clone)]
struct InstructionTimer {
    place: Place,
    stopwatch: Stopwatch,
    lines: Box<[u32]>,
}

/// The calls of each site, and the time of what each site, instruction and source line has called.
///
/// A site's stopwatch starts its instruction's, and that starts those of its lines. Each thread has
/// its own for an instruction or a line, since it has its own clock.
#[derive(Clone, Default)]
pub(super) struct Timers {
    sites: Vec<SiteTimer>,
    instructions: Vec<InstructionTimer>,
    lines: Vec<Stopwatch>,
    instruction_index: FxHashMap<(Option<ThreadId>, Place), u32>,
    line_index: FxHashMap<(Option<ThreadId>, String, u32), u32>,
}

impl Timers {
    /// Adds the next site, whose calls are counted and not timed.
    pub fn add_untimed_site(&mut self) -> SiteId {
        self.sites.push(SiteTimer::default());
        SiteId { site: self.sites.len() as u32 - 1, ..SiteId::NONE }
    }

    /// Adds the next site.
    pub fn add_site(
        &mut self,
        thread: Option<ThreadId>,
        place: Place,
        symbols: &Symbols,
    ) -> SiteId {
        let instruction = *self.instruction_index.entry((thread, place)).or_insert_with(|| {
            let lines = symbols.lines_at(place).into_iter().map(|at| {
                *self.line_index.entry((thread, at.file, at.line)).or_insert_with(|| {
                    self.lines.push(Stopwatch::default());
                    self.lines.len() as u32 - 1
                })
            });
            let (stopwatch, lines) = (Stopwatch::default(), lines.collect());
            self.instructions.push(InstructionTimer { place, stopwatch, lines });
            self.instructions.len() as u32 - 1
        });
        SiteId { instruction, ..self.add_untimed_site() }
    }

    #[inline(always)]
    pub fn count_calls(&mut self, site: SiteId, calls: u64) {
        self.sites[site.index()].calls += calls;
    }

    #[inline(always)]
    pub fn start(&mut self, site: SiteId, now: &Clock) {
        self.cascade(site, now, Stopwatch::start);
    }

    #[inline(always)]
    pub fn stop(&mut self, site: SiteId, now: &Clock) {
        self.cascade(site, now, Stopwatch::stop);
    }

    /// Presses the site's stopwatch, and those behind it for as long as that changes one.
    #[inline(always)]
    fn cascade(&mut self, site: SiteId, now: &Clock, press: fn(&mut Stopwatch, &Clock) -> bool) {
        if let Some(instruction) = self.instructions.get_mut(site.instruction as usize)
            && press(&mut self.sites[site.index()].stopwatch, now)
            && press(&mut instruction.stopwatch, now)
        {
            for &line in &instruction.lines {
                press(&mut self.lines[line as usize], now);
            }
        }
    }

    /// Open calls go on being timed, by clocks that start again from zero too.
    pub fn reset(&mut self) {
        self.sites.iter_mut().for_each(|site| site.calls = 0);
        let sites = self.sites.iter_mut().map(|site| &mut site.stopwatch);
        let instructions = self.instructions.iter_mut().map(|one| &mut one.stopwatch);
        sites.chain(instructions).chain(&mut self.lines).for_each(|one| one.elapsed = [0; 3]);
    }

    /// The calls and the time of each site. Like the two below, it needs every call stopped.
    pub fn by_site(&self) -> impl Iterator<Item = (u64, Split)> {
        self.sites.iter().map(|site| (site.calls, site.stopwatch.elapsed()))
    }

    /// A place comes once for each thread.
    pub fn by_instruction(&self) -> impl Iterator<Item = (Place, Split)> {
        self.instructions.iter().map(|one| (one.place, one.stopwatch.elapsed()))
    }

    /// A file and line come once for each thread, in no order.
    pub fn by_line(&self) -> impl Iterator<Item = (&str, u32, Split)> {
        let lines = self.line_index.iter();
        lines.map(|((_, file, line), &at)| (&**file, *line, self.lines[at as usize].elapsed()))
    }
}
