//! The time of a 68020 or 68030.
//!
//! A path logs the number of its [`Script`] and its operands' addresses, and takes the most that it
//! could need from the time that is left. The log is replayed whenever the code returns. What a script
//! costs in each phase and pattern is remembered, and its uses are counted.

mod outcomes;

use std::ops::Range;

use host_code::{Block, Width, Word};

use super::{Ending, LONGEST_RUN, OWN_HALF, Passage, TIME_SHIFT, Timekeeper};
use crate::cpu::form::{Form, FormVisitor, LaterForm};
use crate::cpu::m68020::script::{Epoch, Event, Pattern, Phase, Ports, Script};
use crate::cpu::m68020::{Bus, Pipeline, Time, Timing};
use crate::cpu::meaning::{Facts, Transfer, Value};
use crate::cpu::{Instruction, Vector};
use crate::machine::Core;
use crate::machine::counts::Counts;
use crate::machine::fast::generated::state::{Slot, State, TABLES};
use crate::{Address, Counters, CpuModel, Cycles};
use outcomes::{Case, Cost, HashedPhase, Outcome, Outcomes};

const LOG: u32 = TABLES.start;
/// Past so many cases, all are forgotten.
const MOST_OUTCOMES: usize = 100_000;

struct Account {
    script: Script,
    /// The instruction that each event is part of.
    parts: Box<[Part]>,
}

#[derive(Clone, Copy)]
struct Part {
    at: Address,
    /// For an instruction's last event, whether it has branched.
    end: Option<bool>,
}

pub(in crate::machine::fast::generated) struct Scripts {
    model: CpuModel,
    ports: Ports,
    address_mask: u32,
    scratch: Pipeline,
    epoch: Epoch,
    accounts: Vec<Account>,
    outcomes: Outcomes,
}

pub(in crate::machine::fast::generated) struct Run {
    bus: HashedPhase,
    deadline: Cycles,
}

impl Run {
    /// With an empty log.
    #[inline(always)]
    fn carried(&self, now: Cycles) -> u32 {
        let cycles = self.deadline.0.saturating_sub((now + self.bus.phase.backlog()).0);
        (cycles.min(LONGEST_RUN) as u32) << TIME_SHIFT
    }
}

/// An event, with its instruction and any address that it logs.
type Line<'a> = (Event, Part, Option<Word<'a>>);

impl Scripts {
    /// Mirrors what [`Execution`](crate::cpu::m68020::Execution) does.
    fn lines<'a>(&self, passage: &Passage<'a>) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let timer = Timer(self.model, passage.typical_facts());
        let Time { lead, mut before_write, trail } = passage.instruction.accept(timer);
        let mut events = Vec::new();
        if passage.instruction == Instruction::Nop {
            events.push((Event::Synchronize, None));
        }
        events.push((Event::Spend(lead), None));
        for access in &passage.effects.accesses {
            if access.transfer == Transfer::Write {
                events.push((Event::Spend(std::mem::take(&mut before_write)), None));
            }
            let (size, transfer, is_item) = (access.size, access.transfer, access.is_item);
            events.push((Event::Operand { size, transfer, is_item }, Some(access.address)));
        }
        events.push((Event::Spend(before_write + trail), None));
        let last = events.len() - 1;

        let fixed = |event| (event, None);
        match passage.ending {
            Ending::Straight | Ending::ConditionMet => {
                events.extend(Event::advance(passage.at, passage.next).map(fixed));
            }
            Ending::Branch(target) => events.extend(Event::land(target).map(fixed)),
            Ending::Jump(_, target) => {
                let target = target.masked(self.address_mask);
                match target.constant() {
                    Some(target) => events.extend(Event::land(Address::new(target)).map(fixed)),
                    None => events.push((Event::LandAnywhere, Some(target))),
                }
            }
        }
        let (at, is_branch) = (passage.at, passage.is_branch());
        events.into_iter().enumerate().map(move |(number, (event, address))| {
            (event, Part { at, end: (number == last).then_some(is_branch) }, address)
        })
    }

    /// This stands apart so that its loop has the host's registers to itself.
    #[inline(never)]
    fn replay(
        &mut self,
        mut log: &[[u8; 4]],
        pipeline: &mut Pipeline,
        bus: &mut HashedPhase,
    ) -> Cost {
        let (mut cost, mut phase) = (Cost::default(), *bus);
        while let Some(script) = log.split_off_first().map(|&it| u32::from_ne_bytes(it)) {
            let account = &mut self.accounts[script as usize];
            let pattern = account.script.look_up(pipeline, &mut self.epoch, &self.ports, &mut log);
            let outcome = match self.outcomes.use_recent(script, phase, pattern) {
                Some(outcome) => outcome,
                None => self.use_rare_case(script, phase.phase, pattern),
            };
            cost.add(outcome.cost);
            phase = outcome.next;
        }
        *bus = phase;
        cost
    }

    #[cold]
    #[inline(never)]
    fn use_rare_case(&mut self, number: u32, phase: Phase, pattern: Pattern) -> Outcome {
        let Account { script, parts } = &self.accounts[number as usize];
        self.outcomes.use_any(Case { script: number, phase, pattern }, || {
            let instructions = parts.iter().filter(|part| part.end.is_some()).count() as u64;
            let mut cost = Counters { instructions, ..Counters::default() };
            let add = |_, part| cost += part;
            let next = script.time(&mut self.scratch, &self.ports, (phase, pattern), add);
            Outcome { next: next.into(), cost: Cost::of(cost) }
        })
    }

    #[cold]
    fn forget_outcomes(&mut self, counts: &mut Option<Counts>) {
        self.count(0..self.accounts.len(), counts);
        self.outcomes = Outcomes::new();
        self.outcomes.expect_uses();
    }

    fn count(&mut self, accounts: Range<usize>, counts: &mut Option<Counts>) {
        let Some(counts) = counts else { return };
        for number in accounts {
            let Account { script, parts } = &self.accounts[number];
            for (Case { phase, pattern, .. }, times) in self.outcomes.take_uses(number as u32) {
                script.time(&mut self.scratch, &self.ports, (phase, pattern), |event, cost| {
                    let Part { at, end } = parts[event];
                    let spent = counts.at(at);
                    spent.add_part(&Counters { instructions: end.is_some().into(), ..cost }, times);
                    spent.branches += times * u64::from(end == Some(true));
                });
            }
        }
    }
}

impl Timekeeper for Scripts {
    const IS_68000: bool = false;
    type Run = Run;

    fn new(core: &Core) -> Option<Self> {
        let (board, model) = (&core.board, core.cpu.set.cpu);
        let [ram, video] = [Address::new(0), board.memory.video_start()].map(|at| board.region(at));
        Some(Self {
            model,
            ports: Ports { ram, video, end_of_ram: board.memory.ram().len() as u32 },
            address_mask: core.cpu.address(u32::MAX).get(),
            scratch: Pipeline::new(model),
            epoch: 1,
            accounts: Vec::new(),
            outcomes: Outcomes::new(),
        })
    }

    fn charge<'a>(
        &mut self,
        block: &'a Block,
        _: &mut State,
        path: &[Passage<'a>],
    ) -> (Word<'a>, u32) {
        let lines = Vec::from_iter(path.iter().flat_map(|passage| self.lines(passage)));
        let longest = lines.iter().map(|(event, ..)| event.longest(self.ports)).sum::<u32>();

        let mut log = Vec::<Word>::new();
        let mut rest = &lines[..];
        while !rest.is_empty() {
            let bits = rest.iter().scan(0, |bits, (event, ..)| {
                *bits += event.bits();
                Some(*bits)
            });
            let lines;
            (lines, rest) = rest.split_at(bits.take_while(|&it| it <= Pattern::CAPACITY).count());
            log.push((self.accounts.len() as u32).into());
            log.extend(lines.iter().filter_map(|&(.., address)| address));
            let (events, parts): (_, Vec<_>) =
                lines.iter().map(|&(it, part, _)| (it, part)).unzip();
            self.accounts.push(Account { script: Script::new(events), parts: parts.into() });
        }

        let end = block.carried().masked(OWN_HALF);
        for (offset, &word) in (0..).step_by(4).zip(&log) {
            Slot(LOG + offset, Width::Whole).indexed(block, end).store(word);
        }
        let change = (4 * log.len() as u32).wrapping_sub(longest << TIME_SHIFT);
        (block.carried().plus(change), longest)
    }

    fn accounts(&self) -> usize {
        self.accounts.len()
    }

    fn collect(&mut self, _: &mut State, accounts: Range<usize>, counts: &mut Option<Counts>) {
        self.count(accounts, counts);
    }

    #[inline(always)]
    fn begin(&mut self, core: &mut Core, _: &mut State, deadline: Cycles) -> (Run, u32) {
        self.epoch += 1;
        self.outcomes.expect_uses();
        let now = core.clock();
        let run = Run { bus: core.cpu.pipeline.bus_phase(now).into(), deadline };
        let carried = run.carried(now);
        (run, carried)
    }

    #[inline(always)]
    fn catch_up(
        &mut self,
        run: &mut Run,
        (pipeline, counters): (&mut Pipeline, &mut Counters),
        state: &State,
        counts: &mut Option<Counts>,
        carried: u32,
    ) -> u32 {
        let cost =
            self.replay(state.words(LOG..LOG + (carried & OWN_HALF)), pipeline, &mut run.bus);
        if self.outcomes.count() > MOST_OUTCOMES {
            self.forget_outcomes(counts);
        }
        *counters += cost.counters();
        run.carried(counters.cycles)
    }

    #[inline(always)]
    fn end(run: Run, core: &mut Core) {
        let now = core.clock();
        core.cpu.pipeline.set_bus_phase(run.bus.phase, now);
    }
}

/// Finds an instruction's internal cycles, with any delay among the last.
struct Timer(CpuModel, Facts);

impl Timer {
    fn time(self, form: impl Timing) -> Time {
        let time = form.time(self.0);
        Time { trail: time.trail + form.delay(self.1), ..time }
    }
}

impl FormVisitor for Timer {
    type Output = Time;

    fn visit(self, form: impl Form) -> Time {
        self.time(form)
    }

    fn visit_later(self, form: impl LaterForm) -> Time {
        self.time(form)
    }

    fn reject(self, _: Vector) -> Time {
        unreachable!("it cannot be translated")
    }
}
