//! All that is particular to the 68000: its prefetch queue, the order of its bus cycles, its
//! exception frames and what an address error leaves half done.

mod address_error;
mod cycles;
mod exception;
mod precise;
mod timing;

pub use timing::{LONGEST_DATA_DELAY, Part, Sequencer, Timing};

use super::{Bus, Cpu, Flow};
use precise::Fetched;

impl Cpu {
    /// Executes one instruction, with any exception that it raises and any trace exception.
    ///
    /// The processor must be [`State::Running`](super::State::Running). A traced instruction
    /// reports the trace exception in place of its own flow.
    #[inline]
    pub fn step(&mut self, bus: &mut impl Bus) -> Flow {
        let traced = self.tracing;
        let flow = self.step_untraced(bus);
        if traced { self.trace(bus, flow) } else { flow }
    }

    /// Like [`Cpu::step`], but leaves out the trace exception that may be due afterwards.
    pub fn step_untraced(&mut self, bus: &mut impl Bus) -> Flow {
        let (pc, queue) = (self.pc(), self.prefetch_queue());
        // Only `jump` can leave the program counter odd.
        if pc.is_odd() {
            return self.take_odd_pc(bus);
        }
        let mut cache = std::mem::take(&mut self.decode_cache);
        let decoded = cache.get(self.set, pc, queue, self.addresses, |at| bus.peek(at));
        let flow = decoded.instruction.accept(Fetched { cpu: self, bus, decoded });
        self.decode_cache = cache;
        flow
    }
}
