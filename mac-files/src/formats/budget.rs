//! Holds an input to the [limits](crate::limits) while it is unpacked.

use super::Problem;
use crate::MacFile;
use crate::limits::{MAX_ENTRIES, MAX_FOLDER_DEPTH, MAX_UNPACKED_BYTES};

/// What an input has unpacked to so far.
#[derive(Default)]
pub(crate) struct Budget {
    bytes: usize,
    entries: usize,
}

impl Budget {
    pub fn bytes_left(&self) -> usize {
        MAX_UNPACKED_BYTES.saturating_sub(self.bytes)
    }

    /// Accounts for one more file or folder, before its bytes are allocated.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Problem> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.entries += 1;
        if self.bytes > MAX_UNPACKED_BYTES {
            Err(Problem::OverLimit(format!(
                "unpacks to more than the limit of {} MiB",
                MAX_UNPACKED_BYTES >> 20
            )))
        } else if self.entries > MAX_ENTRIES {
            Err(Problem::OverLimit(format!("holds more than the limit of {MAX_ENTRIES} files")))
        } else {
            Ok(())
        }
    }

    /// Accounts for a file that is no larger than what it was read from.
    pub fn spend_on(&mut self, file: &MacFile) -> Result<(), Problem> {
        self.spend(file.data.len() + file.resources.len())
    }
}

pub(crate) fn check_folder_depth(depth: usize) -> Result<(), Problem> {
    if depth > MAX_FOLDER_DEPTH {
        return Err(Problem::OverLimit(format!(
            "nests folders deeper than the limit of {MAX_FOLDER_DEPTH}"
        )));
    }
    Ok(())
}
