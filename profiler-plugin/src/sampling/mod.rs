//! Samples: when they are taken, and which stack they read.

mod guest;
mod legacy;
pub(crate) mod lockstep;
mod tally;

use emu_core::timing::CYCLES_PER_SECOND;
use emu_core::{Address, Cycles, View};

use crate::code::InstructionCounts;
use crate::recording::{MOST_DEPTH, NodeId, Recording, SampledStack, Samples};
use crate::shadow::{MOST_NODES, Shadow};
use crate::{Options, StackChoice};
use guest::{ControlBlock, pascal_string};
use legacy::Legacy;
use tally::{GuestName, Sample, Tally};

/// Where samples get their routines from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Shadow,
    Block(ControlBlock),
    /// The names pushed for the 1987 profiler, while its task at this address is installed.
    Legacy(Address),
    /// The guest has stopped sampling this stack, which had got this deep.
    Stopped(SampledStack, Option<u32>),
}

pub(crate) struct Sampler {
    pub tally: Tally,
    /// By node: what every sample found on the shadow stack, whatever the guest was doing.
    pub shadow_hits: Vec<u64>,
    /// Whether measuring has left out some of the time that the guest's own figures cover.
    pub is_partial: bool,
    source: Source,
    legacy: Legacy,
    choice: StackChoice,
    callers: usize,
    rate: Option<u64>,
    /// Timer samples that have come due.
    ticks: u64,
}

impl Sampler {
    pub fn new(options: &Options) -> Self {
        Self {
            tally: Tally::default(),
            shadow_hits: Vec::new(),
            is_partial: false,
            source: Source::Shadow,
            legacy: Legacy::default(),
            choice: options.stack,
            callers: (options.sample_depth as usize).min(MOST_DEPTH),
            rate: options.sample_hz.map(|rate| rate.get().into()),
            ticks: 0,
        }
    }

    pub fn next_timer(&self) -> Option<Cycles> {
        let due = u128::from(self.ticks + 1) * u128::from(CYCLES_PER_SECOND.0);
        Some(Cycles(due.div_ceil(self.rate?.into()) as u64))
    }

    /// How many timer samples have come due since the last time.
    pub fn tick(&mut self, now: Cycles) -> u64 {
        let rate = u128::from(self.rate.unwrap_or(0));
        let ticks = (u128::from(now.0) * rate / u128::from(CYCLES_PER_SECOND.0)) as u64;
        ticks - std::mem::replace(&mut self.ticks, ticks)
    }

    pub fn take(
        &mut self,
        view: View,
        shadow: &mut Shadow,
        counts: &mut InstructionCounts,
        weight: u64,
    ) {
        let node = shadow.stack.owner();
        self.shadow_hits.resize(shadow.tree.nodes.len(), 0);
        self.shadow_hits[node.index()] += weight;
        let mut guest_stack = match self.source {
            Source::Shadow => Vec::new(),
            Source::Stopped(..) => return,
            Source::Block(block) if !block.is_locked(view.memory()) => {
                read_block(view, shadow, block)
            }
            Source::Legacy(_) if !shadow.is_in_trampoline() => legacy::read_stack(view, shadow),
            Source::Block(_) | Source::Legacy(_) => return self.tally.dropped += weight,
        };
        let depth = (guest_stack.len() as u32).checked_sub(1);
        self.tally.deepest_sampled = self.tally.deepest_sampled.max(depth);
        // The top is what counts, so a stack that is too deep loses its outermost routines.
        let room = if self.tally.guest_frame_count() < MOST_NODES { MOST_DEPTH } else { 1 };
        guest_stack.drain(..guest_stack.len().saturating_sub(room));

        let sites = shadow.stack.frames[1..].iter().rev().map(|frame| frame.site);
        let addresses = std::iter::once(view.pc()).chain(sites);
        let addresses = addresses.filter(|&at| shadow.code.is_program(at)).take(1 + self.callers);
        let places = (addresses.collect::<Vec<_>>().into_iter())
            .filter_map(|at| counts.list(&mut shadow.code, view.memory(), at))
            .collect();

        let sample = Sample { weight, node, places, guest_stack };
        self.tally.add(&sample);
        shadow.tree.pending(node).samples += weight as u32;
        if self.source == Source::Shadow {
            self.legacy.note_sample(&sample);
        }
    }

    /// True if that makes sampling begin afresh.
    pub fn install_task(&mut self, view: View, shadow: &Shadow, task: Address) -> bool {
        if self.choice == StackChoice::Shadow {
            return false;
        }
        if let Some(block) = ControlBlock::of_task(view.memory(), task) {
            (self.source, self.tally) = (Source::Block(block), Tally::default());
            return true;
        }
        self.legacy.install(view, shadow, task);
        self.adopt_legacy_task()
    }

    /// True if that makes sampling begin afresh.
    pub fn find_legacy_hook(&mut self, shadow: &Shadow, hook: Address) -> bool {
        self.legacy.hook = Some(shadow.code.place_of(hook));
        self.adopt_legacy_task()
    }

    fn adopt_legacy_task(&mut self) -> bool {
        let has_block =
            matches!(self.source, Source::Block(_) | Source::Stopped(SampledStack::Guest, _));
        let Some((task, tally)) = self.legacy.take_task().filter(|_| !has_block) else {
            return false;
        };
        (self.source, self.tally) = (Source::Legacy(task), tally);
        true
    }

    pub fn remove_task(&mut self, view: View, shadow: &Shadow, task: Address) {
        self.legacy.remove(task);
        if self.source == Source::Block(ControlBlock(task)) || self.source == Source::Legacy(task) {
            let (stack, depth) = self.guest_stack(view, shadow);
            self.source = Source::Stopped(stack, depth);
        }
    }

    fn guest_stack(&self, view: View, shadow: &Shadow) -> (SampledStack, Option<u32>) {
        match self.source {
            Source::Shadow => (SampledStack::Shadow, None),
            Source::Block(block) => (SampledStack::Guest, block.greatest_depth(view.memory())),
            Source::Legacy(_) => (SampledStack::Legacy, shadow.legacy_depth),
            Source::Stopped(stack, depth) => (stack, depth),
        }
    }

    pub fn lacks_chosen_stack(&self) -> bool {
        self.choice == StackChoice::Guest && self.source == Source::Shadow
    }

    pub fn reset(&mut self) {
        (self.tally, self.is_partial) = (Tally::default(), true);
        self.shadow_hits.clear();
        self.legacy.forget_samples();
    }

    /// The classic samples, given a recording that has its tree.
    pub fn classic(&self, view: View, shadow: &Shadow, recording: &Recording) -> Samples {
        let (stack, greatest_depth) = self.guest_stack(view, shadow);
        if stack == SampledStack::Shadow {
            let first = |node: NodeId| self.tally.nodes.get(&node).map_or(0, |hits| hits.first);
            return Samples::of_tree(recording, first);
        }
        let frames = self.tally.guest_frames(&shadow.code.routines);
        Samples {
            stack,
            unprofiled: self.tally.taken - frames.iter().map(|frame| frame.entries).sum::<u64>(),
            frames,
            dropped: self.tally.dropped,
            greatest_depth: if self.is_partial {
                self.tally.deepest_sampled
            } else {
                greatest_depth
            },
        }
    }
}

fn read_block(view: View, shadow: &mut Shadow, block: ControlBlock) -> Vec<GuestName> {
    let memory = view.memory();
    let routines = block.routines(memory);
    if block.names_by_address(memory) {
        routines.map(|at| GuestName::Routine(shadow.code.locate(memory, at).routine)).collect()
    } else {
        routines.map(|at| GuestName::Text(pascal_string(memory, at))).collect()
    }
}
