//! The samples, as the classic report counts them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The stacks of the program's routines that samples found. Traps are on none of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Samples {
    /// Which stack they read.
    pub stack: SampledStack,
    /// The sampled stacks as a prefix tree, each frame after its parent.
    pub frames: Vec<SampledFrame>,
    /// Samples that found no routine on the stack, or on the shadow stack found idle time.
    pub unprofiled: u64,
    /// Samples that found the guest's lock held, and count nowhere.
    pub dropped: u64,
    /// The greatest index that the stack's top reached, sampled or not. None if it stayed empty.
    pub greatest_depth: Option<u32>,
}

/// The stack that samples read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SampledStack {
    /// The one that the profiler keeps from outside.
    #[default]
    Shadow,
    /// The one that the guest publishes in a control block.
    Guest,
    /// The one that the 1987 profiler keeps, followed from outside.
    Legacy,
}

impl fmt::Display for SampledStack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Shadow => "the shadow stack",
            Self::Guest => "the guest's stack",
            Self::Legacy => "the guest's stack, kept by the 1987 profiler",
        })
    }
}

/// A routine on a sampled stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SampledFrame {
    /// The index of its caller's frame.
    pub parent: Option<u32>,
    /// The routine's name.
    pub name: String,
    /// Samples that found it on top.
    pub entries: u64,
    /// Frames with a lower number here were found on top earlier. It means nothing without entries.
    pub first_sample: u64,
}

impl Samples {
    /// Entries by name, most first, and ties by which was sampled first.
    pub fn ranking(&self) -> Vec<(&str, u64)> {
        let mut rows = BTreeMap::new();
        for frame in self.frames.iter().filter(|frame| frame.entries > 0) {
            let (entries, first) = rows.entry(frame.name.as_str()).or_insert((0, u64::MAX));
            *entries += frame.entries;
            *first = frame.first_sample.min(*first);
        }
        let mut rows: Vec<_> = rows.into_iter().collect();
        rows.sort_by_key(|&(_, (entries, first))| (std::cmp::Reverse(entries), first));
        rows.into_iter().map(|(name, (entries, _))| (name, entries)).collect()
    }

    /// Samples that found a routine.
    pub fn profiled(&self) -> u64 {
        self.frames.iter().map(|frame| frame.entries).sum()
    }
}
