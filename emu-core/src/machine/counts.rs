//! Executions and cycles by instruction address.

use std::ops::Range;

use crate::{Address, Cycles, InstructionCount};

const PAGE_BYTES: u32 = 512;

/// Executions and cycles for each word.
type Page = [(u64, Cycles); PAGE_BYTES as usize / 2];

/// Only pages that hold running code exist.
pub(super) struct Counts(Vec<Option<Box<Page>>>);

impl Counts {
    pub(super) fn new() -> Self {
        Self(vec![None; (Address::SPACE / PAGE_BYTES) as usize])
    }

    #[inline]
    pub(super) fn add(&mut self, address: Address, cycles: Cycles) {
        let page = self.0[(address.get() / PAGE_BYTES) as usize]
            .get_or_insert_with(|| Box::new([Default::default(); _]));
        let entry = &mut page[(address.get() % PAGE_BYTES / 2) as usize];
        *entry = (entry.0 + 1, entry.1 + cycles);
    }

    /// Takes the counts of every page that `range` touches.
    pub(super) fn drain(&mut self, range: &Range<Address>) -> Vec<InstructionCount> {
        let mut counts = Vec::new();
        for number in range.start.get() / PAGE_BYTES..range.end.get().div_ceil(PAGE_BYTES) {
            let Some(page) = self.0[number as usize].take() else { continue };
            let addresses = (number * PAGE_BYTES..).step_by(2).map(Address::new);
            counts.extend(addresses.zip(*page).filter(|(_, entry)| entry.0 > 0).map(
                |(address, (executions, cycles))| InstructionCount { address, executions, cycles },
            ));
        }
        counts
    }
}
