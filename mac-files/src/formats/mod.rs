//! The container formats. A new one is a module with a [`Format`], and a line in [`FORMATS`].

pub(crate) mod apple_double;
mod hfs;
mod lacking;
mod mac_binary;
mod zip;

pub(crate) use lacking::lacking;

use crate::limits::{MAX_ENTRIES, MAX_FOLDER_DEPTH, MAX_UNPACKED_BYTES};
use crate::{MacFile, OpenError, Volume};

/// Tried in order. MacBinary has the weakest signature.
const FORMATS: &[Format] =
    &[zip::FORMAT, apple_double::SINGLE, apple_double::DOUBLE, hfs::FORMAT, mac_binary::FORMAT];

pub(crate) fn recognise(bytes: &[u8]) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.recognises)(bytes))
}

pub(crate) struct Format {
    pub name: &'static str,
    pub shape: Shape,
    pub recognises: fn(&[u8]) -> bool,
    /// Takes the container's file name and bytes. It may name a variant in `Volume::containers`.
    pub read: fn(&str, &[u8], &mut Budget) -> Result<Volume, Problem>,
}

/// What a container holds, which decides where its contents go when it lies inside another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    File,
    Archive,
    Disk,
}

/// An [`OpenError`], before the container's name is added.
pub(crate) enum Problem {
    Damaged(String),
    Unsupported { format: String, advice: &'static str },
    OverLimit(String),
}

impl From<&str> for Problem {
    fn from(damage: &str) -> Self {
        Self::Damaged(damage.to_owned())
    }
}

impl Problem {
    pub fn explain(self, name: &str, format: &'static str) -> OpenError {
        let name = name.to_owned();
        match self {
            Self::Damaged(problem) => OpenError::Damaged { name, format, problem },
            Self::Unsupported { format, advice } => OpenError::Unsupported { name, format, advice },
            Self::OverLimit(excess) => OpenError::OverLimit { name, excess },
        }
    }
}

/// What an input has unpacked to so far.
#[derive(Default)]
pub(crate) struct Budget {
    bytes: usize,
    entries: usize,
}

impl Budget {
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
}

fn check_folder_depth(depth: usize) -> Result<(), Problem> {
    if depth > MAX_FOLDER_DEPTH {
        return Err(Problem::OverLimit(format!(
            "nests folders deeper than the limit of {MAX_FOLDER_DEPTH}"
        )));
    }
    Ok(())
}

fn volume_of(file: MacFile, budget: &mut Budget) -> Result<Volume, Problem> {
    budget.spend(file.data.len() + file.resources.len())?;
    let mut volume = Volume::new(&file.name);
    volume.add_file("", file);
    Ok(volume)
}

fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}
