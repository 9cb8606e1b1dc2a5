//! Which words of RAM the fast path has decoded, and which of those have been written since.

use std::ops::{Index, IndexMut, Range};

use crate::cpu::Size;
use crate::{Address, ROM};

const WORDS: usize = ROM.start.get() as usize / 2;

/// A number for each word of the largest RAM, zero at first. The host gives it memory only where
/// it is written.
pub(crate) struct WordMap<T>(Box<[T; WORDS + 1]>);

impl<T: Copy + Default> WordMap<T> {
    pub fn new() -> Self {
        let words = vec![T::default(); WORDS + 1].into_boxed_slice();
        Self(words.try_into().unwrap_or_else(|_| unreachable!("the length is the array's")))
    }
}

#[inline(always)]
fn word_number(address: Address) -> usize {
    address.get() as usize / 2 % WORDS
}

impl<T> Index<Address> for WordMap<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, address: Address) -> &T {
        &self.0[word_number(address)]
    }
}

impl<T> IndexMut<Address> for WordMap<T> {
    #[inline(always)]
    fn index_mut(&mut self, address: Address) -> &mut T {
        &mut self.0[word_number(address)]
    }
}

/// A mark may outlive its code. That costs the next write there a detour, and no more.
pub(crate) struct CodeMap {
    marks: WordMap<u8>,
    /// The writes that have met a mark.
    pub overwritten: Vec<Range<u32>>,
}

impl CodeMap {
    pub fn new() -> Self {
        Self { marks: WordMap::new(), overwritten: Vec::new() }
    }

    /// Marks `bytes`, which must lie in RAM.
    pub fn mark(&mut self, bytes: Range<u32>) {
        self.marks.0[bytes.start as usize / 2..bytes.end.div_ceil(2) as usize].fill(1);
    }

    /// Whether an operand, aligned as the 68000 needs it, meets a mark.
    #[inline(always)]
    pub fn covers(&self, address: Address, size: Size) -> bool {
        let marks = &self.marks.0[word_number(address)..];
        if size == Size::Long {
            u16::from_ne_bytes([marks[0], marks[1]]) != 0
        } else {
            marks[0] != 0
        }
    }

    #[inline(always)]
    pub(super) fn note_write(&mut self, bytes: Range<usize>) {
        let marks = &self.marks.0[bytes.start / 2..bytes.end.div_ceil(2)];
        // With no early exit, the compiler takes many marks at a time.
        if marks.iter().fold(0, |any, mark| any | mark) != 0 && !bytes.is_empty() {
            self.unmark(bytes.start / 2..bytes.end.div_ceil(2));
        }
    }

    #[cold]
    fn unmark(&mut self, words: Range<usize>) {
        self.overwritten.push(2 * words.start as u32..2 * words.end as u32);
        self.marks.0[words].fill(0);
    }
}
