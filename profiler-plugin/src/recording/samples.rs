//! The samples, as the classic report counts them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Kind, NodeId, Recording};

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

impl Recording {
    /// For each node, the node whose row of the classic report has its samples: the nearest that
    /// is code. Idle time has none.
    pub(crate) fn classic_rows(&self) -> Vec<Option<NodeId>> {
        let mut rows = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate() {
            rows.push(match self[node.routine].kind {
                Kind::Code => Some(NodeId::at(index)),
                Kind::Idle => None,
                Kind::Trap | Kind::Interrupt => node.parent.and_then(|parent| rows[parent.index()]),
            });
        }
        rows
    }
}

impl Samples {
    /// The shadow stack's samples, from those of the call tree's nodes.
    pub(crate) fn of_tree(recording: &Recording, first_sample: impl Fn(NodeId) -> u64) -> Self {
        let (rows, mut samples) = (recording.classic_rows(), Self::default());
        let caller = |node: NodeId| rows[recording[node].parent?.index()];
        let mut depths = vec![0; rows.len()];
        let mut frames: Vec<Option<u32>> = vec![None; rows.len()];
        for (index, (node, &row)) in recording.nodes.iter().zip(&rows).enumerate() {
            let id = NodeId::at(index);
            if row == Some(id) {
                depths[index] = caller(id).map_or(0, |caller| depths[caller.index()] + 1);
                if node.calls > 0 || node.own.cycles > 0 {
                    samples.greatest_depth = samples.greatest_depth.max(Some(depths[index]));
                }
            }
            if row.is_none() || node.samples == 0 {
                samples.unprofiled += node.samples;
                continue;
            }

            let stack = std::iter::successors(row, |&node| caller(node));
            let unlisted: Vec<_> =
                stack.take_while(|node| frames[node.index()].is_none()).collect();
            for node in unlisted.into_iter().rev() {
                frames[node.index()] = Some(samples.frames.len() as u32);
                samples.frames.push(SampledFrame {
                    parent: caller(node).and_then(|caller| frames[caller.index()]),
                    name: recording[recording[node].routine].name.clone(),
                    ..SampledFrame::default()
                });
            }
            if let Some(frame) = row.and_then(|row| frames[row.index()]) {
                let frame = &mut samples.frames[frame as usize];
                if frame.entries == 0 || first_sample(id) < frame.first_sample {
                    frame.first_sample = first_sample(id);
                }
                frame.entries += node.samples;
            }
        }
        samples
    }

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
