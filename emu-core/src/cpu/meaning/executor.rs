//! What a meaning needs from whatever executes it.

use super::{Flags, Value};
use crate::Address;
use crate::cpu::{Flow, Register, Size, Space, Vector};

/// The type of an executor's flags.
pub type Flag<E> = <<E as Executor>::Value as Value>::Flag;

/// Registers, flags and memory, for the length of one instruction.
///
/// The checks all come before the first change. An instruction claims at most one place to write.
pub trait Executor {
    type Value: Value;
    /// Why the instruction cannot go on.
    type Refusal;
    /// An address that has passed its check.
    type Checked: Copy;
    /// If so, no index has a scale and no operand a full extension word.
    const IS_68000: bool;

    // State.

    fn register(&self, register: Register) -> Self::Value;
    fn flags(&self) -> &Flags<Self::Value>;

    /// The status register, without the condition codes.
    fn system_status(&self) -> Self::Value;

    /// Asked for only in supervisor mode.
    fn user_stack_pointer(&self) -> Self::Value;

    /// The program counter at the next instruction.
    fn next_pc(&self) -> Self::Value;

    /// A decoded PC-relative address, with those bits of the program counter that the machine
    /// ignores.
    fn relative(&self, address: Address) -> Self::Value;

    /// Tells the CPU model something on which the instruction's time may depend.
    fn note(&mut self, fact: Fact<Self::Value>);

    // Checks.

    /// The value at `address`, with zeroes above its size.
    fn read(
        &mut self,
        size: Size,
        address: Self::Value,
        space: Space,
    ) -> Result<Self::Value, Self::Refusal>;

    /// Makes sure that a write to `address` can be made.
    fn claim(&mut self, size: Size, address: Self::Value) -> Result<Self::Checked, Self::Refusal>;

    /// Makes sure that every item of `series` can be transferred, and gives its start.
    fn claim_series(&mut self, series: Series<Self::Value>)
    -> Result<Self::Checked, Self::Refusal>;

    /// Makes sure that a jump to `target` can be made.
    fn claim_target(&mut self, target: Self::Value) -> Result<Self::Checked, Self::Refusal>;

    /// If `flag` is set, the instruction makes its changes and then takes this exception.
    fn raise_if(&mut self, flag: Flag<Self>, vector: Vector) -> Result<(), Self::Refusal>;

    // Changes.

    fn set_register(&mut self, register: Register, value: Self::Value);
    fn flags_mut(&mut self) -> &mut Flags<Self::Value>;
    fn write(&mut self, size: Size, to: Self::Checked, value: Self::Value);

    /// The item that lies `offset` bytes into a series, with zeroes above its size.
    fn read_item(&mut self, size: Size, start: Self::Checked, offset: u32) -> Self::Value;
    fn write_item(&mut self, size: Size, start: Self::Checked, offset: u32, value: Self::Value);

    fn jump(&mut self, flow: Flow, target: Self::Checked);

    /// A branch has no check: its target is known when it is decoded.
    fn branch_if(&mut self, flag: Flag<Self>, target: Address);

    /// Made only by a privileged instruction.
    fn change_system(&mut self, change: SystemChange<Self::Value>);
}

/// What the time of an instruction may depend on, besides the instruction itself.
#[derive(Clone, Copy)]
pub enum Fact<V: Value> {
    /// Whether its condition holds.
    Condition(V::Flag),
    /// Its first operand: a count, a bit number, a multiplier, a divisor or a bound.
    Source(V),
    /// Its second operand, before any change.
    Destination(V),
}

/// Each [`Fact`] that a meaning has noted.
#[derive(Clone, Copy)]
pub struct Facts<V: Value = u32> {
    pub condition: V::Flag,
    pub source: V,
    pub destination: V,
}

impl<V: Value> Default for Facts<V> {
    #[inline(always)]
    fn default() -> Self {
        Self { condition: false.into(), source: 0.into(), destination: 0.into() }
    }
}

impl<V: Value> Facts<V> {
    #[inline(always)]
    pub fn note(&mut self, fact: Fact<V>) {
        match fact {
            Fact::Condition(holds) => self.condition = holds,
            Fact::Source(value) => self.source = value,
            Fact::Destination(value) => self.destination = value,
        }
    }
}

/// The evenly spaced items in memory that a `MOVEM` or a `MOVEP` transfers.
#[derive(Clone, Copy)]
pub struct Series<V> {
    /// The lowest address.
    pub start: V,
    pub space: Space,
    pub transfer: Transfer,
    pub size: Size,
    /// The bytes from one item to the next.
    pub stride: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Read,
    Write,
}

/// What only the supervisor may do.
#[derive(Clone, Copy)]
pub enum SystemChange<V> {
    /// Sets the whole status register. A change of mode swaps the stack pointers.
    Status(V),
    UserStackPointer(V),
    /// Waits for an interrupt.
    Stop,
    ResetDevices,
}
