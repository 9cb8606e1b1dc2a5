//! The recording as it would be had other routines been profiled, or been known to wait.
//!
//! Cycles move between nodes and never change their kind, except to idle on request, so exact and
//! modelled time stay apart.

use std::collections::{BTreeMap, BTreeSet};

use super::options::{Patterns, ReportOptions};
use crate::recording::{
    Cost, Kind, Node, NodeId, Profile, Routine, RoutineId, Samples, ThreadId, Timeline,
};
use crate::{Recording, RoutineName};

/// Where a node's figures go.
#[derive(Clone, Copy)]
enum Fate {
    /// To this node, as its calls.
    Kept(NodeId),
    /// To this node, with no call.
    Merged(NodeId),
    /// The calls to the first node, and the time to the second.
    Waits(NodeId, NodeId),
    /// Below a routine that waits: to this idle node.
    Waiting(NodeId),
    Dropped,
}

struct Rules {
    /// By routine.
    is_profiled: Vec<bool>,
    waits: Vec<bool>,
    is_dropped: Vec<bool>,
}

pub(super) fn is_needed(options: &ReportOptions) -> bool {
    let ReportOptions { only, exclude, idle, subtract_overhead, .. } = options;
    *subtract_overhead || [only, exclude, idle].iter().any(|list| !list.is_empty())
}

pub(super) fn reshape(old: &Recording, options: &ReportOptions) -> Recording {
    let (only, exclude) = (Patterns::new(&options.only), Patterns::new(&options.exclude));
    let is_profiled =
        |name: &str| (options.only.is_empty() || only.matcher()(name)) && !exclude.matcher()(name);
    let idle: Vec<_> = options.idle.iter().map(|text| RoutineName::new(text)).collect();
    let by_routine = |test: &dyn Fn(&Routine) -> bool| old.routines.iter().map(test).collect();
    let rules = Rules {
        is_profiled: by_routine(&|routine| is_profiled(&routine.name)),
        waits: by_routine(&|routine| {
            idle.iter().any(|idle| idle.matches(&routine.name, routine.place))
        }),
        is_dropped: by_routine(&|routine| options.subtract_overhead && routine.is_overhead),
    };

    let mut tree = Tree { new: Recording { nodes: Vec::new(), ..old.clone() }, ..Tree::default() };
    let mut fates = Vec::with_capacity(old.nodes.len());
    for node in &old.nodes {
        fates.push(tree.place(node, node.parent.map(|parent| fates[parent.index()]), &rules));
    }
    let mut new = tree.new;
    for cost in moved(&fates, old.costs()) {
        new.nodes[cost.node.index()].add(&cost);
    }
    let profiles = (new.snapshots.iter_mut().map(|snapshot| &mut snapshot.profile))
        .chain(new.lap_profiles.iter_mut().map(|lap| &mut lap.profile))
        .chain(new.timeline.worst.iter_mut().map(|frame| &mut frame.profile));
    profiles.for_each(|profile| *profile = moved(&fates, profile.iter().copied()));
    new.open = (old.open.iter())
        .filter_map(|&node| old.stack(node).find_map(|node| fates[node.index()].destination()))
        .collect();

    // Frames keep only their sums, which no longer hold.
    if new.split().busy() != old.split().busy() {
        new.timeline = Timeline::default();
    }
    let names = |rule: &[bool]| -> BTreeSet<_> {
        old.routines
            .iter()
            .zip(rule)
            .filter(|&(_, &holds)| holds)
            .map(|(routine, _)| routine.name.as_str())
            .collect()
    };
    move_samples(&mut new.samples, is_profiled, &names(&rules.waits), &names(&rules.is_dropped));
    for (index, routine) in new.routines.iter_mut().enumerate().take(old.routines.len()) {
        if !rules.is_profiled[index] || rules.is_dropped[index] {
            *routine =
                Routine { name: routine.name.clone(), kind: routine.kind, ..Routine::default() };
        }
    }
    new
}

impl Fate {
    fn destination(self) -> Option<NodeId> {
        match self {
            Self::Kept(node) | Self::Merged(node) | Self::Waits(_, node) | Self::Waiting(node) => {
                Some(node)
            }
            Self::Dropped => None,
        }
    }
}

#[derive(Default)]
struct Tree {
    new: Recording,
    nodes: BTreeMap<(Option<NodeId>, RoutineId, Option<ThreadId>), NodeId>,
    stand_ins: BTreeMap<String, RoutineId>,
}

impl Tree {
    fn place(&mut self, node: &Node, parent: Option<Fate>, rules: &Rules) -> Fate {
        let (index, kind) = (node.routine.index(), self.new[node.routine].kind);
        let parent = match parent {
            _ if rules.is_dropped[index] => return Fate::Dropped,
            Some(Fate::Dropped) => return Fate::Dropped,
            Some(Fate::Waits(_, idle) | Fate::Waiting(idle)) => return Fate::Waiting(idle),
            parent => parent.and_then(Fate::destination),
        };
        if rules.waits[index] {
            let waiter = self.node(parent, node.routine, node);
            let idle =
                self.stand_in(&format!("(idle in {})", self.new[node.routine].name), Kind::Idle);
            return Fate::Waits(waiter, self.node(Some(waiter), idle, node));
        }
        let routine = match kind {
            _ if rules.is_profiled[index] => node.routine,
            Kind::Interrupt | Kind::Idle => node.routine,
            Kind::Trap => self.stand_in("(other traps)", kind),
            Kind::Code => {
                let is_code = |&caller: &NodeId| self.new[self.new[caller].routine].kind == kind;
                let caller = parent.and_then(|parent| self.new.stack(parent).find(is_code));
                return Fate::Merged(caller.unwrap_or_else(|| {
                    let routine = self.stand_in("(unprofiled)", kind);
                    self.node(parent, routine, node)
                }));
            }
        };
        Fate::Kept(self.node(parent, routine, node))
    }

    fn node(&mut self, parent: Option<NodeId>, routine: RoutineId, like: &Node) -> NodeId {
        let Node { thread, call_site, .. } = *like;
        *self.nodes.entry((parent, routine, thread)).or_insert_with(|| {
            self.new.nodes.push(Node { parent, routine, thread, call_site, ..Node::default() });
            NodeId::at(self.new.nodes.len() - 1)
        })
    }

    fn stand_in(&mut self, name: &str, kind: Kind) -> RoutineId {
        let routines = &mut self.new.routines;
        *self.stand_ins.entry(name.into()).or_insert_with(|| {
            RoutineId::at(
                routines
                    .iter()
                    .position(|one| one.name == name && one.kind == kind)
                    .unwrap_or_else(|| {
                        routines.push(Routine { name: name.into(), kind, ..Routine::default() });
                        routines.len() - 1
                    }),
            )
        })
    }
}

fn moved(fates: &[Fate], costs: impl Iterator<Item = Cost>) -> Profile {
    let mut sums = BTreeMap::new();
    let mut add =
        |node, cost: Cost| *sums.entry(node).or_insert(Cost { node, ..Cost::default() }) += cost;
    for cost in costs {
        match fates[cost.node.index()] {
            Fate::Kept(node) => add(node, cost),
            Fate::Merged(node) | Fate::Waiting(node) => add(node, Cost { calls: 0, ..cost }),
            Fate::Waits(waiter, idle) => {
                add(waiter, Cost { calls: cost.calls, ..Cost::default() });
                add(idle, cost);
            }
            Fate::Dropped => {}
        }
    }
    sums.into_values().collect()
}

/// A guest's stack knows its routines only by name.
fn move_samples(
    samples: &mut Samples,
    is_profiled: impl Fn(&str) -> bool,
    waiting: &BTreeSet<&str>,
    dropped: &BTreeSet<&str>,
) {
    #[derive(Clone, Copy)]
    enum Row {
        Frame(usize),
        Unprofiled,
        Waiting,
        Dropped,
    }

    let mut rows = Vec::with_capacity(samples.frames.len());
    for index in 0..samples.frames.len() {
        let frame = &mut samples.frames[index];
        let row = match frame.parent.map_or(Row::Unprofiled, |parent| rows[parent as usize]) {
            _ if dropped.contains(frame.name.as_str()) => Row::Dropped,
            above @ (Row::Waiting | Row::Dropped) => above,
            _ if waiting.contains(frame.name.as_str()) => Row::Waiting,
            _ if is_profiled(&frame.name) => Row::Frame(index),
            above => above,
        };
        rows.push(row);
        let (entries, first_sample) = (std::mem::take(&mut frame.entries), frame.first_sample);
        match row {
            Row::Frame(row) if entries > 0 => {
                let frame = &mut samples.frames[row];
                frame.first_sample = if frame.entries == 0 {
                    first_sample
                } else {
                    frame.first_sample.min(first_sample)
                };
                frame.entries += entries;
            }
            Row::Frame(_) => {}
            Row::Unprofiled | Row::Waiting => samples.unprofiled += entries,
            Row::Dropped => samples.dropped += entries,
        }
    }
}
