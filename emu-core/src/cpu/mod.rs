//! The Motorola 68000, exact to the cycle.
//!
//! [`decode`] turns words into an [`Instruction`], which the interpreter executes and the
//! disassembler prints. No table holds an instruction's time: each operation makes the chip's bus
//! accesses and internal delays in the chip's order, and the [`Bus`] keeps the clock.
//!
//! There are no bus errors, which a compact Macintosh never signals. The caller decides when to
//! [`Cpu::interrupt`], between instructions.

mod access;
mod alu;
mod bus;
mod decode;
mod decode_cache;
mod disassemble;
mod exception;
mod execute;
mod flags;
mod instruction;
mod operand;
#[cfg(test)]
mod tests;
mod vector;

pub use bus::{Access, Bus, Space, Width};
pub use decode::{Decoded, decode};
pub use instruction::{
    BinaryOp, BitOp, Condition, Direction, ExtendedOp, Instruction, ShiftOp, Signedness, UnaryOp,
};
pub use operand::{
    AddressRegister, DataRegister, Index, Operand, Register, RegisterList, Size, SmallNumber,
};
pub use vector::Vector;

use crate::Address;
use access::{Fallible, OddAccess, Place, Transfer};
pub(crate) use bus::Intent;
use decode_cache::DecodeCache;
pub(crate) use execute::Outcome;
use flags::Flags;

const TRACE_BIT: u16 = 1 << 15;
const SUPERVISOR_BIT: u16 = 1 << 13;
const INTERRUPT_MASK_SHIFT: u16 = 8;

/// The general registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Registers {
    /// D0 to D7.
    pub d: [u32; 8],
    /// A0 to A7. A7 is the stack pointer of the current mode.
    pub a: [u32; 8],
}

/// Whether the processor is executing instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It is.
    Running,
    /// It waits in a `STOP` for an interrupt.
    Stopped,
    /// It met an address error while taking an address error, and has given up.
    Halted,
}

/// How an instruction passed control on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// To the instruction after it.
    Next,
    /// By a `Bcc`, `BRA` or `DBcc` that was taken.
    Branch,
    /// By `JMP`.
    Jump,
    /// By `JSR` or `BSR`.
    Call,
    /// By `RTS` or `RTR`.
    Return,
    /// By `RTE`.
    ExceptionReturn,
    /// To the handler of an exception, whose frame is now on the stack.
    Exception(Vector),
}

/// A 68000. It starts in supervisor mode with interrupts masked; [`Cpu::jump`] gives it a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cpu {
    /// The general registers.
    pub registers: Registers,
    /// The address of the first word in `queue`. It advances with each prefetch, so between instructions it is
    /// the program counter. All 32 bits are kept, as calls and `LEA` reveal them.
    pc: u32,
    /// The two words that have been fetched ahead, the first in the high half.
    queue: u32,
    flags: Flags,
    interrupt_mask: u8,
    supervisor: bool,
    tracing: bool,
    /// The stack pointer of the mode that the processor is not in.
    other_sp: u32,
    state: State,
    /// The cause of an address error that is about to be taken.
    odd_access: Option<OddAccess>,
    decode_cache: DecodeCache,
}

pub(crate) struct Saved(Registers, Flags, u32);

impl Default for Cpu {
    fn default() -> Self {
        Self {
            registers: Registers::default(),
            pc: 0,
            queue: 0,
            flags: Flags::default(),
            interrupt_mask: 7,
            supervisor: true,
            tracing: false,
            other_sp: 0,
            state: State::Running,
            odd_access: None,
            decode_cache: DecodeCache::default(),
        }
    }
}

impl Cpu {
    /// Executes one instruction, with any exception that it raises and any trace exception.
    ///
    /// The processor must be [`State::Running`]. A traced instruction reports the trace exception
    /// in place of its own flow.
    #[inline]
    pub fn step(&mut self, bus: &mut impl Bus) -> Flow {
        let traced = self.tracing;
        let flow = self.step_untraced(bus);
        if traced { self.trace(bus, flow) } else { flow }
    }

    /// Like [`Cpu::step`], but leaves out the trace exception that may be due afterwards.
    pub fn step_untraced(&mut self, bus: &mut impl Bus) -> Flow {
        let opcode = self.opcode();
        self.decode_and_execute(bus).unwrap_or_else(|_| self.take_address_error(bus, opcode))
    }

    #[inline(always)]
    fn decode_and_execute(&mut self, bus: &mut impl Bus) -> Fallible<Flow> {
        // Only `jump` can leave the program counter odd.
        self.require_even(bus, Place::code(self.pc, self.pc), Transfer::Read)?;
        let instruction = self.decode_cache.get(self.pc(), self.prefetch_queue(), bus);
        self.execute(bus, instruction)
    }

    /// All that an instruction can change if it leaves the status register's high byte alone.
    #[inline]
    pub(crate) fn save(&self) -> Saved {
        Saved(self.registers, self.flags, self.pc)
    }

    #[inline]
    pub(crate) fn restore(&mut self, saved: Saved) {
        Saved(self.registers, self.flags, self.pc) = saved;
    }

    /// Changes the program counter, and leaves the queue behind.
    #[inline(always)]
    pub(crate) fn set_pc_register(&mut self, pc: u32) {
        self.pc = pc;
    }

    /// Changes the program counter below its top byte, and leaves the queue behind.
    #[inline(always)]
    pub(crate) fn move_pc(&mut self, address: Address) {
        self.pc = self.pc & !(Address::SPACE - 1) | address.get();
    }

    /// Puts the two words at the program counter in the queue.
    #[inline]
    pub(crate) fn fill_queue(&mut self, words: u32) {
        self.queue = words;
    }

    /// Whether the next instruction is just what `words`, the two at the program counter, say:
    /// they have not changed since they were fetched, and no exception is in store.
    #[inline]
    pub(crate) fn will_simply_execute(&self, words: u32) -> bool {
        self.queue == words && !self.tracing && !self.pc().is_odd()
    }

    /// Continues at `address`, filling the prefetch queue in no time. Ends a `STOP`.
    ///
    /// If the address is odd, the next step takes an address error.
    pub fn jump(&mut self, bus: &impl Bus, address: Address) {
        self.pc = address.get();
        self.queue = if address.is_odd() {
            0
        } else {
            u32::from(bus.peek(address)) << 16 | u32::from(bus.peek(address + 2))
        };
        self.wake();
    }

    /// The address of the next instruction.
    #[inline]
    pub fn pc(&self) -> Address {
        Address::new(self.pc)
    }

    /// The program counter with its top byte, which never reaches the bus.
    #[inline]
    pub fn pc_register(&self) -> u32 {
        self.pc
    }

    /// The first word of the next instruction.
    #[inline]
    pub fn opcode(&self) -> u16 {
        self.prefetch_queue()[0]
    }

    /// The words at the program counter, as they were when the processor fetched them.
    #[inline]
    pub fn prefetch_queue(&self) -> [u16; 2] {
        [(self.queue >> 16) as u16, self.queue as u16]
    }

    /// The status register.
    #[inline]
    pub fn sr(&self) -> u16 {
        (u16::from(self.tracing) * TRACE_BIT)
            | (u16::from(self.supervisor) * SUPERVISOR_BIT)
            | (u16::from(self.interrupt_mask) << INTERRUPT_MASK_SHIFT)
            | self.flags.bits()
    }

    /// Sets the status register. A change of mode swaps the stack pointers.
    #[inline]
    pub fn set_sr(&mut self, sr: u16) {
        self.tracing = sr & TRACE_BIT != 0;
        self.set_supervisor(sr & SUPERVISOR_BIT != 0);
        self.interrupt_mask = (sr >> INTERRUPT_MASK_SHIFT) as u8 & 7;
        self.flags = Flags::from_bits(sr);
    }

    /// The highest interrupt level that is held off.
    #[inline]
    pub fn interrupt_mask(&self) -> u8 {
        self.interrupt_mask
    }

    /// Whether the processor is running, stopped or halted.
    #[inline]
    pub fn state(&self) -> State {
        self.state
    }

    #[inline]
    fn set_supervisor(&mut self, supervisor: bool) {
        if supervisor != self.supervisor {
            std::mem::swap(&mut self.registers.a[7], &mut self.other_sp);
            self.supervisor = supervisor;
        }
    }

    fn wake(&mut self) {
        if self.state == State::Stopped {
            self.state = State::Running;
        }
    }
}
