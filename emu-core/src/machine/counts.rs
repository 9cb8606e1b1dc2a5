//! What each instruction has cost, by its address.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{AddAssign, Range, Sub};

use crate::{Address, Counters, Cycles, InstructionCount};

const PAGE_BYTES: u32 = 512;
/// More code than any real program runs. A wild jump may run through all of RAM.
const MOST_PAGES: usize = 4096;

/// The counters that only a 68020 or later moves: cache misses, unaligned accesses and video waits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Stalls([u64; 3]);

impl Stalls {
    #[inline(always)]
    pub fn of(counters: &Counters) -> Self {
        Self([counters.cache_misses, counters.unaligned_accesses, counters.video_waits])
    }

    /// Since each only grows, this changes whenever any does.
    #[inline(always)]
    pub fn sum(self) -> u64 {
        self.0.into_iter().fold(0, u64::wrapping_add)
    }
}

impl AddAssign for Stalls {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|kind| self.0[kind] + other.0[kind]);
    }
}

impl Sub for Stalls {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind] - other.0[kind]))
    }
}

/// What one instruction has cost.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    executions: u64,
    cycles: Cycles,
    pub branches: u64,
    pub stalls: Stalls,
}

impl Spent {
    #[inline]
    pub fn add(&mut self, executions: u64, cycles: Cycles) {
        self.executions += executions;
        self.cycles += cycles;
    }

    /// Adds the time of a part of the instruction, which has run so many `times`.
    pub fn add_part(&mut self, part: &Counters, times: u64) {
        self.add(part.instructions * times, part.cycles * times);
        self.stalls += Stalls::of(&(*part * times));
    }

    /// Adds what has come since `earlier`, so many more `times`.
    pub fn repeat(&mut self, earlier: Self, times: u64) {
        self.add(
            (self.executions - earlier.executions) * times,
            (self.cycles - earlier.cycles) * times,
        );
        self.branches += (self.branches - earlier.branches) * times;
        self.stalls += Stalls((self.stalls - earlier.stalls).0.map(|count| count * times));
    }

    fn at(&self, address: Address) -> InstructionCount {
        let Self {
            executions,
            cycles,
            branches,
            stalls: Stalls([cache_misses, unaligned_accesses, video_waits]),
        } = *self;
        InstructionCount {
            address,
            executions,
            branches,
            cycles,
            cache_misses,
            unaligned_accesses,
            video_waits,
        }
    }
}

/// One for each word.
type Page = [Spent; PAGE_BYTES as usize / 2];

/// Only pages that hold running code exist.
pub(super) struct Counts {
    in_ram: Vec<Option<Box<Page>>>,
    /// By their numbers.
    elsewhere: BTreeMap<usize, Option<Box<Page>>>,
    /// The start of each that exists.
    starts: BTreeSet<u32>,
}

impl Counts {
    pub fn new(ram_bytes: u32) -> Self {
        let in_ram = vec![None; (ram_bytes / PAGE_BYTES) as usize];
        Self { in_ram, elsewhere: BTreeMap::new(), starts: BTreeSet::new() }
    }

    #[inline]
    pub fn at(&mut self, address: Address) -> &mut Spent {
        let number = (address.get() / PAGE_BYTES) as usize;
        let place = self
            .in_ram
            .get_mut(number)
            .unwrap_or_else(|| self.elsewhere.entry(number).or_default());
        let page = place.get_or_insert_with(|| new_page(&mut self.starts, address));
        &mut page[(address.get() % PAGE_BYTES / 2) as usize]
    }

    /// Whether they should go to the plugins, to keep memory bounded.
    pub fn is_full(&self) -> bool {
        self.starts.len() > MOST_PAGES
    }

    /// The bytes of the pages that `bytes` touches.
    pub fn pages(bytes: Range<u32>) -> Range<u32> {
        let end = bytes.end.checked_next_multiple_of(PAGE_BYTES).unwrap_or(u32::MAX);
        bytes.start / PAGE_BYTES * PAGE_BYTES..end
    }

    /// Takes the counts of these [`pages`](Self::pages).
    pub fn drain(&mut self, pages: Range<u32>) -> Vec<InstructionCount> {
        let mut counts = Vec::new();
        while let Some(&start) =
            self.starts.range(pages.start..).next().filter(|&&at| at < pages.end)
        {
            self.starts.remove(&start);
            let number = (start / PAGE_BYTES) as usize;
            let page = match self.in_ram.get_mut(number) {
                Some(place) => place.take(),
                None => self.elsewhere.remove(&number).flatten(),
            };
            let Some(page) = page else { continue };
            let executed = (0..).zip(page.iter()).filter(|(_, spent)| spent.executions > 0);
            counts.extend(executed.map(|(word, spent)| spent.at(Address::new(start + 2 * word))));
        }
        counts
    }
}

#[cold]
fn new_page(starts: &mut BTreeSet<u32>, address: Address) -> Box<Page> {
    starts.insert(address.get() / PAGE_BYTES * PAGE_BYTES);
    vec![Spent::default(); PAGE_BYTES as usize / 2]
        .try_into()
        .unwrap_or_else(|_| unreachable!("the length is the array's"))
}
