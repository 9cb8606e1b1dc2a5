//! The checks on a stretch's operands. Those at fixed distances from one register share theirs.

use host_code::{Block, Place, Width, Window, Word};

use crate::cpu::Size;
use crate::cpu::meaning::Value;
use crate::machine::Core;
use crate::machine::fast::generated::state::{CODE_MARKS, RAM, VIDEO};

/// Operands that lie further apart than this may well be in different memories.
const WIDEST_WINDOW: u32 = 1 << 15;

/// An address that has passed its check.
#[derive(Clone, Copy)]
pub(in crate::machine::fast::generated) struct Location<'a> {
    window: Window<'a>,
    /// The window's, on the bus.
    origin: Word<'a>,
    offset: i32,
    may_be_video: bool,
}

impl<'a> Location<'a> {
    /// On the bus.
    pub fn address(self) -> Word<'a> {
        self.origin.plus(self.offset as u32)
    }

    pub fn after(self, bytes: u32) -> Self {
        Self { offset: self.offset + bytes as i32, ..self }
    }

    pub fn place(self, size: Size) -> Place<'a> {
        let width = match size {
            Size::Byte => Width::Byte,
            Size::Word => Width::BigEndianHalf,
            Size::Long => Width::BigEndianWhole,
        };
        self.window.at(self.offset, width)
    }
}

pub(super) struct Windows<'a> {
    block: &'a Block,
    core: &'a Core,
    /// Each with the address that opened it, as a register holds it.
    of_operands: Vec<(Word<'a>, Location<'a>)>,
    /// Each with the number of the word at its origin.
    of_marks: Vec<(Word<'a>, Window<'a>)>,
    /// The lowest bits that are known to be clear.
    even: Vec<Word<'a>>,
}

impl<'a> Windows<'a> {
    pub fn new(block: &'a Block, core: &'a Core) -> Self {
        Self { block, core, of_operands: Vec::new(), of_marks: Vec::new(), even: Vec::new() }
    }

    pub fn on_bus(&self, address: Word<'a>) -> Word<'a> {
        address.masked(self.core.cpu.address(u32::MAX).get())
    }

    pub fn require_even(&mut self, address: Word<'a>) {
        let lowest_bit = address.masked(1);
        if !self.even.contains(&lowest_bit) {
            self.even.push(lowest_bit);
            self.block.require(lowest_bit.is_zero());
        }
    }

    /// The address must lie in RAM, or may lie in the frame buffer too.
    pub fn locate(&mut self, address: Word<'a>, is_in_ram: bool) -> Location<'a> {
        let (base, offset) = address.base_and_offset();
        let known = self.of_operands.iter().find_map(|&(first, location)| {
            let (first_base, first_offset) = first.base_and_offset();
            let offset = offset.wrapping_sub(first_offset) as i32;
            let is_near = first_base == base && offset.unsigned_abs() < WIDEST_WINDOW;
            is_near.then_some(Location { offset, ..location })
        });
        known.unwrap_or_else(|| {
            let (origin, memory) = (self.on_bus(address), &self.core.board.memory);
            let may_be_video = !is_in_ram && !memory.video().is_empty();
            let video = (VIDEO, memory.video_start().get());
            let window = match may_be_video {
                true => self.block.window_in_either(RAM, video, origin),
                false => self.block.window(RAM, origin),
            };
            let location = Location { window, origin, offset: 0, may_be_video };
            self.of_operands.push((address, location));
            location
        })
    }

    /// No word that so many `bytes` touch may be marked as code.
    pub fn require_data(&mut self, at: Location<'a>, bytes: u32, is_even: bool) {
        let (first_word, offset) = if at.may_be_video {
            // The frame buffer has no marks, so those of the first vectors stand in.
            let is_in_ram = at.origin.is_below((self.core.board.memory.ram().len() as u32).into());
            (is_in_ram.select(at.address().shifted_right(1_u32), 0.into()), 0)
        } else {
            (at.origin.plus(at.offset as u32 % 2).shifted_right(1_u32), at.offset >> 1)
        };
        let known = self.of_marks.iter().find(|(origin, _)| *origin == first_word);
        let window = known.map(|&(_, window)| window).unwrap_or_else(|| {
            let window = self.block.window(CODE_MARKS, first_word);
            self.of_marks.push((first_word, window));
            window
        });
        let words = bytes / 2 + u32::from(!is_even);
        let width = match words {
            1 => Width::Byte,
            2 => Width::Half,
            _ => Width::Whole,
        };
        let marks = (0..words as i32).step_by(4).map(|word| window.at(offset + word, width).load());
        self.block.require(marks.fold(Word::from(0), |any, marks| any | marks).is_zero());
    }
}
