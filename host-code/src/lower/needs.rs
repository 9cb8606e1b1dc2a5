//! What a block's code can do without.

use crate::block::{Bounds, Step};
use crate::graph::{Graph, Term};

impl Bounds {
    /// Whether a memory of this `length` has all that is reached, whatever the origin turns out to be.
    pub(super) fn is_safe(&self, graph: &Graph, length: usize) -> bool {
        let lowest = if let Term::Constant(origin) = self.origin { origin } else { 0 };
        let highest = graph.possible_bits(self.origin);
        i64::from(lowest) + i64::from(self.reach.start) >= 0
            && i64::from(highest) + i64::from(self.reach.end) <= length as i64
    }
}

pub(super) struct Needs {
    /// For each node.
    is_used: Vec<bool>,
    /// For each step, whether the block may still give up after it.
    may_give_up: Vec<bool>,
}

impl Needs {
    pub fn of(graph: &Graph, steps: &[Step], windows: &[Bounds], lengths: &[usize]) -> Self {
        let mut is_used = vec![false; graph.nodes().len()];
        let mark = |is_used: &mut [bool], term| {
            if let Term::Node(number) = term {
                is_used[number as usize] = true;
            }
        };
        let mut may_give_up = vec![false; steps.len()];
        // Backwards, an exit begins a side exit and `When` joins it to the line that it leaves.
        let (mut is_at_risk, mut main_lines) = (false, Vec::new());
        for (number, step) in steps.iter().enumerate().rev() {
            may_give_up[number] = is_at_risk;
            match *step {
                Step::Open(window) => {
                    let bounds = &windows[window];
                    is_at_risk |= !bounds.is_safe(graph, lengths[bounds.memory.0]);
                    mark(&mut is_used, bounds.origin);
                }
                Step::Load(..) => {}
                Step::Store { value, .. } => mark(&mut is_used, value),
                Step::Require(flag) => {
                    is_at_risk = true;
                    mark(&mut is_used, flag);
                }
                Step::When(flag) => {
                    is_at_risk |= main_lines.pop().unwrap_or(false);
                    mark(&mut is_used, flag);
                }
                Step::GoTo { carried, .. } | Step::Leave { carried, .. } => {
                    main_lines.push(std::mem::take(&mut is_at_risk));
                    mark(&mut is_used, carried);
                }
            }
        }
        for (number, node) in graph.nodes().iter().enumerate().rev() {
            if is_used[number] {
                node.operands().into_iter().for_each(|operand| mark(&mut is_used, operand));
            }
        }
        Self { is_used, may_give_up }
    }

    pub fn is_used(&self, node: u32) -> bool {
        self.is_used[node as usize]
    }

    pub fn may_give_up(&self, step: usize) -> bool {
        self.may_give_up[step]
    }
}
