//! The cache of decoded code.
//!
//! A block is a straight run of instructions, up to one that never falls through. Control may
//! enter at any of them and leave at any branch, so no instruction is decoded twice.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::op::{CAPACITY, Op, OpId, Ops};
use super::specialize::Selection;
use super::{later, select, watched};
use crate::board::STEP;
use crate::cpu::{Condition, Decoded, Instruction, InstructionSet};
use crate::machine::counts::{Counts, Stalls};
use crate::word_map::WordMap;
use crate::{Address, CpuModel, Cycles, Hardware, Memory};

const LONGEST_BLOCK: usize = 64;
const LONGEST_INSTRUCTION: u32 = 2 * Decoded::MAX_WORDS as u32;
/// A 68000 fetches this far past an instruction, so a write there is a write to code.
const PREFETCH_BYTES: u32 = 4;
const MOST_BYTES: u32 = LONGEST_BLOCK as u32 * LONGEST_INSTRUCTION + PREFETCH_BYTES;

/// A word that has been patched this often is not worth decoding again.
const MOST_PATCHES: u8 = 4;
/// A longer write than this brings new code, and is no patch.
const LONGEST_PATCH: usize = 4;

struct Block {
    /// The end of the bytes that it depends on.
    end: u32,
    /// Its instructions' ops.
    ops: Range<usize>,
}

pub(super) struct Blocks {
    /// What each op in use does, which is what the compiler starts from. The first op is
    /// nobody's, and one more follows each block.
    instructions: Vec<Instruction>,
    /// What each has cost, besides its cycles. The 68000 has no use for these, so they lie apart.
    stalls: Vec<Stalls>,
    /// Whether each must be left out of generated code, whatever its instruction.
    is_barred: Vec<bool>,
    set: InstructionSet,
    /// The op of the instruction at each address, or 0.
    entries: WordMap<u16>,
    /// By their first addresses.
    blocks: BTreeMap<u32, Block>,
    /// How often the word at an address has been patched.
    patches: BTreeMap<u32, u8>,
    /// Whether new ops note their accesses.
    pub is_watched: bool,
}

impl Blocks {
    pub fn new(hardware: &Hardware) -> Self {
        Self {
            instructions: vec![Instruction::Nop],
            stalls: vec![Stalls::default()],
            is_barred: vec![true],
            set: InstructionSet::of(hardware),
            entries: WordMap::new(Address::new(hardware.ram().bytes())),
            blocks: BTreeMap::new(),
            patches: BTreeMap::new(),
            is_watched: false,
        }
    }

    #[inline(always)]
    pub fn find(&self, address: Address) -> Option<OpId> {
        Some(self.entries[address]).filter(|&number| number != 0).map(OpId::new)
    }

    #[inline(always)]
    pub fn instruction(&self, id: OpId) -> &Instruction {
        &self.instructions[id.index()]
    }

    #[inline(always)]
    pub fn stalls(&mut self, id: OpId) -> &mut Stalls {
        &mut self.stalls[id.index()]
    }

    /// Every op in use, and those of blocks that have been dropped.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = OpId> + use<> {
        (1..self.instructions.len()).map(|index| OpId::new(index as u16))
    }

    pub fn is_barred(&self, id: OpId) -> bool {
        self.is_barred[id.index()]
    }

    pub fn bar(&mut self, id: OpId) {
        self.is_barred[id.index()] = true;
    }

    /// The bytes that an op's block depends on.
    pub fn extent(&self, ops: &Ops, id: OpId) -> Range<u32> {
        let mut earlier = self.blocks.range(..=ops[id.index()].address.get()).rev();
        let own = earlier.find(|(_, block)| block.ops.contains(&id.index()));
        own.map(|(&start, block)| start..block.end).expect("the op is in use")
    }

    pub fn has_room(&self) -> bool {
        self.instructions.len() + LONGEST_BLOCK < CAPACITY
    }

    /// Decodes a block from `start`, an even address in RAM that has no op. There must be room.
    pub fn decode(
        &mut self,
        ops: &mut Ops,
        memory: &mut Memory,
        breakpoints: &BTreeSet<Address>,
        start: Address,
    ) -> OpId {
        let first = self.instructions.len();
        let (mut address, mut end) = (start, start.get());
        loop {
            let decoded = self.set.decode(address, |at| memory.word(at));
            let is_last = never_falls_through(decoded.instruction);
            let reach = address.get() + decoded.length + if is_last { 0 } else { PREFETCH_BYTES };
            let is_stable = reach + PREFETCH_BYTES <= memory.ram().len() as u32
                && self.patches.range(address.get()..reach).all(|(_, &count)| count < MOST_PATCHES);
            self.entries[address] = self.instructions.len() as u16;
            if !is_stable {
                self.push(ops, Op::new(address, Selection::REFUSED), None);
                break;
            }
            match self.select(decoded.instruction, memory) {
                Some(own) if !breakpoints.contains(&address) => {
                    self.push(ops, Op::new(address, own), Some(decoded.instruction));
                }
                _ => self.push(ops, Op::new(address, Selection::REFUSED), None),
            }
            (address, end) = (address + decoded.length, reach);
            let is_full = self.instructions.len() - first == LONGEST_BLOCK;
            if is_last || is_full || self.find(address).is_some() {
                break;
            }
        }
        memory.code.mark(start.get()..end);
        self.blocks.insert(start.get(), Block { end, ops: first..self.instructions.len() });
        self.push(ops, Op::new(address, Selection::END_OF_BLOCK), None);
        OpId::new(first as u16)
    }

    /// None for an instruction that is always refused.
    fn select(&self, instruction: Instruction, memory: &Memory) -> Option<Selection> {
        let is_68000 = self.set.cpu == CpuModel::Mc68000;
        let is_refused = match is_68000 {
            true => branches_out_of_ram(instruction, memory),
            false => later::is_refused(instruction),
        };
        if is_refused {
            return None;
        }
        let own = if is_68000 { select::select(instruction) } else { later::select(instruction) };
        let handler = if self.is_watched { watched::handler(is_68000) } else { own.handler };
        Some(Selection { handler, ..own })
    }

    fn push(&mut self, ops: &mut Ops, op: Op, instruction: Option<Instruction>) {
        ops[self.instructions.len()] = op;
        self.instructions.push(instruction.unwrap_or(Instruction::Nop));
        self.is_barred.push(instruction.is_none() || self.is_watched);
        self.stalls.push(Stalls::default());
    }

    /// Drops the blocks that depend on `bytes`, which have been written.
    pub fn invalidate(&mut self, ops: &mut Ops, bytes: Range<u32>, counts: &mut Option<Counts>) {
        self.collect_counts(ops, bytes.clone(), counts);
        let stale: Vec<u32> =
            overlapping(&self.blocks, bytes.clone()).map(|(&start, _)| start).collect();
        if bytes.len() > LONGEST_PATCH {
            self.patches.retain(|address, _| !bytes.contains(address));
        } else if !stale.is_empty() {
            for word in bytes.step_by(2) {
                let count = self.patches.entry(word).or_default();
                *count = count.saturating_add(1);
            }
        }
        for block in stale.iter().filter_map(|start| self.blocks.remove(start)) {
            for op in &ops[block.ops] {
                self.entries[op.address] = 0;
            }
        }
    }

    /// Moves what the ops have counted into `counts`, for `bytes` and maybe more.
    pub fn collect_counts(
        &mut self,
        ops: &mut Ops,
        bytes: Range<u32>,
        counts: &mut Option<Counts>,
    ) {
        let indices = overlapping(&self.blocks, bytes).flat_map(|(_, block)| block.ops.clone());
        for index in indices {
            collect(&mut ops[index], &mut self.stalls[index], self.set, counts);
        }
    }

    /// Likewise, for one op.
    pub fn collect_counts_of(&mut self, ops: &mut Ops, id: OpId, counts: &mut Option<Counts>) {
        collect(&mut ops[id.index()], &mut self.stalls[id.index()], self.set, counts);
    }
}

fn collect(op: &mut Op, stalls: &mut Stalls, set: InstructionSet, counts: &mut Option<Counts>) {
    let step = Cycles(if set.cpu == CpuModel::Mc68000 { STEP } else { 1 });
    let ((executions, steps), branches) = (op.take_cost(), op.take_branches());
    if let Some(counts) = counts.as_mut().filter(|_| executions > 0) {
        let spent = counts.at(op.address);
        spent.add(executions, step * steps);
        spent.branches += branches;
        spent.stalls += std::mem::take(stalls);
    }
}

fn overlapping(
    blocks: &BTreeMap<u32, Block>,
    bytes: Range<u32>,
) -> impl Iterator<Item = (&u32, &Block)> {
    let nearby = bytes.start.saturating_sub(MOST_BYTES)..bytes.end.max(bytes.start);
    blocks.range(nearby).filter(move |(_, block)| block.end > bytes.start)
}

/// A branch's target is checked here, once, and not each time that it is taken.
fn branches_out_of_ram(instruction: Instruction, memory: &Memory) -> bool {
    match instruction {
        Instruction::Branch(.., target) | Instruction::DecrementAndBranch(.., target) => {
            target.is_odd() || target.get() > memory.ram().len() as u32 - PREFETCH_BYTES
        }
        _ => false,
    }
}

/// What follows one of these may be data: even a call may have its arguments there.
pub(super) fn never_falls_through(instruction: Instruction) -> bool {
    use Instruction::*;
    matches!(
        instruction,
        Branch(Condition::True, ..)
            | BranchToSubroutine(..)
            | Jump(_)
            | JumpToSubroutine(_)
            | Return
            | ReturnAndRestore
            | ReturnAndDeallocate(_)
            | ReturnFromException
            | Stop(_)
            | Trap(_)
            | LineA(_)
            | LineF(_)
            | Illegal(_)
    )
}
