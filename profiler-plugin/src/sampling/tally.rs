//! Where samples fell.

use rustc_hash::FxHashMap;

use crate::code::Routines;
use crate::recording::{NodeId, Place, RoutineId, SampledFrame};

/// What a guest's stack says of a routine.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum GuestName {
    Text(String),
    /// Its name is settled only at the end.
    Routine(RoutineId),
}

/// How many samples found something, and which was the first of them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hits {
    pub count: u64,
    pub first: u64,
}

/// The samples since sampling last began.
#[derive(Default)]
pub(crate) struct Tally {
    pub nodes: FxHashMap<NodeId, Hits>,
    /// An instruction's own samples, and those as a caller.
    pub instructions: FxHashMap<Place, (u64, u64)>,
    pub(super) taken: u64,
    pub(super) dropped: u64,
    pub(super) deepest_sampled: Option<u32>,
    guest_frames: Vec<(Option<u32>, GuestName, Hits)>,
    guest_index: FxHashMap<(Option<u32>, GuestName), u32>,
}

/// One sample, or several that fell between the same two instructions.
pub(super) struct Sample {
    pub weight: u64,
    pub node: NodeId,
    /// The instruction, then the calls that led to it.
    pub places: Vec<Place>,
    /// The guest's own stack, outermost first.
    pub guest_stack: Vec<GuestName>,
}

impl Tally {
    pub(super) fn add(&mut self, sample: &Sample) {
        let unseen = Hits { count: 0, first: self.taken };
        self.taken += sample.weight;
        self.nodes.entry(sample.node).or_insert(unseen).count += sample.weight;
        for (depth, &place) in sample.places.iter().enumerate() {
            let (own, as_caller) = self.instructions.entry(place).or_default();
            if depth == 0 {
                *own += sample.weight;
            } else if !sample.places[1..depth].contains(&place) {
                *as_caller += sample.weight;
            }
        }

        let mut top = None;
        for name in &sample.guest_stack {
            top = Some(*self.guest_index.entry((top, name.clone())).or_insert_with(|| {
                self.guest_frames.push((top, name.clone(), Hits::default()));
                self.guest_frames.len() as u32 - 1
            }));
        }
        if let Some(top) = top {
            let hits = &mut self.guest_frames[top as usize].2;
            *hits = if hits.count == 0 { unseen } else { *hits };
            hits.count += sample.weight;
        }
    }

    pub(super) fn guest_frame_count(&self) -> usize {
        self.guest_frames.len()
    }

    pub(super) fn guest_frames(&self, routines: &Routines) -> Vec<SampledFrame> {
        let frames = self.guest_frames.iter().map(|(parent, name, hits)| SampledFrame {
            parent: *parent,
            name: match name {
                GuestName::Text(text) => text.clone(),
                &GuestName::Routine(routine) => routines[routine].name.clone(),
            },
            entries: hits.count,
            first_sample: hits.first,
        });
        frames.collect()
    }
}
