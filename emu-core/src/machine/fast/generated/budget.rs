//! How much may be compiled. It is reckoned in instructions, so the same run compiles the same code.
//!
//! Compiling may take as long as generated code has saved, and two fifths of the time that the
//! interpreter has taken. So no guest can make its run half as long again, whatever becomes of the code.

/// Compiling an op takes about as long as interpreting so many instructions of a 68000. Those of a later
/// chip take twice as long.
const INSTRUCTIONS_FOR_AN_OP: u64 = 16_000;
/// So many ops may be compiled on credit. That takes half as long as starting the command.
const CREDIT: u64 = 200;

/// The [cost](super::plan::Plan::cost) of all that may have been compiled, once the fast path has run
/// so many instructions in each way.
pub(super) fn allowance(interpreted: u64, generated: u64, is_68000: bool) -> u64 {
    let instructions = generated + interpreted * 2 / 5;
    CREDIT + if is_68000 { instructions } else { 2 * instructions } / INSTRUCTIONS_FOR_AN_OP
}
