//! Hot ops, compiled to the host's code from the same meanings.
//!
//! A [`plan`] picks a *region* of ops and cuts it into *stretches*: straight runs that are entered only
//! at the top, and left at the bottom or by a branch. Each becomes a [`host_code::Block`]. A stretch
//! runs as far as one of its exits, or else gives up with nothing done and leaves its ops to their
//! handlers. It does so if a deadline is near, or at anything but plain data.
//!
//! No instruction is timed or counted as it runs. Each way through a stretch is a *path*, and a
//! [`Timekeeper`] charges for the whole of one at its exit.

mod budget;
mod executor;
mod plan;
mod regions;
mod search;
mod session;
mod state;
mod time;
mod translate;
mod value;

use std::ops::Range;

use super::handlers::Handler;
use super::op::{OpId, Ops};
use crate::Cycles;
use crate::machine::Core;
use crate::machine::counts::Counts;
use crate::machine::plugins::Plugins;
use plan::Plan;
use regions::{Generated, Regions};
use search::Search;
use session::Handover;
use time::{Lines, Scripts};

/// When the fast path generates host code for the guest's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compilation {
    /// Once code has run long enough to be worth it, if the host allows.
    #[default]
    WhenHot,
    /// Never: everything is interpreted.
    Never,
    /// As soon as the fast path is resumed at an instruction that has run so many times, whatever that
    /// costs. This is for tests.
    After(u32),
}

/// Totals since the start of the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GeneratedCode {
    /// The instructions that have been compiled, as often as that was done.
    pub instructions_compiled: u64,
    /// Those of [`Counters::instructions`](crate::Counters::instructions) that it has run.
    pub instructions_run: u64,
    /// How often it has met something that only the interpreter can do, such as a device.
    pub refusals: u64,
}

/// Decides what to compile, and owns the code.
#[derive(Default)]
pub(in crate::machine) struct Compiler {
    pub policy: Compilation,
    pub totals: GeneratedCode,
    /// Absent until something is hot.
    code: Option<Box<dyn Generated>>,
    search: Search,
    /// The cost of all that has been compiled, and of the plan that waits for the budget to grow.
    spent: u64,
    awaited: u64,
    /// The instructions that had not run as generated code, when the fast path was entered.
    others_on_entry: u64,
    /// Those that the fast path's handlers have run.
    interpreted: u64,
}

impl Compiler {
    #[inline(always)]
    pub(super) fn is_eager(&self) -> bool {
        matches!(self.policy, Compilation::After(_))
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, core: &Core) {
        self.others_on_entry = core.board.counters.instructions - self.totals.instructions_run;
    }

    /// True if it is time to [look for hot code](Self::compile_hot_code).
    #[inline(always)]
    pub(super) fn leave(&mut self, core: &Core) -> bool {
        let others = core.board.counters.instructions - self.totals.instructions_run;
        self.interpreted += others - self.others_on_entry;
        self.search.is_due(self.interpreted)
    }

    #[cold]
    pub(super) fn compile_hot_code(
        &mut self,
        core: &mut Core,
        ops: &mut Ops,
        counts: &mut Option<Counts>,
    ) {
        self.search.put_off(core, self.interpreted);
        let (generated, is_68000) = (self.totals.instructions_run, core.cpu.is_68000());
        let allowance = budget::allowance(self.interpreted, generated, is_68000);
        if self.policy != Compilation::WhenHot || self.spent + self.awaited > allowance {
            return;
        }
        self.awaited = 0;
        for seed in self.search.seeds(core, ops) {
            match Plan::if_it_pays(core, ops, seed) {
                Some(plan) if self.spent + plan.cost() > allowance => {
                    self.awaited = plan.cost();
                    break;
                }
                Some(plan) => self.compile(core, ops, counts, plan),
                None => self.search.pass_over(ops, seed),
            }
        }
    }

    /// Runs generated code from this op on, if it has any. Gives the op and the handler that are to go
    /// on, unless the fast path must pause.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        core: &mut Core,
        ops: &mut Ops,
        plugins: &mut Plugins,
        counts: &mut Option<Counts>,
        id: OpId,
        deadline: Cycles,
    ) -> Option<(OpId, Handler)> {
        if let Compilation::After(executions) = self.policy
            && ops[id.index()].executions() >= executions.into()
            && let Some(plan) = Plan::at_any_price(core, ops, id)
        {
            self.compile(core, ops, counts, plan);
        }
        let Some(code) = self.code.as_mut().filter(|_| ops[id.index()].is_compiled()) else {
            return Some((id, ops[id.index()].handler));
        };
        let before = core.board.counters.instructions;
        let handover = code.run(core, ops, plugins, counts, id, deadline);
        self.totals.instructions_run += core.board.counters.instructions - before;
        let Handover { op, handler, is_refusal } = handover?;
        self.totals.refusals += u64::from(is_refusal);
        Some((op, handler))
    }

    #[cold]
    fn compile(&mut self, core: &mut Core, ops: &mut Ops, counts: &mut Option<Counts>, plan: Plan) {
        if self.code.as_ref().is_some_and(|code| code.is_full()) {
            self.forget(ops, counts);
        }
        self.code = self.code.take().or_else(|| match core.cpu.is_68000() {
            true => Regions::<Lines>::boxed(core),
            false => Regions::<Scripts>::boxed(core),
        });
        self.spent += plan.cost();
        self.totals.instructions_compiled += plan.ops().count() as u64;
        // What has been counted so far would make these ops look hot for ever.
        for id in plan.ops() {
            core.dispatch.blocks.collect_counts_of(ops, id, counts);
        }
        if self.code.as_mut().is_none_or(|code| code.add(core, ops, plan).is_err()) {
            self.policy = Compilation::Never;
        }
    }

    /// Drops the code that depends on `bytes`, which have been written.
    pub(super) fn invalidate(
        &mut self,
        ops: &mut Ops,
        bytes: &Range<u32>,
        counts: &mut Option<Counts>,
    ) {
        if let Some(code) = &mut self.code {
            code.invalidate(ops, bytes, counts);
        }
    }

    /// Drops and frees all the code.
    pub(super) fn forget(&mut self, ops: &mut Ops, counts: &mut Option<Counts>) {
        self.invalidate(ops, &(0..u32::MAX), counts);
        self.code = None;
    }

    /// Moves what the code has counted into `counts`, for `bytes` and maybe more.
    pub(super) fn collect_counts(&mut self, bytes: &Range<u32>, counts: &mut Option<Counts>) {
        if let Some(code) = &mut self.code {
            code.collect_counts(bytes, counts);
        }
    }

    pub(super) fn set_unwanted(&mut self, branch: OpId, is_unwanted: bool) {
        if let Some(code) = &mut self.code {
            code.set_unwanted(branch, is_unwanted);
        }
    }
}
