//! What the calls from each instruction and each source line have cost.
//!
//! The call tree merges the calls that a routine makes of another, or recursion would make it
//! explode. So each frame also has a site, which is timed while the frame is open.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::causes::{Causes, Work};
use super::timers::{Clock, SiteId, Timers};
use crate::recording::{CallSite, Kind, NodeId, Place, Recording, Split, ThreadId, Warning};
use crate::symbols::Symbols;

/// Past this many, calls from a new instruction have no place.
const MOST_SITES: usize = 1_000_000;

/// The calls that enter one node from one instruction.
#[derive(Default)]
struct Site {
    node: NodeId,
    place: Option<Place>,
    causes: Causes,
}

pub(super) struct Sites {
    rows: Vec<Site>,
    index: FxHashMap<(NodeId, Option<Place>), SiteId>,
    /// All that a call or a return touches, in the order of the rows.
    timers: Timers,
    is_incomplete: bool,
}

impl Sites {
    pub fn new() -> Self {
        let mut timers = Timers::default();
        timers.add_untimed_site();
        let (rows, index) = (vec![Site::default()], FxHashMap::default());
        Self { rows, index, timers, is_incomplete: false }
    }

    pub fn find(&self, node: NodeId, place: Option<Place>) -> Option<SiteId> {
        self.index.get(&(node, place)).copied()
    }

    /// None if there are too many.
    pub fn add(
        &mut self,
        node: NodeId,
        thread: Option<ThreadId>,
        place: Place,
        symbols: &Symbols,
    ) -> Option<SiteId> {
        if self.rows.len() >= MOST_SITES {
            self.is_incomplete = true;
            return None;
        }
        let id = self.timers.add_site(thread, place, symbols);
        Some(self.add_row(id, node, Some(place)))
    }

    /// The site of the calls into `node` that no instruction of the program makes.
    pub fn placeless(&mut self, node: NodeId) -> SiteId {
        self.find(node, None).unwrap_or_else(|| {
            let id = self.timers.add_untimed_site();
            self.add_row(id, node, None)
        })
    }

    fn add_row(&mut self, id: SiteId, node: NodeId, place: Option<Place>) -> SiteId {
        self.rows.push(Site { node, place, causes: Causes::default() });
        self.index.insert((node, place), id);
        id
    }

    pub fn place(&self, site: SiteId) -> Option<Place> {
        self.rows[site.index()].place
    }

    #[inline(always)]
    pub fn count_calls(&mut self, site: SiteId, calls: u64) {
        self.timers.count_calls(site, calls);
    }

    #[inline(always)]
    pub fn start(&mut self, site: SiteId, now: &Clock) {
        self.timers.start(site, now);
    }

    #[inline(always)]
    pub fn stop(&mut self, site: SiteId, now: &Clock) {
        self.timers.stop(site, now);
    }

    pub fn add_work(&mut self, site: SiteId, work: Work) {
        self.rows[site.index()].causes.add(work);
    }

    /// Forgets what the sites have cost.
    pub fn reset(&mut self) {
        self.rows.iter_mut().for_each(|site| site.causes = Causes::default());
        self.timers.reset();
    }

    /// Gives the sites, and the time of what they called, to a recording that has its instructions.
    /// `open` has the site of each open frame, with its stack's clock.
    pub fn add_to<'a>(
        &self,
        recording: &mut Recording,
        open: impl Iterator<Item = (SiteId, &'a Clock)>,
    ) {
        let mut timers = self.timers.clone();
        open.for_each(|(site, now)| timers.stop(site, now));

        for (row, (calls, total)) in self.rows.iter().zip(timers.by_site()).skip(1) {
            let mut site =
                CallSite { node: row.node, place: row.place, calls, total, ..CallSite::default() };
            row.causes.add_to(&mut site);
            recording.advice.extend(row.causes.advice());
            if calls + site.modelled_cycles() + total.total() > 0 {
                recording.call_sites.push(site);
            }
        }
        for (file, line, cycles) in timers.by_line().filter(|(.., cycles)| cycles.total() > 0) {
            *recording.called_by_line.entry(file.into()).or_default().entry(line).or_default() +=
                cycles;
        }

        let mut called = BTreeMap::<_, Split>::new();
        for (place, cycles) in timers.by_instruction() {
            *called.entry(place).or_default() += cycles;
        }
        let trap_calls = trap_calls(recording);
        recording.update_instructions(|place, row| {
            row.called = called.get(&place).copied().unwrap_or_default();
            // The CPU does not count an A-line word, which native code carries out.
            row.executions = trap_calls.get(&place).map_or(0, |&calls| calls).max(row.executions);
        });
    }

    pub fn warning(&self) -> Option<Warning> {
        self.is_incomplete.then(|| {
            let message = format!(
                "calls came from over {MOST_SITES} different instructions and stacks. The rest are \
                 missing from `hotspots` and `lines`; the routines' figures are exact."
            );
            Warning::new("many-call-sites", message)
        })
    }
}

/// How often each instruction called a trap.
fn trap_calls(recording: &Recording) -> BTreeMap<Place, u64> {
    let mut calls = BTreeMap::new();
    for site in recording.call_sites.iter().filter(|site| !recording.is_indirect(site)) {
        if let Some(place) = site.place
            && recording[recording[site.node].routine].kind == Kind::Trap
        {
            *calls.entry(place).or_default() += site.calls;
        }
    }
    calls
}
