//! A number for each word of memory.

use std::ops::{Index, IndexMut};

use crate::Address;

/// More words than the ROM's routines take up.
const SHARED_WORDS: usize = 1 << 16;

/// Zero at first. The host gives it memory only where it is written.
pub(crate) struct WordMap<T> {
    words: Box<[T]>,
    /// The addresses past the end go round and round these.
    beyond: Box<[T; SHARED_WORDS]>,
}

impl<T: Copy + Default> WordMap<T> {
    /// For the addresses below `end`.
    pub fn new(end: Address) -> Self {
        let zeroes = |count| vec![T::default(); count];
        let beyond = zeroes(SHARED_WORDS)
            .try_into()
            .unwrap_or_else(|_| unreachable!("the length is the array's"));
        Self { words: zeroes(end.get() as usize / 2).into(), beyond }
    }

    /// None past the end.
    #[inline(always)]
    pub fn get(&self, address: Address) -> Option<T> {
        self.words.get(address.get() as usize / 2).copied()
    }

    /// Those of the addresses below the end.
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [T] {
        &mut self.words
    }
}

impl<T> Index<Address> for WordMap<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, address: Address) -> &T {
        let word = address.get() as usize / 2;
        self.words.get(word).unwrap_or_else(|| &self.beyond[word % SHARED_WORDS])
    }
}

impl<T> IndexMut<Address> for WordMap<T> {
    #[inline(always)]
    fn index_mut(&mut self, address: Address) -> &mut T {
        let word = address.get() as usize / 2;
        self.words.get_mut(word).unwrap_or_else(|| &mut self.beyond[word % SHARED_WORDS])
    }
}
