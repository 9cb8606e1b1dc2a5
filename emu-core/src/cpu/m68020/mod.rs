//! All that is particular to the 68020 and 68030: their time, caches, control registers and
//! exception frames.
//!
//! The two differ in little but their caches. An instruction takes the internal cycles of its
//! [`Timing`], and the [`Pipeline`] adds what its operands and its words cost on the bus. That is a
//! model of the chip, built from the manuals' tables.

mod access;
mod bus;
mod cache;
mod control;
mod coprocessor;
mod exception;
mod execution;
mod mmu;
mod module;
mod pipeline;
pub mod script;
mod system;
mod timing;

pub use bus::{Bus, Region};
pub use control::{Control, cache_control};
pub use exception::{Frame, frame_bytes};
pub use execution::Execution;
pub use pipeline::Pipeline;
pub use timing::{Time, Timing};

use super::status::TRACE_FLOW_BIT;
use super::{Cpu, Flow, Instruction, Size, Vector};

impl Cpu {
    /// [`Cpu::step`], for these chips.
    pub(crate) fn step_later(&mut self, bus: &mut impl Bus) -> Flow {
        let (start, pc, addresses) = (self.pc, self.pc(), self.addresses);
        // Only `jump` can leave the program counter odd.
        if pc.is_odd() {
            return self.take_odd_fetch(bus, start, start);
        }
        // No word is kept ahead, so code that changes itself always sees the change.
        let words = [pc, self.address(start.wrapping_add(2))].map(|at| bus.peek(at));
        let mut cache = std::mem::take(&mut self.decode_cache);
        let decoded = cache.get(self.set, pc, words, addresses, |at| bus.peek(at));
        let (traces_all, traces_flow) = (self.tracing, self.later_status & TRACE_FLOW_BIT != 0);

        let flow = Execution::new(self, bus, pc, pc + decoded.length).run(&decoded.instruction);
        if flow == Flow::Next {
            self.pc = start.wrapping_add(decoded.length);
        }
        let changes_flow = || flow != Flow::Next || sets_status(decoded.instruction);
        let is_traced = traces_all || (traces_flow && changes_flow());
        self.decode_cache = cache;
        if is_traced && was_executed(flow) {
            self.wake();
            return self.take_exception(bus, Vector::TRACE, self.pc, Some(start));
        }
        flow
    }
}

/// Whether the instruction writes the whole status register.
pub(crate) fn sets_status(instruction: Instruction) -> bool {
    use Instruction::*;
    matches!(
        instruction,
        MoveToStatus(Size::Word, _)
            | ImmediateToStatus(_, Size::Word, _)
            | Stop(_)
            | ReturnFromException
    )
}

/// An instruction that was refused or abandoned is not traced.
fn was_executed(flow: Flow) -> bool {
    !matches!(
        flow,
        Flow::Exception(
            Vector::ADDRESS_ERROR
                | Vector::ILLEGAL_INSTRUCTION
                | Vector::PRIVILEGE_VIOLATION
                | Vector::LINE_A
                | Vector::LINE_F
                | Vector::FORMAT_ERROR
                | Vector(Vector::FIRST_FLOAT..=Vector::LAST_FLOAT)
        )
    )
}
