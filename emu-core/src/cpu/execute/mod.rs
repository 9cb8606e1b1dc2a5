//! What each instruction does, in bus order.
//!
//! Every operation is a function of plain values that is always inlined. A caller that passes a
//! constant size or addressing mode gets code for just that case.

mod arithmetic;
mod bits;
mod control;
mod movement;
mod multiply;
mod system;

use super::access::Fallible;
use super::{Bus, Cpu, Flow, Instruction, Vector};

/// How an instruction ends.
pub(crate) type Outcome = Fallible<Flow>;

const NEXT: Outcome = Ok(Flow::Next);

impl Cpu {
    /// Executes `instruction`, which must be the one at the program counter.
    #[inline(always)]
    pub(crate) fn execute(&mut self, bus: &mut impl Bus, instruction: Instruction) -> Outcome {
        use Instruction::*;
        match instruction {
            Move(size, from, to) => self.move_data(bus, size, from, to),
            MoveAddress(size, from, to) => self.move_address(bus, size, from, to),
            MoveQuick(data, to) => self.move_quick(bus, data, to),
            StoreMultiple(size, list, to) => self.store_multiple(bus, size, list, to),
            LoadMultiple(size, from, list) => self.load_multiple(bus, size, from, list),
            StorePeripheral(size, dn, an, offset) => {
                self.store_peripheral(bus, size, dn, an, offset)
            }
            LoadPeripheral(size, an, offset, dn) => self.load_peripheral(bus, size, an, offset, dn),
            LoadAddress(of, to) => self.load_address(bus, of, to),
            PushAddress(of) => self.push_address(bus, of),
            Exchange(first, second) => self.exchange(bus, first, second),
            Link(an, displacement) => self.link(bus, an, displacement),
            Unlink(an) => self.unlink(bus, an),

            ToRegister(op, size, from, to) => self.binary_to_register(bus, op, size, from, to),
            FromRegister(op, size, from, to) => self.binary_from_register(bus, op, size, from, to),
            ToAddress(op, size, from, to) => self.binary_to_address(bus, op, size, from, to),
            Immediate(op, size, data, to) => self.binary_immediate(bus, op, size, data, to),
            Quick(op, size, data, to) => self.binary_quick(bus, op, size, data, to),
            ExtendedRegisters(op, size, dy, dx) => self.extended_registers(bus, op, size, dy, dx),
            ExtendedMemory(op, size, ay, ax) => self.extended_memory(bus, op, size, ay, ax),
            CompareMemory(size, ay, ax) => self.compare_memory(bus, size, ay, ax),
            Unary(op, size, operand) => self.unary(bus, op, size, operand),
            Test(size, operand) => self.test(bus, size, operand),
            SignExtend(size, dn) => self.sign_extend(bus, size, dn),
            Multiply(signedness, by, dn) => self.multiply(bus, signedness, by, dn),
            Divide(signedness, by, dn) => self.divide(bus, signedness, by, dn),

            Shift(op, way, size, count, dn) => self.shift(bus, op, way, size, count, dn),
            ShiftMemory(op, way, operand) => self.shift_memory(bus, op, way, operand),
            Swap(dn) => self.swap(bus, dn),
            Bit(op, number, operand) => self.bit(bus, op, number, operand),
            Set(condition, operand) => self.set(bus, condition, operand),
            TestAndSet(operand) => self.test_and_set(bus, operand),

            Branch(condition, size, target) => self.branch(bus, condition, size, target),
            BranchToSubroutine(size, target) => self.branch_to_subroutine(bus, size, target),
            DecrementAndBranch(until, dn, target) => {
                self.decrement_and_branch(bus, until, dn, target)
            }
            Jump(target) => self.jump_to(bus, target),
            JumpToSubroutine(target) => self.jump_to_subroutine(bus, target),
            Return => self.return_from_subroutine(bus),
            ReturnAndRestore => self.return_and_restore(bus),
            Nop => self.no_operation(bus),

            MoveFromStatus(to) => self.move_from_status(bus, to),
            MoveToStatus(size, from) => self.move_to_status(bus, size, from),
            ImmediateToStatus(op, size, data) => self.immediate_to_status(bus, op, size, data),
            MoveFromUserStack(an) => self.move_from_user_stack(bus, an),
            MoveToUserStack(an) => self.move_to_user_stack(bus, an),
            ReturnFromException => self.return_from_exception(bus),
            Reset => self.reset(bus),
            Stop(sr) => self.stop(bus, sr),
            Check(bound, dn) => self.check(bus, bound, dn),
            Trap(number) => self.trap(bus, number),
            TrapOnOverflow => self.trap_on_overflow(bus),
            LineA(_) => self.refuse(bus, Vector::LINE_A),
            LineF(_) => self.refuse(bus, Vector::LINE_F),
            Illegal(_) => self.refuse(bus, Vector::ILLEGAL_INSTRUCTION),
        }
    }
}
