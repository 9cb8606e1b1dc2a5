//! Exception processing: frames, vectors, interrupts, trace and address errors.

use super::access::{Fallible, Transfer, ask};
use super::{AddressRegister, Bus, Cpu, Flow, Intent, Size, State, Vector, Width};

const SHORT_FRAME_BYTES: i16 = 6;
const FAULT_DETAIL_BYTES: i16 = 8;

// The first word of an address error's frame. Its low three bits are the function code.
const READING: u16 = 1 << 4;
const OUTSIDE_INSTRUCTION: u16 = 1 << 3;
/// The manual leaves these undefined. The chip fills them from the opcode.
const UNUSED_STATUS_BITS: u16 = 0xFFE0;

impl Cpu {
    /// Takes an interrupt of `level`, from 1 to 7, whatever the mask. Ends a `STOP`.
    pub fn interrupt(&mut self, bus: &mut impl Bus, level: u8) {
        self.wake();
        let sr = self.enter_supervisor_mode();
        self.interrupt_mask = level % 8;
        bus.idle(6);
        let taken = self
            .push_frame(bus, sr, self.pc, |bus| {
                bus.acknowledge_interrupt(level);
                bus.idle(4);
            })
            .and_then(|()| self.enter_handler(bus, Vector::interrupt(level)));
        if taken.is_err() {
            self.fault(bus, self.opcode(), OUTSIDE_INSTRUCTION);
        }
    }

    /// Follows a traced instruction, which ended in `flow`, with the trace exception.
    #[cold]
    pub(super) fn trace(&mut self, bus: &mut impl Bus, flow: Flow) -> Flow {
        match flow {
            // The instruction was refused or abandoned, so there is nothing to trace.
            Flow::Exception(
                Vector::ADDRESS_ERROR
                | Vector::ILLEGAL_INSTRUCTION
                | Vector::PRIVILEGE_VIOLATION
                | Vector::LINE_A
                | Vector::LINE_F,
            ) => flow,
            _ => {
                self.wake();
                self.raise_before_instruction(bus, Vector::TRACE)
            }
        }
    }

    /// Takes an exception that returns to the instruction at the program counter.
    #[inline(never)]
    pub(super) fn raise_before_instruction(&mut self, bus: &mut impl Bus, vector: Vector) -> Flow {
        self.raise(bus, 4, vector, self.pc)
            .unwrap_or_else(|_| self.fault(bus, self.opcode(), OUTSIDE_INSTRUCTION))
    }

    /// Takes an exception after `delay` internal cycles.
    #[inline(always)]
    pub(super) fn raise(
        &mut self,
        bus: &mut impl Bus,
        delay: u32,
        vector: Vector,
        return_to: u32,
    ) -> Fallible<Flow> {
        ask(bus, Intent::Exception)?;
        bus.idle(delay);
        let sr = self.enter_supervisor_mode();
        self.call_handler(bus, vector, sr, return_to)
    }

    /// The rest of an exception, once in supervisor mode.
    #[inline(never)]
    pub(super) fn call_handler(
        &mut self,
        bus: &mut impl Bus,
        vector: Vector,
        sr: u16,
        return_to: u32,
    ) -> Fallible<Flow> {
        self.push_frame(bus, sr, return_to, |_| {})?;
        self.enter_handler(bus, vector)?;
        Ok(Flow::Exception(vector))
    }

    /// Takes the address error that abandoned the instruction `opcode`.
    #[cold]
    pub(super) fn take_address_error(&mut self, bus: &mut impl Bus, opcode: u16) -> Flow {
        self.fault(bus, opcode, 0)
    }

    #[cold]
    #[inline(never)]
    fn fault(&mut self, bus: &mut impl Bus, opcode: u16, activity: u16) -> Flow {
        let odd = self.odd_access.take().expect("only `require_even` makes an address error");
        let place = odd.place;
        let opcode = if odd.opcode_replaced { self.opcode() } else { opcode };
        let access = self.access(place, Width::Word);
        let mut status =
            (opcode & UNUSED_STATUS_BITS) | activity | u16::from(access.function_code());
        if odd.transfer == Transfer::Write {
            bus.abort_write(access);
        } else {
            bus.abort_read(access);
            status |= READING;
        }
        bus.idle(8);
        let sr = self.enter_supervisor_mode();
        let taken = self
            .push_frame(bus, sr, place.fault_pc, |_| {})
            .and_then(|()| self.push_fault_details(bus, status, place.address, opcode))
            .and_then(|()| self.enter_handler(bus, Vector::ADDRESS_ERROR));
        if taken.is_err() {
            self.odd_access = None;
            self.state = State::Halted;
        }
        Flow::Exception(Vector::ADDRESS_ERROR)
    }

    /// Returns the status register as it was before.
    pub(super) fn enter_supervisor_mode(&mut self) -> u16 {
        let sr = self.sr();
        self.set_supervisor(true);
        self.tracing = false;
        sr
    }

    /// Stacks the status register and the program counter, in the chip's odd order.
    fn push_frame<B: Bus>(
        &mut self,
        bus: &mut B,
        sr: u16,
        pc: u32,
        after_first_word: impl FnOnce(&mut B),
    ) -> Fallible<()> {
        let frame = self.data(self.displaced(AddressRegister::SP, -SHORT_FRAME_BYTES), 0);
        self.write(bus, Size::Word, frame.offset(4), pc)?;
        after_first_word(bus);
        self.write(bus, Size::Word, frame, sr.into())?;
        self.write(bus, Size::Word, frame.offset(2), pc >> 16)?;
        self.registers[AddressRegister::SP] = frame.address;
        Ok(())
    }

    fn push_fault_details(
        &mut self,
        bus: &mut impl Bus,
        status: u16,
        address: u32,
        opcode: u16,
    ) -> Fallible<()> {
        let details = self.data(self.displaced(AddressRegister::SP, -FAULT_DETAIL_BYTES), 0);
        for (offset, word) in
            [(6, opcode.into()), (4, address), (0, status.into()), (2, address >> 16)]
        {
            self.write(bus, Size::Word, details.offset(offset), word)?;
        }
        self.registers[AddressRegister::SP] = details.address;
        Ok(())
    }

    fn enter_handler(&mut self, bus: &mut impl Bus, vector: Vector) -> Fallible<()> {
        let entry = vector.address().get();
        let handler = self.read(bus, Size::Long, self.data(entry, 0))?;
        self.begin_jump(bus, handler, entry)?;
        bus.idle(2);
        self.prefetch(bus);
        Ok(())
    }
}
