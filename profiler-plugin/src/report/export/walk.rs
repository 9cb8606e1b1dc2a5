//! The call tree from the top down, and the calls that it holds.

use std::collections::BTreeMap;

use crate::recording::{NodeId, RoutineId, Split};
use crate::report::study::Study;

/// A node, as a walk meets it.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub node: NodeId,
    /// A root's is 0.
    pub depth: usize,
    /// Its cycles with those of all below it.
    pub total: Split,
}

/// Each node, and then all that is below it. Callees go by name, and roots by thread first.
pub(crate) fn steps(study: &Study) -> Vec<Step> {
    let recording = &*study.recording;
    let mut ordered: Vec<_> = (0..recording.nodes.len()).map(NodeId::at).collect();
    ordered.sort_by_key(|&id| {
        let node = &recording[id];
        (node.thread.is_none(), node.thread, study.name(node.routine))
    });
    let (mut waiting, mut children) = (Vec::new(), vec![Vec::new(); ordered.len()]);
    for &node in ordered.iter().rev() {
        match recording[node].parent {
            Some(parent) => children[parent.index()].push(node),
            None => waiting.push((node, 0)),
        }
    }

    let (totals, mut steps) = (recording.node_totals(), Vec::with_capacity(ordered.len()));
    while let Some((node, depth)) = waiting.pop() {
        steps.push(Step { node, depth, total: totals[node.index()] });
        waiting.extend(children[node.index()].iter().map(|&child| (child, depth + 1)));
    }
    steps
}

/// The name of the thread that `step` is a root of, if there are threads to tell apart.
pub(crate) fn thread_of_root(study: &Study, step: Step) -> Option<String> {
    let thread = study.recording[step.node].thread?;
    (step.depth == 0 && study.recording.threads.len() > 1).then(|| study.thread_name(thread))
}

/// The calls from one routine to another.
#[derive(Clone, Copy, Default)]
pub(crate) struct Call {
    pub count: u64,
    /// Leaves out calls of a routine that is open already, so the calls of a recursive routine add
    /// up to its total.
    pub total: Split,
    /// The offset of the instruction that first made one.
    pub site: Option<u32>,
}

/// By caller and callee.
pub(crate) fn calls(study: &Study) -> BTreeMap<(RoutineId, RoutineId), Call> {
    let mut calls = BTreeMap::<_, Call>::new();
    let mut stack = Vec::new();
    for step in steps(study) {
        let node = &study.recording[step.node];
        stack.truncate(step.depth);
        if let Some(&caller) = stack.last().filter(|_| node.calls + step.total.total() > 0) {
            let call = calls.entry((caller, node.routine)).or_default();
            call.count += study.recording.calls(node);
            call.site = call.site.or(node.call_site);
            if !stack.contains(&node.routine) {
                call.total += step.total;
            }
        }
        stack.push(node.routine);
    }
    calls
}
