//! The passing of time: instructions, interrupts, and the cycles that native code spends.

use super::Machine;
use super::fast::Hurried;
use crate::cpu::{State, Vector};
use crate::{Address, Cycles, Notice, ROM, Stop, TransferKind};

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

impl Machine {
    /// Runs guest code until it needs native code, or the run ends.
    pub fn run(&mut self) -> Result<Handover, Stop> {
        loop {
            self.meet_deadlines()?;
            if self.has_unread_input() {
                // What a polling loop waits for may be about to change.
                self.end_watch();
                return Ok(Handover::Input);
            }
            if self.interrupt_is_due() {
                self.take_interrupt();
                continue;
            }
            match self.cpu.state() {
                State::Running => {
                    if !self.is_precise && self.hurry() == Hurried::ToBoundary {
                        continue;
                    }
                    match self.handover() {
                        Some(handover) => return Ok(handover),
                        None => self.step(),
                    }
                }
                State::Stopped => self.sleep()?,
                State::Halted => {
                    return Err(Stop::Crash("a fault during a fault halted the 68000".into()));
                }
            }
        }
    }

    /// Lets `cycles` pass in native code, or as many as can before an interrupt is due, and returns
    /// the rest. [`run`](Self::run) then takes the interrupt.
    pub fn spend(&mut self, cycles: Cycles) -> Result<Cycles, Stop> {
        // The 68000 only ever stands at an even cycle.
        let end = self.board.clock() + Cycles(cycles.0.next_multiple_of(2));
        loop {
            self.meet_deadlines()?;
            if self.board.clock() == end || self.interrupt_is_due() {
                return Ok(end - self.board.clock());
            }
            self.board.counters.cycles = end.min(self.board.deadline);
        }
    }

    /// Whether the board asks for an interrupt that the CPU's mask lets through.
    #[inline]
    pub fn interrupt_is_due(&self) -> bool {
        self.board.interrupt_level() > self.cpu.interrupt_mask()
            && self.cpu.state() != State::Halted
    }

    #[inline]
    fn handover(&self) -> Option<Handover> {
        let (pc, opcode) = (self.cpu.pc(), self.cpu.opcode());
        if ROM.contains(&pc) {
            return Some(Handover::Rom(pc));
        }
        let handler = || Address::new(self.board.memory.long(Vector::LINE_A.address()));
        (opcode >> 12 == 0xA && ROM.contains(&handler())).then_some(Handover::Trap(opcode))
    }

    #[inline]
    fn step(&mut self) {
        let (from, began) = (self.cpu.pc(), self.board.clock());
        let flow = self.cpu.step(&mut self.board);
        self.board.counters.instructions += 1;
        if let Some(counts) = &mut self.counts {
            counts.add(from, 1, self.board.clock() - began);
        }
        match TransferKind::of(flow) {
            Some(kind) => self.pass_control(kind, from),
            None => self.follow(from, None),
        }
    }

    fn take_interrupt(&mut self) {
        let (from, level) = (self.cpu.pc(), self.board.interrupt_level());
        self.suspend_watch();
        self.tell_plugins(|plugin, view| plugin.interrupt(view, level));
        self.cpu.interrupt(&mut self.board, level);
        self.report_transfer(TransferKind::Interrupt, from);
    }

    /// Waits out a STOP instruction. Only the VIA interrupts, so with its level masked that is the
    /// end of the program.
    fn sleep(&mut self) -> Result<(), Stop> {
        if self.cpu.interrupt_mask() > 0 {
            return Err(Stop::Exit);
        }
        self.announce(Notice::IdleBegin);
        while !self.interrupt_is_due() {
            self.board.counters.cycles = self.board.deadline;
            self.meet_deadlines()?;
        }
        self.announce(Notice::IdleEnd);
        Ok(())
    }

    /// Afterwards the deadline is even, and lies ahead.
    #[inline(always)]
    fn meet_deadlines(&mut self) -> Result<(), Stop> {
        self.wake_host_if_asked()?;
        if self.board.clock() >= self.board.deadline {
            self.attend()?;
            self.wake_host_if_asked()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn wake_host_if_asked(&mut self) -> Result<(), Stop> {
        if self.board.wakes_host.get() { self.wake_host() } else { Ok(()) }
    }

    #[cold]
    fn wake_host(&mut self) -> Result<(), Stop> {
        self.board.wakes_host.set(false);
        if self.board.owes_counts.take() {
            self.report_all_counts();
        }
        self.ask_host(|host, console| host.woken(console))
    }

    #[cold]
    fn attend(&mut self) -> Result<(), Stop> {
        let (now, is_new_frame) = (self.board.clock(), self.board.catch_up());
        let mut deadline = self.board.deadline;
        self.tell_plugins(|plugin, view| {
            if plugin.next_timer().is_some_and(|due| due <= now) {
                plugin.timer(view);
            }
            if is_new_frame {
                plugin.vertical_blank(view);
            }
            if let Some(due) = plugin.next_timer() {
                deadline = deadline.min(due.max(now + Cycles(1)));
            }
        });
        self.board.deadline = Cycles(deadline.0.next_multiple_of(2));
        if is_new_frame {
            self.forestall_overflow();
            self.ask_host(|host, console| host.frame(console))?;
        }
        Ok(())
    }
}
