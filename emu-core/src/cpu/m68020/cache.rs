//! A direct-mapped cache of 64 longs.
//!
//! It holds only the tags, which decide the time. Values always come from memory.

const ENTRIES: usize = 64;
const LONGS_IN_A_LINE: usize = 4;
const LINE_BYTES: u32 = 4 * LONGS_IN_A_LINE as u32;
/// No long's address.
const EMPTY: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cache {
    /// The address of the long in each entry.
    longs: [u32; ENTRIES],
    /// On a 68030, four entries share one tag. They are still filled one at a time.
    has_lines: bool,
    /// The number of the line that each four belong to, unless they are empty.
    lines: [u32; ENTRIES / LONGS_IN_A_LINE],
    /// Whether it is enabled and not frozen.
    pub is_filling: bool,
}

#[inline(always)]
fn entry(address: u32) -> usize {
    address as usize / 4 % ENTRIES
}

impl Cache {
    /// Disabled.
    pub fn new(has_lines: bool) -> Self {
        Self { longs: [EMPTY; ENTRIES], has_lines, lines: Default::default(), is_filling: false }
    }

    /// False unless `long` is a multiple of 4, as it must be below.
    #[inline(always)]
    pub fn holds(&self, long: u32) -> bool {
        self.longs[entry(long)] == long
    }

    #[inline(always)]
    pub fn fill(&mut self, long: u32) {
        if !self.is_filling {
            return;
        }
        let (four, line) = (entry(long) / LONGS_IN_A_LINE, long / LINE_BYTES);
        if self.has_lines && std::mem::replace(&mut self.lines[four], line) != line {
            self.longs[four * LONGS_IN_A_LINE..][..LONGS_IN_A_LINE].fill(EMPTY);
        }
        self.longs[entry(long)] = long;
    }

    /// Empties the entry that `address` would use, whatever it holds.
    #[inline(always)]
    pub fn clear_entry(&mut self, address: u32) {
        self.longs[entry(address)] = EMPTY;
    }

    pub fn clear(&mut self) {
        self.longs = [EMPTY; ENTRIES];
    }
}
