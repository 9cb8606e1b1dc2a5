//! The two call trees as one, for the flame graphs. Waiting is left out: it would only mirror the
//! change in the work.

use std::collections::BTreeMap;

use super::Comparison;
use crate::recording::{Kind, Routine, RoutineId, ThreadId};

/// A chain of calls that was made on either side.
#[derive(Default)]
pub(super) struct Stack {
    /// The last of the chain, as a row of the matched routines.
    pub routine: RoutineId,
    /// Only a root names its thread, and only if there are several.
    pub thread: Option<String>,
    /// A root's is 0.
    pub depth: usize,
    pub calls: [u64; 2],
    pub own: [u64; 2],
    /// With all that is below it.
    pub total: [u64; 2],
}

/// What orders a stack among its siblings, and finds it again from the other side.
type Key<'a> = (bool, Option<ThreadId>, &'a str, RoutineId);

/// Each stack that has cycles, and then all that is below it. Callees go by name.
pub(super) fn of(comparison: &Comparison) -> Vec<Stack> {
    let has_threads = comparison.recordings().iter().any(|recording| recording.threads.len() > 1);
    // The first stands above the roots.
    let mut merged = vec![(Stack::default(), BTreeMap::<Key, usize>::new())];
    for (side, tree) in comparison.matching.trees.iter().enumerate() {
        let mut indices = Vec::with_capacity(tree.nodes.len());
        for (node, total) in tree.nodes.iter().zip(tree.node_totals()) {
            let Routine { name, kind, .. } = &tree[node.routine];
            let (caller, next) =
                (node.parent.map_or(0, |parent| indices[parent.index()]), merged.len());
            let key = (node.thread.is_none(), node.thread, name.as_str(), node.routine);
            let index = *merged[caller].1.entry(key).or_insert(next);
            if index == next {
                let thread = node.thread.filter(|_| has_threads && caller == 0);
                merged.push((
                    Stack {
                        routine: node.routine,
                        thread: thread.map(|thread| comparison.studies[side].thread_name(thread)),
                        depth: if caller == 0 { 0 } else { merged[caller].0.depth + 1 },
                        ..Stack::default()
                    },
                    BTreeMap::new(),
                ));
            }
            let stack = &mut merged[index].0;
            stack.calls[side] += node.calls;
            stack.own[side] += if *kind == Kind::Idle { 0 } else { node.own.cycles };
            stack.total[side] += total.busy();
            indices.push(index);
        }
    }

    let (mut waiting, mut stacks) = (vec![0], Vec::new());
    while let Some(index) = waiting.pop() {
        let (stack, callees) = std::mem::take(&mut merged[index]);
        waiting.extend(callees.into_values().rev());
        stacks.extend((stack.total != [0, 0]).then_some(stack));
    }
    stacks
}
