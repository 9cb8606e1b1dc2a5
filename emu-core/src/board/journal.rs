//! What RAM held before recent writes, to tell whether they have changed it.

/// Code that changes more bytes than this is at work, whatever it puts back later.
const CAPACITY: usize = 1024;

/// The place and the old value of each byte that has been changed, in order.
#[derive(Default)]
pub(super) struct Journal {
    pub is_open: bool,
    entries: Vec<(usize, u8)>,
}

impl Journal {
    pub fn open(&mut self) {
        self.is_open = true;
        self.entries.clear();
    }

    /// Notes that `new` is about to replace `old`, which lies at `start`.
    #[inline(never)]
    pub fn note(&mut self, start: usize, old: &[u8], new: &[u8]) {
        for (index, (&old, &new)) in (start..).zip(old.iter().zip(new)) {
            if old != new && self.entries.len() < CAPACITY {
                self.entries.push((index, old));
            }
        }
    }

    /// Closes the journal. True if `ram` is as it was at the opening.
    pub fn close(&mut self, ram: &[u8]) -> bool {
        self.is_open = false;
        if self.entries.len() == CAPACITY {
            return false;
        }
        // The sort is stable, so each byte keeps its earliest entry.
        self.entries.sort_by_key(|&(index, _)| index);
        self.entries.dedup_by_key(|&mut (index, _)| index);
        self.entries.iter().all(|&(index, old)| ram[index] == old)
    }
}
