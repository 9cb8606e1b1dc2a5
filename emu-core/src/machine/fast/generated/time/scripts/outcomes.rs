//! What each script has cost in each phase and pattern, and how often.

use rustc_hash::FxHashMap;

use crate::cpu::m68020::script::{Pattern, Phase};
use crate::{Counters, Cycles};

const RECENT_BITS: u32 = 12;
/// Odd, and with its bits in no order.
const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

/// One way for the script with this number to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Case {
    pub script: u32,
    pub phase: Phase,
    pub pattern: Pattern,
}

/// A phase, with its hash. Each look-up gives the phase of the next, so that must not wait for one.
#[derive(Clone, Copy)]
pub(super) struct HashedPhase {
    pub phase: Phase,
    hash: u32,
}

impl From<Phase> for HashedPhase {
    #[inline(always)]
    fn from(phase: Phase) -> Self {
        Self { phase, hash: hash(phase.0) }
    }
}

#[inline(always)]
fn hash(bits: u64) -> u32 {
    (bits.wrapping_mul(MIXER) >> (u64::BITS - RECENT_BITS)) as u32
}

/// Where a case belongs among the recent ones.
#[inline(always)]
fn place(script: u32, bus: HashedPhase, Pattern(pattern): Pattern) -> usize {
    // Scripts that run together have neighbouring numbers.
    (bus.hash ^ hash(pattern).wrapping_add(script)) as usize % (1 << RECENT_BITS)
}

/// [`Counters`] of 16 bits each, which are quick to add.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost([u64; 2]);

impl Cost {
    pub fn of(it: Counters) -> Self {
        let pack = |counts: [u64; 4]| counts.iter().rev().fold(0, |bits, count| bits << 16 | count);
        Self([
            pack([it.cycles.0, it.instructions, it.reads, it.writes]),
            pack([it.wait_states, it.cache_misses, it.unaligned_accesses, it.video_waits]),
        ])
    }

    #[inline(always)]
    pub fn add(&mut self, Self([first, second]): Self) {
        self.0 = [self.0[0] + first, self.0[1] + second];
    }

    #[inline(always)]
    pub fn counters(self) -> Counters {
        let count = |kind: usize| (self.0[kind / 4] >> (16 * (kind % 4))) & 0xFFFF;
        Counters {
            cycles: Cycles(count(0)),
            instructions: count(1),
            reads: count(2),
            writes: count(3),
            wait_states: count(4),
            cache_misses: count(5),
            unaligned_accesses: count(6),
            video_waits: count(7),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub next: HashedPhase,
    pub cost: Cost,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Recent {
    case: Case,
    outcome: Outcome,
    uses: u64,
}

const NO_SCRIPT: u32 = u32::MAX;

pub(super) struct Outcomes {
    /// A direct-mapped cache of the rest, which counts the latest uses.
    recent: Box<[Recent; 1 << RECENT_BITS]>,
    has_recent_uses: bool,
    /// For each script, with the earlier uses.
    known: Vec<FxHashMap<(Phase, Pattern), (Outcome, u64)>>,
    count: usize,
}

impl Outcomes {
    pub fn new() -> Self {
        let case = Case { script: NO_SCRIPT, phase: Phase(0), pattern: Pattern(0) };
        let outcome = Outcome { next: case.phase.into(), cost: Cost::default() };
        let recent = vec![Recent { case, outcome, uses: 0 }; 1 << RECENT_BITS].try_into();
        let recent = recent.unwrap_or_else(|_| unreachable!("the length is the array's"));
        Self { recent, has_recent_uses: false, known: Vec::new(), count: 0 }
    }

    /// How many cases are known.
    pub fn count(&self) -> usize {
        self.count
    }

    /// To be called before any use that follows a [`take_uses`](Self::take_uses).
    #[inline(always)]
    pub fn expect_uses(&mut self) {
        self.has_recent_uses = true;
    }

    /// Counts a use of a case, if it is among the recent ones.
    #[inline(always)]
    pub fn use_recent(
        &mut self,
        script: u32,
        bus: HashedPhase,
        pattern: Pattern,
    ) -> Option<Outcome> {
        let recent = &mut self.recent[place(script, bus, pattern)];
        let is_same = recent.case == Case { script, phase: bus.phase, pattern };
        is_same.then(|| {
            recent.uses += 1;
            recent.outcome
        })
    }

    /// Counts a use of any case. Its outcome is worked out if it is new.
    pub fn use_any(&mut self, case: Case, work_out: impl FnOnce() -> Outcome) -> Outcome {
        let place = place(case.script, case.phase.into(), case.pattern);
        self.move_uses(place);
        let script = case.script as usize;
        if self.known.len() <= script {
            self.known.resize_with(script + 1, Default::default);
        }
        let (outcome, _) =
            *self.known[script].entry((case.phase, case.pattern)).or_insert_with(|| {
                self.count += 1;
                (work_out(), 0)
            });
        self.recent[place] = Recent { case, outcome, uses: 1 };
        outcome
    }

    fn move_uses(&mut self, place: usize) {
        let Recent { case, uses, .. } = &mut self.recent[place];
        if *uses > 0
            && let Some((_, earlier)) =
                self.known[case.script as usize].get_mut(&(case.phase, case.pattern))
        {
            *earlier += std::mem::take(uses);
        }
    }

    /// The cases of a script that have been used since this was last called, and how often.
    pub fn take_uses(&mut self, script: u32) -> impl Iterator<Item = (Case, u64)> {
        if std::mem::take(&mut self.has_recent_uses) {
            (0..self.recent.len()).for_each(|place| self.move_uses(place));
        }
        let known = self.known.get_mut(script as usize).into_iter().flatten();
        known.filter(|(_, (_, uses))| *uses > 0).map(move |(&(phase, pattern), (_, uses))| {
            (Case { script, phase, pattern }, std::mem::take(uses))
        })
    }
}
