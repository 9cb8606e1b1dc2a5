//! Branches, jumps, calls and returns.

use super::{NEXT, Outcome};
use crate::Address;
use crate::cpu::access::Fallible;
use crate::cpu::{AddressRegister, Bus, Condition, Cpu, DataRegister, Flags, Flow, Operand, Size};

impl Cpu {
    #[inline(always)]
    pub(crate) fn branch(
        &mut self,
        bus: &mut impl Bus,
        condition: Condition,
        size: Size,
        target: Address,
    ) -> Outcome {
        if self.flags.satisfy(condition) {
            bus.idle(2);
            self.continue_at(bus, self.relative(target), self.ahead(2))?;
            return Ok(Flow::Branch);
        }
        bus.idle(4);
        if size == Size::Word {
            self.prefetch(bus);
        }
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn branch_to_subroutine(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        target: Address,
    ) -> Outcome {
        let target = self.relative(target);
        bus.idle(2);
        self.push(bus, self.ahead(if size == Size::Word { 4 } else { 2 }))?;
        self.continue_at(bus, target, target)?;
        Ok(Flow::Call)
    }

    #[inline(always)]
    pub(crate) fn decrement_and_branch(
        &mut self,
        bus: &mut impl Bus,
        until: Condition,
        dn: DataRegister,
        target: Address,
    ) -> Outcome {
        let next = self.ahead(4);
        if self.flags.satisfy(until) {
            bus.idle(4);
            self.continue_at(bus, next, next)?;
            return NEXT;
        }
        // The chip starts on the branch before it knows whether the count has run out.
        bus.idle(2);
        self.begin_jump(bus, self.relative(target), next)?;
        let (count, expired) = (self.registers[dn] as u16).overflowing_sub(1);
        self.registers.set_low(dn, Size::Word, count.into());
        if expired {
            self.continue_at(bus, next, next)?;
            return NEXT;
        }
        self.prefetch(bus);
        Ok(Flow::Branch)
    }

    #[inline(always)]
    pub(crate) fn jump_to(&mut self, bus: &mut impl Bus, target: Operand) -> Outcome {
        let fault_pc = self.ahead(2);
        let (target, _) = self.locate_jump(bus, target);
        self.continue_at(bus, target, fault_pc)?;
        Ok(Flow::Jump)
    }

    #[inline(always)]
    pub(crate) fn jump_to_subroutine(&mut self, bus: &mut impl Bus, target: Operand) -> Outcome {
        let (target, next) = self.locate_jump(bus, target);
        self.begin_jump(bus, target, next)?;
        self.push(bus, next)?;
        self.prefetch(bus);
        Ok(Flow::Call)
    }

    /// The target of a jump, and the address after the instruction. The queue is about to be
    /// thrown away, so the chip does not refill it behind the last extension word.
    #[inline(always)]
    fn locate_jump(&mut self, bus: &mut impl Bus, operand: Operand) -> (u32, u32) {
        let target = self.address_of(Size::Long, operand);
        match operand {
            Operand::Indirect(_) => return (target, self.ahead(2)),
            Operand::Indexed(..) | Operand::RelativeIndexed(..) => bus.idle(6),
            Operand::AbsoluteLong(_) => self.prefetch(bus),
            _ => bus.idle(2),
        }
        (target, self.ahead(4))
    }

    #[inline(always)]
    pub(crate) fn return_from_subroutine(&mut self, bus: &mut impl Bus) -> Outcome {
        let (_, target) =
            self.load_memory(bus, Size::Long, Operand::PostIncrement(AddressRegister::SP))?;
        self.continue_at(bus, target, self.ahead(2))?;
        Ok(Flow::Return)
    }

    #[inline(always)]
    pub(crate) fn return_and_restore(&mut self, bus: &mut impl Bus) -> Outcome {
        let (status, target) = self.pop_frame(bus)?;
        self.flags = Flags::from_bits(status);
        self.continue_at(bus, target, self.ahead(2))?;
        Ok(Flow::Return)
    }

    /// Pops a status word and a program counter.
    #[inline(always)]
    pub(super) fn pop_frame(&mut self, bus: &mut impl Bus) -> Fallible<(u16, u32)> {
        let frame = self.data(self.registers[AddressRegister::SP], 2);
        let status = self.read(bus, Size::Word, frame)?;
        let target = self.read(bus, Size::Long, frame.offset(2))?;
        self.registers[AddressRegister::SP] = frame.offset(6).address;
        Ok((status as u16, target))
    }

    #[inline(always)]
    pub(crate) fn no_operation(&mut self, bus: &mut impl Bus) -> Outcome {
        self.prefetch(bus);
        NEXT
    }
}
