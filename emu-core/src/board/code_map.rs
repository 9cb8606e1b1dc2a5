//! Which words of RAM the fast path has decoded, and which of those have been written since.

use std::ops::Range;

use crate::Address;
use crate::cpu::Size;

/// A mark may outlive its code. That costs the next write there a detour, and no more.
pub(crate) struct CodeMap {
    /// One for each word of RAM, and a spare.
    marks: Box<[u8]>,
    /// The writes that have met a mark.
    pub overwritten: Vec<Range<u32>>,
}

impl CodeMap {
    pub fn new(ram_bytes: u32) -> Self {
        Self { marks: vec![0; ram_bytes as usize / 2 + 1].into(), overwritten: Vec::new() }
    }

    /// A byte for each word of RAM, which is 0 unless it is marked.
    #[inline(always)]
    pub(super) fn marks_mut(&mut self) -> &mut [u8] {
        &mut self.marks
    }

    /// Marks `bytes`, which must lie in RAM.
    pub fn mark(&mut self, bytes: Range<u32>) {
        self.marks[bytes.start as usize / 2..bytes.end.div_ceil(2) as usize].fill(1);
    }

    /// Whether an operand, aligned as the 68000 needs it, meets a mark or starts outside RAM.
    #[inline(always)]
    pub fn covers(&self, address: Address, size: Size) -> bool {
        let word = address.get() as usize / 2;
        match self.marks.get(word..word + 2) {
            Some(&[first, second]) if size == Size::Long => {
                u16::from_ne_bytes([first, second]) != 0
            }
            Some(&[first, _]) => first != 0,
            _ => true,
        }
    }

    /// False only if no operand at `address`, however it is aligned, can meet a mark.
    #[inline(always)]
    pub(super) fn is_near(&self, address: Address) -> bool {
        let word = address.get() as usize / 2;
        self.marks.get(word..word + 4) != Some(&[0; 4])
    }

    #[inline(always)]
    pub(super) fn note_write(&mut self, bytes: Range<usize>) {
        let marks = &self.marks[bytes.start / 2..bytes.end.div_ceil(2)];
        // With no early exit, the compiler takes many marks at a time.
        if marks.iter().fold(0, |any, mark| any | mark) != 0 && !bytes.is_empty() {
            self.unmark(bytes.start / 2..bytes.end.div_ceil(2));
        }
    }

    #[cold]
    fn unmark(&mut self, words: Range<usize>) {
        self.overwritten.push(2 * words.start as u32..2 * words.end as u32);
        self.marks[words].fill(0);
    }
}
