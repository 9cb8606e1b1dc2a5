//! The 68000's time.
//!
//! Wait states repeat with the scan line, so a path's time depends only on where in a line it begins.
//! That place is carried, and picks a *cell* of the path's table. The cell says how to move on, and
//! counts its uses. Each instruction's cycles are worked out from those counts when they are wanted.
//!
//! A delay that depends on data, as a multiplication's does, cuts the path into legs with a table each.

use std::ops::Range;

use host_code::{Block, Flag, Width, Word};

use super::{LONGEST_RUN, OWN_HALF, Passage, TIME_SHIFT, Timekeeper};
use crate::board::{STEP, accesses_in_lines, steps_of_access};
use crate::cpu::form::{Form, FormVisitor};
use crate::cpu::m68000::{self, LONGEST_DATA_DELAY, Part, Sequencer};
use crate::cpu::meaning::{Facts, Meaning, Transfer, Value};
use crate::cpu::{Instruction, Size, Vector};
use crate::hardware::{Raster, SLOT_CYCLES};
use crate::machine::Core;
use crate::machine::counts::Counts;
use crate::machine::fast::generated::state::{Slot, State, TABLES, TALLIES};
use crate::{Address, Counters, Cycles};

/// What to add to the carried word, and then the count.
const CELL_BYTES: u32 = 8;
const LONGEST_DELAY: u32 = LONGEST_DATA_DELAY / STEP as u32;
/// Longer lines, which no Macintosh has, would make the tables too large.
const MOST_STEPS_IN_A_LINE: usize = 1024;

#[derive(Clone, Copy)]
enum Step<'a> {
    Access(Transfer),
    /// So many steps.
    Idle(u32),
    /// Likewise, but they depend on data.
    Delay(Word<'a>),
    End {
        is_branch: bool,
    },
}

enum Account {
    /// Steps with no delay among them, each with its instruction.
    Leg { steps: Vec<(Address, Step<'static>)>, table: u32 },
    /// The sum of an instruction's delays.
    Delay { at: Address, total: Slot },
}

pub(in crate::machine::fast::generated) struct Lines {
    raster: Raster,
    /// For each kind of line, the steps that an access takes from each of its steps. Where RAM is not
    /// shared there is one kind, with one step.
    lines: Vec<Vec<u8>>,
    /// The cells of one kind of line. A delay may carry the place past the line's end.
    places: u32,
    accounts: Vec<Account>,
    /// The first byte that no account has.
    free: u32,
}

pub(in crate::machine::fast::generated) struct Run {
    began: Counters,
    steps: u32,
}

impl Lines {
    fn is_shared(&self) -> bool {
        self.places > 1
    }

    fn bytes_for_a_line(&self) -> usize {
        (self.places * CELL_BYTES) as usize
    }

    /// Each cell's offset in a table, with its kind of line and its place there.
    fn cells(&self) -> impl Iterator<Item = (u32, &[u8], u32)> {
        let places = self.lines.iter().flat_map(|line| (0..self.places).map(move |it| (line, it)));
        (0..).zip(places).map(|(cell, (line, place))| (cell * CELL_BYTES, &line[..], place))
    }

    fn allocate(&mut self, bytes: u32) -> u32 {
        self.free += bytes;
        if self.has_overflowed() { TABLES.end } else { self.free - bytes }
    }

    /// Emits the charge for a leg. Gives the word to carry on, and the most that the leg can take.
    fn charge_leg<'a>(
        &mut self,
        block: &'a Block,
        state: &mut State,
        leg: &[(Address, Step)],
        carried: Word<'a>,
    ) -> (Word<'a>, u32) {
        let steps = Vec::from_iter(leg.iter().filter_map(|&(at, step)| Some((at, step.fixed()?))));
        let table = self.allocate((self.lines.len() * self.bytes_for_a_line()) as u32);
        let mut longest = 0;
        for (line, cells) in self.lines.iter().zip((table..).step_by(self.bytes_for_a_line())) {
            let times = times_from_each_place(line, &steps);
            for (place, &time) in (0..self.places).zip(times.iter().cycle()) {
                let movement = ((place + time) % line.len() as u32).wrapping_sub(place);
                let change = movement.wrapping_mul(CELL_BYTES).wrapping_sub(time << TIME_SHIFT);
                state.set(change_in(cells + place * CELL_BYTES), change);
                longest = longest.max(time);
            }
        }
        self.accounts.push(Account::Leg { steps, table });

        let cell = if self.is_shared() { carried.masked(OWN_HALF) } else { 0.into() };
        let change = match self.is_shared() {
            true => change_in(table).indexed(block, cell).load(),
            false => state.get(change_in(table)).into(),
        };
        count_in(table).indexed(block, cell).add(1.into());
        (carried + change, longest)
    }

    fn charge_delay<'a>(&mut self, block: &'a Block, at: Address, steps: Word<'a>) -> Word<'a> {
        let total = Slot(self.allocate(CELL_BYTES), Width::Whole);
        self.accounts.push(Account::Delay { at, total });
        total.place(block).add(steps);
        let movement = if self.is_shared() { CELL_BYTES } else { 0 };
        steps * ((1 << TIME_SHIFT) - movement).into()
    }
}

fn change_in(cell: u32) -> Slot {
    Slot(cell, Width::Whole)
}

fn count_in(cell: u32) -> Slot {
    Slot(cell + 4, Width::Whole)
}

impl Timekeeper for Lines {
    const IS_68000: bool = true;
    type Run = Run;

    fn new(core: &Core) -> Option<Self> {
        let hardware = &core.board.hardware;
        let (lines, places) = match accesses_in_lines(hardware) {
            Some([line, _]) if line.len() > MOST_STEPS_IN_A_LINE => return None,
            Some(lines) => (lines.to_vec(), lines[0].len() as u32 + LONGEST_DELAY),
            None => (vec![vec![steps_of_access(hardware)]], 1),
        };
        let (raster, accounts) = (hardware.raster(), Vec::new());
        Some(Self { raster, lines, places, accounts, free: TABLES.start })
    }

    fn has_usual_time<'a>(instruction: Instruction, facts: Facts<Word<'a>>) -> Flag<'a> {
        instruction.accept(UsualTime(facts))
    }

    fn charge<'a>(
        &mut self,
        block: &'a Block,
        state: &mut State,
        path: &[Passage<'a>],
    ) -> (Word<'a>, u32) {
        let steps = Vec::from_iter(path.iter().flat_map(|passage| {
            let recorder = Recorder { passage, steps: Vec::new() };
            passage.instruction.accept(recorder).into_iter().map(|step| (passage.at, step))
        }));
        let (mut carried, mut longest) = (block.carried(), 0);
        let is_shared = self.is_shared();
        for leg in steps.split_inclusive(|(_, step)| is_shared && step.fixed().is_none()) {
            let time;
            (carried, time) = self.charge_leg(block, state, leg, carried);
            longest += time;
            for &(at, step) in leg {
                if let Step::Delay(steps) = step {
                    carried = carried - self.charge_delay(block, at, steps);
                    longest += LONGEST_DELAY;
                }
            }
        }

        // Instructions and reads share one tally, and idle steps and writes the other.
        let (mut tallies, mut delays) = ([0_u32; 2], Word::from(0));
        for (_, step) in steps {
            match step {
                Step::End { .. } => tallies[0] += 1,
                Step::Access(Transfer::Read) => tallies[0] += 1 << 16,
                Step::Idle(steps) => tallies[1] += steps,
                Step::Delay(steps) => delays = delays + steps,
                Step::Access(Transfer::Write) => tallies[1] += 1 << 16,
            }
        }
        TALLIES[0].place(block).add(tallies[0].into());
        TALLIES[1].place(block).add(delays.plus(tallies[1]));
        (carried, longest)
    }

    fn accounts(&self) -> usize {
        self.accounts.len()
    }

    fn has_overflowed(&self) -> bool {
        self.free > TABLES.end
    }

    fn collect(&mut self, state: &mut State, accounts: Range<usize>, counts: &mut Option<Counts>) {
        let Some(counts) = counts else { return };
        for account in &self.accounts[accounts] {
            match *account {
                Account::Delay { at, total } => {
                    if let Some(steps) = state.take(total) {
                        counts.at(at).add(0, Cycles(STEP) * steps);
                    }
                }
                Account::Leg { ref steps, table } => {
                    for (cell, line, place) in self.cells() {
                        if let Some(times) = state.take(count_in(table + cell)) {
                            count_leg(steps, Beam::at(line, place), times, counts);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn begin(&mut self, core: &mut Core, state: &mut State, deadline: Cycles) -> (Run, u32) {
        let (now, raster) = (core.clock().0, self.raster);
        let (mut cycles, mut cell) = (deadline.0 - now, 0);
        if self.is_shared() {
            cycles = cycles.min(raster.rest_of_phase(now));
            let line = if raster.is_in_vertical_blank(now) { 0 } else { self.places };
            cell = line + (raster.place_in_line(now) / STEP) as u32;
        }
        let steps = (cycles / STEP).min(LONGEST_RUN) as u32;
        TALLIES.into_iter().for_each(|tally| state.set(tally, 0));
        (Run { began: core.board.counters, steps }, steps << TIME_SHIFT | (cell * CELL_BYTES))
    }

    #[inline(always)]
    fn update_counters(run: &Run, state: &State, carried: u32, counters: &mut Counters) {
        let halves = |tally: u32| (u64::from(tally & 0xFFFF), u64::from(tally >> 16));
        let (instructions, reads) = halves(state.get(TALLIES[0]));
        let (idle_steps, writes) = halves(state.get(TALLIES[1]));
        let cycles = u64::from(run.steps - (carried >> TIME_SHIFT)) * STEP;
        let waits = cycles - SLOT_CYCLES * (reads + writes) - STEP * idle_steps;
        counters.cycles = run.began.cycles + Cycles(cycles);
        counters.instructions = run.began.instructions + instructions;
        counters.reads = run.began.reads + reads;
        counters.writes = run.began.writes + writes;
        counters.wait_states = run.began.wait_states + waits;
    }
}

fn times_from_each_place(line: &[u8], steps: &[(Address, Step)]) -> Vec<u32> {
    // Side by side, no beam has to wait for its own last step.
    let mut beams = Vec::from_iter((0..line.len() as u32).map(|it| (Beam::at(line, it), 0)));
    for &(_, step) in steps.iter().filter(|(_, step)| !matches!(step, Step::End { .. })) {
        beams.iter_mut().for_each(|(beam, time)| *time += beam.take(step));
    }
    beams.into_iter().map(|(_, time)| time).collect()
}

fn count_leg(steps: &[(Address, Step)], mut beam: Beam, times: u64, counts: &mut Counts) {
    for &(at, step) in steps {
        let spent = counts.at(at);
        spent.add(0, Cycles(STEP) * u64::from(beam.take(step)) * times);
        if let Step::End { is_branch } = step {
            spent.add(times, Cycles(0));
            spent.branches += times * u64::from(is_branch);
        }
    }
}

/// A place in a run of like lines.
struct Beam<'a> {
    line: &'a [u8],
    place: u32,
}

impl<'a> Beam<'a> {
    fn at(line: &'a [u8], place: u32) -> Self {
        Self { line, place: place % line.len() as u32 }
    }

    /// Moves on by one step of an instruction, and gives its time.
    #[inline(always)]
    fn take(&mut self, step: Step) -> u32 {
        let time = match step {
            Step::Access(_) => self.line[self.place as usize].into(),
            Step::Idle(steps) => steps,
            Step::Delay(_) | Step::End { .. } => 0,
        };
        self.place += time;
        while self.place >= self.line.len() as u32 {
            self.place -= self.line.len() as u32;
        }
        time
    }
}

impl Step<'_> {
    /// None for a delay.
    fn fixed(self) -> Option<Step<'static>> {
        match self {
            Self::Access(transfer) => Some(Step::Access(transfer)),
            Self::Idle(steps) => Some(Step::Idle(steps)),
            Self::Delay(_) => None,
            Self::End { is_branch } => Some(Step::End { is_branch }),
        }
    }
}

struct UsualTime<'a>(Facts<Word<'a>>);

impl<'a> FormVisitor for UsualTime<'a> {
    type Output = Flag<'a>;

    fn visit(self, form: impl Form) -> Flag<'a> {
        form.has_usual_time(self.0)
    }

    fn reject(self, _: Vector) -> Flag<'a> {
        false.into()
    }
}

/// Writes down the steps of one instruction.
struct Recorder<'p, 'a> {
    passage: &'p Passage<'a>,
    steps: Vec<Step<'a>>,
}

impl<'a> FormVisitor for Recorder<'_, 'a> {
    type Output = Vec<Step<'a>>;

    fn visit(mut self, form: impl Form) -> Self::Output {
        let Ok(()) = m68000::Timing::sequence(form, &mut self);
        let typical = form.data_delay(self.passage.typical_facts());
        self.replace_delay(typical, form.data_delay(self.passage.effects.facts));
        self.steps.push(Step::End { is_branch: self.passage.is_branch() });
        self.steps
    }

    fn reject(self, _: Vector) -> Self::Output {
        unreachable!("it cannot be translated")
    }
}

impl<'a> Recorder<'_, 'a> {
    /// The steps have been those of `typical` data.
    fn replace_delay(&mut self, typical: u32, actual: Word<'a>) {
        let actual = actual.shifted_right(STEP.ilog2());
        let last = self.steps.iter().rposition(|step| matches!(step, Step::Idle(_)));
        if let Some(last) = last
            && let Step::Idle(steps) = &mut self.steps[last]
        {
            *steps = *steps - typical / STEP as u32 + actual.constant().unwrap_or(0);
            if actual.constant().is_none() {
                self.steps.insert(last + 1, Step::Delay(actual));
            }
        }
    }

    #[inline(never)]
    fn access(&mut self, transfer: Transfer, size: Size) {
        let cycles = size.bytes().div_ceil(2) as usize;
        self.steps.extend(std::iter::repeat_n(Step::Access(transfer), cycles));
    }

    /// A write that is no item has a step of its own.
    #[inline(never)]
    fn access_operands(&mut self) {
        for access in &self.passage.effects.accesses {
            if access.transfer == Transfer::Read || access.is_item {
                self.access(access.transfer, access.size);
            }
        }
    }
}

impl Sequencer for Recorder<'_, '_> {
    type Refusal = std::convert::Infallible;

    fn execute(&mut self, _: impl Meaning) -> Result<Facts, Self::Refusal> {
        self.access_operands();
        Ok(self.passage.typical_facts())
    }

    fn put_low_words_first(&mut self) {}

    #[inline(never)]
    fn idle(&mut self, cycles: u32) {
        self.steps.push(Step::Idle(cycles / STEP as u32));
    }

    fn prefetch(&mut self) {
        self.access(Transfer::Read, Size::Word);
    }

    fn fetch_target(&mut self) {
        self.prefetch();
    }

    fn fetch_next(&mut self) {
        self.prefetch();
    }

    fn discard_read(&mut self, size: Size, _: u32) {
        self.access(Transfer::Read, size);
    }

    fn write_part(&mut self, _: Part) {
        self.access(Transfer::Write, Size::Word);
    }
}
