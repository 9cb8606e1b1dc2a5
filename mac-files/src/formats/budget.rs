//! Holds an input to the [limits](crate::limits) while it is unpacked.

use super::Problem;
use crate::limits::{MAX_ENTRIES, MAX_FOLDER_DEPTH, MAX_PATH_BYTES, MAX_UNPACKED_BYTES};
use crate::volume::join;
use crate::{MacFile, Volume};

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

/// Each file in a folder keeps a copy of the folder's path, so that must be short.
pub(crate) fn check_path(path: &str) -> Result<(), Problem> {
    let excess = if path.split(':').count() > MAX_FOLDER_DEPTH {
        format!("nests folders deeper than the limit of {MAX_FOLDER_DEPTH}")
    } else if path.len() > MAX_PATH_BYTES {
        format!("holds a path longer than the limit of {MAX_PATH_BYTES} bytes")
    } else {
        return Ok(());
    };
    Err(Problem::OverLimit(excess))
}

/// Makes a folder in `parent`, and gives its path.
pub(crate) fn add_folder(
    volume: &mut Volume,
    parent: &str,
    name: &str,
    budget: &mut Budget,
) -> Result<String, Problem> {
    budget.spend(0)?;
    let path = join(parent, &name.replace(':', "/"));
    check_path(&path)?;
    Ok(volume.add_folder(&path))
}
