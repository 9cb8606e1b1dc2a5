//! The instruction set, as values.

use super::{AddressRegister, DataRegister, Operand, Register, RegisterList, Size, SmallNumber};
use crate::Address;

/// One 68000 instruction. Operands stand in the assembler's order: source, then destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// `MOVE <ea>,<ea>`
    Move(Size, Operand, Operand),
    /// `MOVEA <ea>,An`
    MoveAddress(Size, Operand, AddressRegister),
    /// `MOVEQ #data,Dn`
    MoveQuick(i8, DataRegister),
    /// `MOVEM <list>,<ea>`
    StoreMultiple(Size, RegisterList, Operand),
    /// `MOVEM <ea>,<list>`
    LoadMultiple(Size, Operand, RegisterList),
    /// `MOVEP Dn,d16(An)`
    StorePeripheral(Size, DataRegister, AddressRegister, i16),
    /// `MOVEP d16(An),Dn`
    LoadPeripheral(Size, AddressRegister, i16, DataRegister),
    /// `LEA <ea>,An`
    LoadAddress(Operand, AddressRegister),
    /// `PEA <ea>`
    PushAddress(Operand),
    /// `EXG Rx,Ry`
    Exchange(Register, Register),
    /// `LINK An,#displacement`
    Link(AddressRegister, i16),
    /// `UNLK An`
    Unlink(AddressRegister),

    /// `ADD`, `SUB`, `CMP`, `AND` or `OR <ea>,Dn`
    ToRegister(BinaryOp, Size, Operand, DataRegister),
    /// `ADD`, `SUB`, `AND`, `OR` or `EOR Dn,<ea>`
    FromRegister(BinaryOp, Size, DataRegister, Operand),
    /// `ADDA`, `SUBA` or `CMPA <ea>,An`
    ToAddress(BinaryOp, Size, Operand, AddressRegister),
    /// `ADDI`, `SUBI`, `CMPI`, `ANDI`, `ORI` or `EORI #data,<ea>`
    Immediate(BinaryOp, Size, u32, Operand),
    /// `ADDQ` or `SUBQ #data,<ea>`
    Quick(BinaryOp, Size, u8, Operand),
    /// `ADDX`, `SUBX`, `ABCD` or `SBCD Dy,Dx`
    ExtendedRegisters(ExtendedOp, Size, DataRegister, DataRegister),
    /// `ADDX`, `SUBX`, `ABCD` or `SBCD -(Ay),-(Ax)`
    ExtendedMemory(ExtendedOp, Size, AddressRegister, AddressRegister),
    /// `CMPM (Ay)+,(Ax)+`
    CompareMemory(Size, AddressRegister, AddressRegister),
    /// `CLR`, `NEG`, `NEGX`, `NBCD` or `NOT <ea>`
    Unary(UnaryOp, Size, Operand),
    /// `TST <ea>`
    Test(Size, Operand),
    /// `EXT Dn`, to the size given
    SignExtend(Size, DataRegister),
    /// `MULU` or `MULS <ea>,Dn`
    Multiply(Signedness, Operand, DataRegister),
    /// `DIVU` or `DIVS <ea>,Dn`
    Divide(Signedness, Operand, DataRegister),

    /// A shift or rotation of a data register.
    Shift(ShiftOp, Direction, Size, SmallNumber, DataRegister),
    /// A shift or rotation of a word in memory, by one bit.
    ShiftMemory(ShiftOp, Direction, Operand),
    /// `SWAP Dn`
    Swap(DataRegister),
    /// `BTST`, `BCHG`, `BCLR` or `BSET <bit>,<ea>`
    Bit(BitOp, SmallNumber, Operand),
    /// `Scc <ea>`
    Set(Condition, Operand),
    /// `TAS <ea>`
    TestAndSet(Operand),

    /// `Bcc` or `BRA`, with the size of its displacement and its target.
    Branch(Condition, Size, Address),
    /// `BSR`, with the size of its displacement and its target.
    BranchToSubroutine(Size, Address),
    /// `DBcc Dn,<target>`
    DecrementAndBranch(Condition, DataRegister, Address),
    /// `JMP <ea>`
    Jump(Operand),
    /// `JSR <ea>`
    JumpToSubroutine(Operand),
    /// `RTS`
    Return,
    /// `RTR`
    ReturnAndRestore,
    /// `NOP`
    Nop,

    /// `MOVE SR,<ea>`
    MoveFromStatus(Operand),
    /// `MOVE <ea>,CCR` for a byte, and `MOVE <ea>,SR` for a word
    MoveToStatus(Size, Operand),
    /// `ANDI`, `ORI` or `EORI #data`, to `CCR` for a byte and to `SR` for a word
    ImmediateToStatus(BinaryOp, Size, u16),
    /// `MOVE USP,An`
    MoveFromUserStack(AddressRegister),
    /// `MOVE An,USP`
    MoveToUserStack(AddressRegister),
    /// `RTE`
    ReturnFromException,
    /// `RESET`
    Reset,
    /// `STOP #data`
    Stop(u16),
    /// `CHK <ea>,Dn`
    Check(Operand, DataRegister),
    /// `TRAP #number`
    Trap(u8),
    /// `TRAPV`
    TrapOnOverflow,
    /// A word of the form `$Axxx`.
    LineA(u16),
    /// A word of the form `$Fxxx`.
    LineF(u16),
    /// `ILLEGAL`, or any other word that starts no instruction.
    Illegal(u16),
}

impl Instruction {
    /// Where a branch, jump or call leads, if that depends on no register.
    pub fn target(self) -> Option<Address> {
        match self {
            Self::Branch(.., target)
            | Self::BranchToSubroutine(_, target)
            | Self::DecrementAndBranch(.., target) => Some(target),
            Self::Jump(operand) | Self::JumpToSubroutine(operand) => operand.fixed_address(),
            _ => None,
        }
    }

    /// Whether this is `JSR` or `BSR`.
    pub fn is_call(self) -> bool {
        matches!(self, Self::BranchToSubroutine(..) | Self::JumpToSubroutine(_))
    }
}

/// An operation on two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// `ADD`
    Add,
    /// `SUB`
    Subtract,
    /// `CMP`
    Compare,
    /// `AND`
    And,
    /// `OR`
    Or,
    /// `EOR`
    ExclusiveOr,
}

/// An operation on two operands and the extend flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtendedOp {
    /// `ADDX`
    Add,
    /// `SUBX`
    Subtract,
    /// `ABCD`
    AddDecimal,
    /// `SBCD`
    SubtractDecimal,
}

/// An operation that rewrites its one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `CLR`
    Clear,
    /// `NEG`
    Negate,
    /// `NEGX`
    NegateExtended,
    /// `NBCD`
    NegateDecimal,
    /// `NOT`
    Not,
}

/// An operation on one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitOp {
    /// `BTST`
    Test,
    /// `BCHG`
    Change,
    /// `BCLR`
    Clear,
    /// `BSET`
    Set,
}

/// A kind of shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShiftOp {
    /// `ASL` and `ASR`
    Arithmetic,
    /// `LSL` and `LSR`
    Logical,
    /// `ROXL` and `ROXR`
    RotateExtended,
    /// `ROL` and `ROR`
    Rotate,
}

/// The way that a shift goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards bit 0.
    Right,
    /// Towards the sign.
    Left,
}

/// How a multiplication or division reads its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signedness {
    /// As natural numbers.
    Unsigned,
    /// In two's complement.
    Signed,
}

/// A test of the condition codes, in the order of its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// `T`
    True,
    /// `F`
    False,
    /// `HI`
    Higher,
    /// `LS`
    LowerOrSame,
    /// `CC`
    CarryClear,
    /// `CS`
    CarrySet,
    /// `NE`
    NotEqual,
    /// `EQ`
    Equal,
    /// `VC`
    OverflowClear,
    /// `VS`
    OverflowSet,
    /// `PL`
    Plus,
    /// `MI`
    Minus,
    /// `GE`
    GreaterOrEqual,
    /// `LT`
    Less,
    /// `GT`
    Greater,
    /// `LE`
    LessOrEqual,
}

impl Condition {
    pub(super) const ALL: [Self; 16] = [
        Self::True,
        Self::False,
        Self::Higher,
        Self::LowerOrSame,
        Self::CarryClear,
        Self::CarrySet,
        Self::NotEqual,
        Self::Equal,
        Self::OverflowClear,
        Self::OverflowSet,
        Self::Plus,
        Self::Minus,
        Self::GreaterOrEqual,
        Self::Less,
        Self::Greater,
        Self::LessOrEqual,
    ];
}
