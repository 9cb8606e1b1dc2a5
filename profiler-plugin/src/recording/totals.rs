//! Figures by routine, over the whole run or a part of it.

use super::{Cost, Counters, Kind, Recording, RoutineId, Split};

/// One routine's figures, over every node where it ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoutineTotals {
    /// Whose they are.
    pub routine: RoutineId,
    /// How often it was entered. Waiting is no call.
    pub calls: u64,
    /// How many calls it made.
    pub calls_made: u64,
    /// What it used itself.
    pub own: Counters,
    /// Its cycles with those of all that it called, each counted once.
    pub total: Split,
    /// Cycles that went to interrupts and other threads while it was innermost.
    pub preempted: u64,
    /// Samples that found it running.
    pub samples: u64,
}

impl Recording {
    /// The routines that ran in `costs`, in the order of [`routines`](Self::routines). Give
    /// [`costs`](Self::costs) for the whole run, or a [`Profile`](super::Profile).
    pub fn routine_totals(&self, costs: impl IntoIterator<Item = Cost>) -> Vec<RoutineTotals> {
        // Each row notes the last cost that joined its total, since a stack may hold it many times.
        let mut rows = vec![None; self.routines.len()];
        let is_spent = |cost: &Cost| *cost != Cost { node: cost.node, ..Cost::default() };
        for (index, cost) in costs.into_iter().filter(is_spent).enumerate() {
            let kind = self[self[cost.node].routine].kind;
            for (depth, node) in self.stack(cost.node).enumerate() {
                let routine = self[node].routine;
                let (row, latest) = rows[routine.index()]
                    .get_or_insert((RoutineTotals { routine, ..Default::default() }, None));
                if depth == 0 {
                    row.calls += if kind == Kind::Idle { 0 } else { cost.calls };
                    row.own += cost.own;
                    row.preempted += cost.preempted;
                    row.samples += cost.samples;
                } else if depth == 1 && kind != Kind::Idle {
                    row.calls_made += cost.calls;
                }
                if latest.replace(index) != Some(index) {
                    row.total.add(kind, cost.own.cycles);
                }
            }
        }
        rows.into_iter().flatten().map(|(row, _)| row).collect()
    }
}
