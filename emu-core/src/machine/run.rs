//! The passing of time: instructions, interrupts, and the cycles that native code spends.

use super::counts::{Counts, Stalls};
use super::fast::{FastPath, Pause};
use super::{Core, Machine};
use crate::board::STEP;
use crate::cpu::{Flow, State, Vector};
use crate::{Address, Cycles, Notice, Stop, TransferKind};

/// Native code that runs this long stands for enough code and data to fill both caches. An estimate.
const FILLS_THE_CACHES: Cycles = Cycles(256);

/// Why the CPU has given control to native code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handover {
    /// The next instruction is this A-line word, and its vector leads into ROM. It has not run.
    Trap(u16),
    /// Control has reached this address in ROM.
    Rom(Address),
    /// The host has given input, which native code must [take](Machine::take_input).
    Input,
}

/// What is to happen after the fast path, or in its place.
#[derive(PartialEq, Eq)]
enum Next {
    /// Something may be due at this instruction boundary.
    Deadlines,
    /// Nothing is, and the next instruction is for the precise path or for native code.
    PreciseStep,
}

impl Machine {
    /// Runs guest code until it needs native code, or the run ends.
    pub fn run(&mut self) -> Result<Handover, Stop> {
        self.report_native_accesses();
        if self.core.cpu.is_68000() { self.run_on::<true>() } else { self.run_on::<false>() }
    }

    #[inline(never)]
    fn run_on<const IS_68000: bool>(&mut self) -> Result<Handover, Stop> {
        loop {
            self.meet_deadlines()?;
            if self.has_unread_input() {
                // What a polling loop waits for may be about to change.
                self.polling.end_watch(&mut self.core, &mut self.plugins);
                return Ok(Handover::Input);
            }
            if self.interrupt_is_due() {
                self.take_interrupt();
                continue;
            }
            match self.core.cpu.state() {
                State::Running => {
                    if self.run_ahead::<IS_68000>() == Next::Deadlines || self.is_at_breakpoint() {
                        continue;
                    }
                    match self.handover::<IS_68000>() {
                        Some(handover) => return Ok(handover),
                        None => self.step::<IS_68000>(),
                    }
                }
                State::Stopped => self.sleep()?,
                State::Halted => {
                    let name = if IS_68000 { "68000" } else { "processor" };
                    return Err(Stop::Crash(format!("a fault during a fault halted the {name}")));
                }
            }
        }
    }

    /// Lets `cycles` pass in native code, or as many as can before an interrupt is due, and returns
    /// the rest. [`run`](Self::run) then takes the interrupt.
    pub fn spend(&mut self, cycles: Cycles) -> Result<Cycles, Stop> {
        let mut end = self.core.clock() + cycles;
        if self.core.cpu.is_68000() {
            end = Cycles(end.0.next_multiple_of(STEP));
        } else if cycles >= FILLS_THE_CACHES {
            self.core.cpu.pipeline.clear_caches();
        }
        loop {
            self.meet_deadlines()?;
            if self.core.clock() == end || self.interrupt_is_due() {
                return Ok(end - self.core.clock());
            }
            self.wait_until(end);
        }
    }

    /// Whether the board asks for an interrupt that the CPU's mask lets through.
    #[inline]
    pub fn interrupt_is_due(&self) -> bool {
        let cpu = &self.core.cpu;
        self.core.board.interrupt_level() > cpu.interrupt_mask() && cpu.state() != State::Halted
    }

    /// Goes as far as it can without the precise path. Nothing may be due yet.
    #[inline]
    fn run_ahead<const IS_68000: bool>(&mut self) -> Next {
        if self.alarms.is_single_stepping() {
            return self.single_step();
        }
        if self.is_precise || self.core.board.memory.watches.follows_every_instruction() {
            return Next::PreciseStep;
        }
        // Only a device can bring this forward, and the fast path stops at one.
        let deadline = self.deadline();
        if self.polling.is_watching() {
            self.polling.skip_passes(&mut self.core, &mut self.plugins, &mut self.counts, deadline);
            return Next::PreciseStep;
        }
        if !self.fast.enter(&mut self.core, &mut self.counts) {
            return Next::PreciseStep;
        }
        if !IS_68000 {
            FastPath::enter_later(&mut self.core);
        }
        let next = self.run_fast::<IS_68000>(deadline);
        self.fast.leave(&mut self.core, &mut self.counts);
        next
    }

    fn run_fast<const IS_68000: bool>(&mut self, deadline: Cycles) -> Next {
        loop {
            let Self { fast, core, plugins, counts, .. } = self;
            fast.resume::<IS_68000>(core, plugins, counts, deadline);
            match self.core.dispatch.pause {
                Pause::Rest => {}
                Pause::Refused => return Next::PreciseStep,
                Pause::Branch(op) => {
                    let (from, is_unwanted) = self.fast.branch(op);
                    self.follow(from, Some(TransferKind::Branch));
                    if !is_unwanted && !self.plugins.branch(self.core.view(), from) {
                        self.fast.stop_reporting(op);
                    }
                }
                Pause::Transfer(kind @ TransferKind::Jump, from) => self.pass_control(kind, from),
                Pause::Transfer(kind, from) => self.plugins.transfer(self.core.view(), kind, from),
                Pause::Watched(kind, from) => return self.pass_watched(kind, from),
            }
            if (!IS_68000 && self.core.board.take_disturbance())
                || self.core.clock() >= deadline
                || self.polling.is_watching()
                || self.core.requests.wake_host.get()
            {
                return Next::Deadlines;
            }
        }
    }

    #[cold]
    fn pass_watched(&mut self, transfer: Option<TransferKind>, from: Address) -> Next {
        self.report_instruction(from);
        if let Some(kind) = transfer {
            self.pass_control(kind, from);
        }
        Next::Deadlines
    }

    #[cold]
    fn single_step(&mut self) -> Next {
        let is_native = self.core.board.memory.is_rom(self.core.cpu.pc());
        if is_native || !self.alarms.ends_single_step() {
            return Next::PreciseStep;
        }
        self.view().wake_host();
        Next::Deadlines
    }

    #[inline]
    fn handover<const IS_68000: bool>(&self) -> Option<Handover> {
        let (cpu, memory) = (&self.core.cpu, &self.core.board.memory);
        if memory.is_rom(cpu.pc()) {
            return Some(Handover::Rom(cpu.pc()));
        }
        // Only a 68000 runs a word that memory no longer holds.
        let opcode =
            if IS_68000 || cpu.pc().is_odd() { cpu.opcode() } else { memory.word(cpu.pc()) };
        let is_trap = opcode >> 12 == 0xA
            && memory.is_rom(memory.pointer(self.view().vector_address(Vector::LINE_A)));
        is_trap.then_some(Handover::Trap(opcode))
    }

    #[inline]
    fn step<const IS_68000: bool>(&mut self) {
        let core = &mut self.core;
        let (from, began) = (core.cpu.pc(), core.clock());
        let is_watched = core.board.memory.is_watched();
        if is_watched {
            core.begin_watched_instruction();
        }
        let flow = if IS_68000 {
            core.cpu.step(&mut core.board)
        } else {
            step_later(core, &mut self.counts)
        };
        core.board.counters.instructions += 1;
        if let Some(counts) = &mut self.counts {
            let spent = counts.at(from);
            spent.add(1, core.clock() - began);
            spent.branches += u64::from(flow == Flow::Branch);
        }
        if is_watched && core.is_instruction_wanted() {
            self.report_instruction(from);
        }
        match TransferKind::of(flow) {
            Some(kind) => self.pass_control(kind, from),
            None => self.follow(from, None),
        }
    }

    /// Deals with a transfer that has just happened.
    #[inline]
    pub(super) fn pass_control(&mut self, kind: TransferKind, from: Address) {
        self.follow(from, Some(kind));
        if kind == TransferKind::Branch {
            self.plugins.branch(self.core.view(), from);
        } else {
            self.plugins.transfer(self.core.view(), kind, from);
        }
        if kind == TransferKind::ExceptionReturn {
            self.polling.resume_watch(&mut self.core, &mut self.plugins);
        }
    }

    #[inline(always)]
    fn follow(&mut self, from: Address, transfer: Option<TransferKind>) {
        self.polling.follow(&mut self.core, &mut self.plugins, from, transfer);
    }

    fn take_interrupt(&mut self) {
        let core = &mut self.core;
        let (from, level) = (core.cpu.pc(), core.board.interrupt_level());
        self.polling.suspend_watch(core, &mut self.plugins);
        self.plugins.each(|plugin| plugin.interrupt(core.view(), level));
        match core.cpu.is_68000() {
            true => core.cpu.interrupt(&mut core.board, level),
            false => core.cpu.interrupt_later(&mut core.board, level),
        }
        self.plugins.transfer(core.view(), TransferKind::Interrupt, from);
    }

    /// Waits out a STOP instruction. With every device's level masked, that is the end of the
    /// program.
    fn sleep(&mut self) -> Result<(), Stop> {
        if self.core.cpu.interrupt_mask() >= self.core.board.highest_interrupt_level() {
            return Err(Stop::Exit);
        }
        self.announce(Notice::IdleBegin);
        while !self.interrupt_is_due() && self.core.cpu.state() == State::Stopped {
            self.wait_until(Cycles(u64::MAX));
            self.meet_deadlines()?;
        }
        self.announce(Notice::IdleEnd);
        Ok(())
    }

    /// Moves the clock on to `end`, or to the deadline if that comes first.
    #[inline]
    fn wait_until(&mut self, end: Cycles) {
        self.core.board.counters.cycles = end.min(self.deadline());
    }

    #[inline]
    fn deadline(&self) -> Cycles {
        self.alarms.limit(self.core.board.deadline)
    }

    /// Afterwards the [`deadline`](Self::deadline) lies ahead, and on a 68000 it is even.
    #[inline(always)]
    fn meet_deadlines(&mut self) -> Result<(), Stop> {
        self.wake_host_if_asked()?;
        if self.core.clock() >= self.deadline() { self.catch_up() } else { Ok(()) }
    }

    #[cold]
    fn catch_up(&mut self) -> Result<(), Stop> {
        if self.core.clock() >= self.core.board.deadline {
            self.run_timers()?;
            self.wake_host_if_asked()?;
        }
        while self.alarms.rings(self.core.clock()) {
            self.wake_host()?;
        }
        Ok(())
    }

    /// Those of the board, the frame and the plugins.
    fn run_timers(&mut self) -> Result<(), Stop> {
        let is_new_frame = self.core.board.catch_up();
        let next_timer = self.plugins.catch_up(self.core.view(), is_new_frame);
        let step = self.core.step();
        let Cycles(deadline) = &mut self.core.board.deadline;
        *deadline = next_timer.map_or(*deadline, |due| due.0.min(*deadline)).next_multiple_of(step);
        if is_new_frame {
            self.fast.prevent_overflow(&mut self.core, &mut self.counts);
            if self.counts.as_ref().is_some_and(Counts::is_full) {
                self.report_all_counts();
            }
            self.ask_host(|host, console| host.frame(console))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn wake_host_if_asked(&mut self) -> Result<(), Stop> {
        if self.core.requests.wake_host.get() { self.wake_host() } else { Ok(()) }
    }

    #[cold]
    fn wake_host(&mut self) -> Result<(), Stop> {
        self.core.requests.wake_host.set(false);
        if self.core.requests.counts.take() {
            self.report_all_counts();
        }
        self.ask_host(|host, console| host.woken(console))
    }
}

#[inline(never)]
fn step_later(core: &mut Core, counts: &mut Option<Counts>) -> Flow {
    let (pc, before) = (core.cpu.pc(), Stalls::of(&core.board.counters));
    let flow = core.cpu.step_later(&mut core.board);
    if let Some(counts) = counts {
        counts.at(pc).stalls += Stalls::of(&core.board.counters) - before;
    }
    flow
}
