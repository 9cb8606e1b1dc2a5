//! The status register, privileged instructions and traps.

use super::{NEXT, Outcome};
use crate::cpu::access::Fallible;
use crate::cpu::{
    AddressRegister, BinaryOp, Bus, Cpu, DataRegister, Flags, Flow, Operand, Size, State, Vector,
};

/// How long `RESET` drives the reset line.
const RESET_PULSE: u32 = 124;

impl Cpu {
    /// Takes an exception in place of the instruction.
    #[inline(always)]
    pub(super) fn refuse(&mut self, bus: &mut impl Bus, vector: Vector) -> Outcome {
        Ok(self.raise_before_instruction(bus, vector))
    }

    #[inline(always)]
    fn privileged<B: Bus>(
        &mut self,
        bus: &mut B,
        operation: impl FnOnce(&mut Self, &mut B) -> Outcome,
    ) -> Outcome {
        if self.supervisor {
            operation(self, bus)
        } else {
            self.refuse(bus, Vector::PRIVILEGE_VIOLATION)
        }
    }

    /// Not privileged, unlike on later chips.
    #[inline(always)]
    pub(super) fn move_from_status(&mut self, bus: &mut impl Bus, to: Operand) -> Outcome {
        let sr = self.sr().into();
        self.modify(bus, Size::Word, to, 2, |_, _| sr)?;
        NEXT
    }

    #[inline(always)]
    pub(super) fn move_to_status(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        from: Operand,
    ) -> Outcome {
        self.change_status(bus, size, |cpu, bus| {
            let value = cpu.load(bus, Size::Word, from)?;
            bus.idle(4);
            Ok(value)
        })
    }

    #[inline(always)]
    pub(super) fn immediate_to_status(
        &mut self,
        bus: &mut impl Bus,
        op: BinaryOp,
        size: Size,
        data: u16,
    ) -> Outcome {
        self.change_status(bus, size, |cpu, bus| {
            cpu.prefetch(bus);
            bus.idle(8);
            Ok(Flags::default().binary(op, size, data.into(), cpu.sr().into()))
        })
    }

    /// Sets the condition codes for a byte, and the whole status register for a word.
    #[inline(always)]
    fn change_status<B: Bus>(
        &mut self,
        bus: &mut B,
        size: Size,
        new_value: impl FnOnce(&mut Self, &mut B) -> Fallible<u32>,
    ) -> Outcome {
        if size == Size::Word && !self.supervisor {
            return self.refuse(bus, Vector::PRIVILEGE_VIOLATION);
        }
        let value = new_value(self, bus)? as u16;
        match size {
            Size::Byte => self.flags = Flags::from_bits(value),
            _ => self.set_sr(value),
        }
        // The mode may have changed, so the chip fetches its whole queue again.
        let next = self.ahead(2);
        self.continue_at(bus, next, next)?;
        NEXT
    }

    #[inline(always)]
    pub(super) fn move_from_user_stack(
        &mut self,
        bus: &mut impl Bus,
        an: AddressRegister,
    ) -> Outcome {
        self.privileged(bus, |cpu, bus| {
            cpu.registers[an] = cpu.other_sp;
            cpu.prefetch(bus);
            NEXT
        })
    }

    #[inline(always)]
    pub(super) fn move_to_user_stack(
        &mut self,
        bus: &mut impl Bus,
        an: AddressRegister,
    ) -> Outcome {
        self.privileged(bus, |cpu, bus| {
            cpu.other_sp = cpu.registers[an];
            cpu.prefetch(bus);
            NEXT
        })
    }

    #[inline(always)]
    pub(super) fn return_from_exception(&mut self, bus: &mut impl Bus) -> Outcome {
        self.privileged(bus, |cpu, bus| {
            let (sr, target) = cpu.pop_frame(bus)?;
            cpu.set_sr(sr);
            cpu.continue_at(bus, target, cpu.ahead(2))?;
            Ok(Flow::ExceptionReturn)
        })
    }

    #[inline(always)]
    pub(super) fn reset(&mut self, bus: &mut impl Bus) -> Outcome {
        self.privileged(bus, |cpu, bus| {
            bus.idle(4);
            bus.reset_devices();
            bus.idle(RESET_PULSE);
            cpu.prefetch(bus);
            NEXT
        })
    }

    /// Nothing is fetched: only an exception leads on from here, and it fills the queue itself.
    #[inline(always)]
    pub(super) fn stop(&mut self, bus: &mut impl Bus, sr: u16) -> Outcome {
        self.privileged(bus, |cpu, bus| {
            bus.idle(4);
            cpu.set_sr(sr);
            cpu.pc = cpu.ahead(4);
            cpu.state = State::Stopped;
            NEXT
        })
    }

    #[inline(always)]
    pub(super) fn check(
        &mut self,
        bus: &mut impl Bus,
        bound: Operand,
        dn: DataRegister,
    ) -> Outcome {
        let bound = self.load(bus, Size::Word, bound)? as i16;
        let value = self.flags.test(Size::Word, self.registers[dn]) as i16;
        if (0..=bound).contains(&value) {
            bus.idle(6);
            self.prefetch(bus);
            return NEXT;
        }
        // The first test leaves if `bound - value` is negative or overflows; the sign comes second.
        let passes_first_test = bound.checked_sub(value).is_some_and(|room| room >= 0);
        self.raise(bus, if passes_first_test { 10 } else { 8 }, Vector::CHK, self.ahead(2))
    }

    #[inline(always)]
    pub(super) fn trap(&mut self, bus: &mut impl Bus, number: u8) -> Outcome {
        self.raise(bus, 4, Vector::trap(number), self.ahead(2))
    }

    #[inline(always)]
    pub(super) fn trap_on_overflow(&mut self, bus: &mut impl Bus) -> Outcome {
        if !self.flags.v {
            self.prefetch(bus);
            return NEXT;
        }
        // The prefetch overlaps the start of the exception, so it is made in supervisor mode.
        let sr = self.enter_supervisor_mode();
        self.prefetch(bus);
        self.call_handler(bus, Vector::TRAPV, sr, self.pc)
    }
}
