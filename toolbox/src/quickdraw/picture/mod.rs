//! Pictures: drawing, recorded as opcodes to be played back at any size.

mod opcode;
pub(super) mod record;

pub(crate) use record::Recording;
pub(super) use record::{bits_opcode, record_bits, record_line, record_shape};

/// The most that goes to or from an application's spooling routine at once, through the stack.
const SPOOL_BYTES: usize = 256;
