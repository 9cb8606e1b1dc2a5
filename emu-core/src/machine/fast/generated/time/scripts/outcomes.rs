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

    /// To be called before any [`use_case`](Self::use_case) that follows a [`take_uses`](Self::take_uses).
    #[inline(always)]
    pub fn expect_uses(&mut self) {
        self.has_recent_uses = true;
    }

    /// Counts a use of a case. Its outcome is worked out if it is new.
    #[inline(always)]
    pub fn use_case(
        &mut self,
        (script, phase, pattern): (u32, HashedPhase, Pattern),
        work_out: impl FnOnce(Case) -> Outcome,
    ) -> &Outcome {
        let case = Case { script, phase: phase.phase, pattern };
        let rest = hash(pattern.0.wrapping_mul(MIXER).wrapping_add(script.into()));
        let place = (phase.hash ^ rest) as usize % self.recent.len();
        if self.recent[place].case != case {
            self.replace(place, case, work_out);
        }
        self.recent[place].uses += 1;
        &self.recent[place].outcome
    }

    #[inline(never)]
    fn replace(&mut self, place: usize, case: Case, work_out: impl FnOnce(Case) -> Outcome) {
        self.move_uses(place);
        let script = case.script as usize;
        if self.known.len() <= script {
            self.known.resize_with(script + 1, Default::default);
        }
        let (outcome, _) =
            *self.known[script].entry((case.phase, case.pattern)).or_insert_with(|| {
                self.count += 1;
                (work_out(case), 0)
            });
        self.recent[place] = Recent { case, outcome, uses: 0 };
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
