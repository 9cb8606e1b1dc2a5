//! The memories that generated code is lent, and what lies where in the one that is its own.

use std::ops::Range;

use host_code::{Block, Memory, Place, Width, Word};

use crate::cpu::meaning::Flags;
use crate::cpu::{Cpu, Register};
use crate::machine::fast::op::{CAPACITY, OpId};
use crate::machine::polling::LoopGaps;

pub(super) const STATE: Memory = Memory(0);
pub(super) const RAM: Memory = Memory(1);
pub(super) const CODE_MARKS: Memory = Memory(2);
pub(super) const VIDEO: Memory = Memory(3);
pub(super) const LOOP_GAPS: Memory = Memory(4);
pub(super) const MEMORIES: usize = 5;

/// A place in the state.
#[derive(Clone, Copy)]
pub(super) struct Slot(pub u32, pub Width);

pub(super) const SP: Slot = Slot::of_register(Register(15));
pub(super) const PC: Slot = Slot(64, Width::Whole);
/// N and Z are kept as words that are negative and zero, which most instructions have at hand.
pub(super) const NEGATIVE: Slot = Slot(68, Width::Whole);
pub(super) const ZERO: Slot = Slot(72, Width::Whole);
pub(super) const OVERFLOW: Slot = Slot(76, Width::Byte);
pub(super) const CARRY: Slot = Slot(77, Width::Byte);
pub(super) const EXTEND: Slot = Slot(78, Width::Byte);
/// Two words for the timekeeper.
pub(super) const TALLIES: [Slot; 2] = [Slot(80, Width::Whole), Slot(84, Width::Whole)];
const UNWANTED: u32 = 128;
/// The timekeeper's tables or its log. The host gives memory only to what is used.
pub(super) const TABLES: Range<u32> = UNWANTED + 2 * CAPACITY as u32..16 << 20;
/// With this, any 16-bit index from any table needs no check.
const SLACK: usize = 1 << 17;
const BYTES: usize = TABLES.end as usize + SLACK;

impl Slot {
    pub const fn of_register(Register(number): Register) -> Self {
        Self(4 * number as u32, Width::Whole)
    }

    /// All ones if no plugin wants to hear of the branch, and otherwise 0.
    pub fn of_unwanted(branch: OpId) -> Self {
        Self(UNWANTED + 2 * branch.index() as u32, Width::Half)
    }

    pub fn place(self, block: &Block) -> Place<'_> {
        self.indexed(block, 0.into())
    }

    /// The place so many `bytes` further on.
    pub fn indexed<'a>(self, block: &'a Block, bytes: Word<'a>) -> Place<'a> {
        block.window(STATE, bytes).at(self.0 as i32, self.1)
    }
}

/// The CPU's registers are copied here for as long as generated code runs.
pub(super) struct State(Box<[u8; BYTES]>);

impl State {
    pub fn new() -> Self {
        Self(vec![0; BYTES].try_into().expect("the length is the array's"))
    }

    /// In the order of their numbers.
    #[inline(always)]
    pub fn lend<'a>(
        &'a mut self,
        [ram, code_marks, video]: &'a mut [&mut [u8]; 3],
        loop_gaps: &'a mut LoopGaps,
    ) -> [&'a mut [u8]; MEMORIES] {
        [&mut self.0[..], ram, code_marks, video, loop_gaps.lend()]
    }

    #[inline(always)]
    pub fn get(&self, Slot(at, width): Slot) -> u32 {
        match width {
            Width::Byte => self.0[at as usize].into(),
            Width::Half => u16::from_ne_bytes(self.bytes(at)).into(),
            _ => u32::from_ne_bytes(self.bytes(at)),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, Slot(at, width): Slot, value: u32) {
        let bytes = &mut self.0[at as usize..][..width.bytes() as usize];
        match width {
            Width::Byte => bytes[0] = value as u8,
            Width::Half => bytes.copy_from_slice(&(value as u16).to_ne_bytes()),
            _ => bytes.copy_from_slice(&value.to_ne_bytes()),
        }
    }

    /// Clears a count, and gives what it was unless that is 0.
    pub fn take(&mut self, count: Slot) -> Option<u64> {
        let old = Some(self.get(count)).filter(|&old| old != 0)?;
        self.set(count, 0);
        Some(old.into())
    }

    pub fn set_unwanted(&mut self, branch: OpId, is_unwanted: bool) {
        self.set(Slot::of_unwanted(branch), if is_unwanted { u32::MAX } else { 0 });
    }

    /// The words in these `bytes`.
    #[inline(always)]
    pub fn words(&self, bytes: Range<u32>) -> &[[u8; 4]] {
        self.0[bytes.start as usize..bytes.end as usize].as_chunks().0
    }

    #[inline(always)]
    pub fn copy_from(&mut self, cpu: &Cpu) {
        self.0[..32].copy_from_slice(bytemuck::cast_slice(&cpu.registers.d));
        self.0[32..64].copy_from_slice(bytemuck::cast_slice(&cpu.registers.a));
        self.set(PC, cpu.pc_register());
        let Flags { n, z, v, c, x } = cpu.flags;
        self.set(NEGATIVE, u32::from(n) << 31);
        for (slot, flag) in [(ZERO, !z), (OVERFLOW, v), (CARRY, c), (EXTEND, x)] {
            self.set(slot, flag.into());
        }
    }

    #[inline(always)]
    pub fn copy_to(&self, cpu: &mut Cpu) {
        cpu.registers.d = bytemuck::cast(self.bytes::<32>(0));
        cpu.registers.a = bytemuck::cast(self.bytes::<32>(32));
        cpu.set_pc_register(self.get(PC));
        let is_set = |slot| self.get(slot) != 0;
        let (n, z) = (self.get(NEGATIVE) >> 31 != 0, !is_set(ZERO));
        cpu.flags = Flags { n, z, v: is_set(OVERFLOW), c: is_set(CARRY), x: is_set(EXTEND) };
    }

    #[inline(always)]
    fn bytes<const N: usize>(&self, at: u32) -> [u8; N] {
        self.0[at as usize..][..N].try_into().expect("the length is N")
    }
}
