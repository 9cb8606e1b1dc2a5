//! What the open calls cost, by node and by call site.
//!
//! Every frame that opens or closes, and every cycle, passes through here in order. The meter is
//! given the machine's counters and never looks at the machine itself.

use std::collections::VecDeque;

use emu_core::{Address, Counters, CpuModel, Cycles};

use super::causes::Work;
use super::frame::{CEILING, Entry, Frame, Role};
use super::round::{Act, Round};
use super::sites::Sites;
use super::stack::Frames;
use super::steps::{Steps, Turn};
use super::timers::{Clock, SiteId, Time};
use super::tree::{Parent, Pending, Tree};
use crate::code::Code;
use crate::recording::{Cost, NodeId, RoutineId, Warning};

/// Something for the profiler to act on before another cycle passes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    /// A watched routine has been called. The call is not counted yet, since it may begin a span.
    Entered(NodeId, SiteId),
    Left(NodeId),
    /// The routine at this address has shown itself to be a 1987 profiler's entry trampoline.
    LegacyHook(Address),
    /// The instruction at this address has made a call for the first time on some stack.
    NewSite(Address),
}

pub(crate) struct Meter {
    tree: Tree,
    sites: Sites,
    events: VecDeque<Event>,
    steps: Steps,
    round: Round,
    /// The counters when cycles were last given to a node.
    charged: Counters,
    /// A 68000 has none, and its calls are spared the work.
    counts_stalls: bool,
    /// Sites count only while this holds. Nodes always do, and the ledger sorts that out.
    is_measuring: bool,
}

impl Meter {
    pub(super) fn new() -> Self {
        Self {
            tree: Tree::default(),
            sites: Sites::new(),
            events: VecDeque::new(),
            steps: Steps::default(),
            round: Round::default(),
            charged: Counters::default(),
            counts_stalls: false,
            is_measuring: true,
        }
    }

    pub(super) fn start(&mut self, now: Counters, cpu: CpuModel) {
        (self.charged, self.counts_stalls) = (now, cpu > CpuModel::Mc68000);
    }

    pub fn set_measuring(&mut self, is_measuring: bool) {
        self.is_measuring = is_measuring;
        self.round.spoil();
    }

    /// The clock at the last charge.
    pub(super) fn now(&self) -> Cycles {
        self.charged.cycles
    }

    /// Gives `node` all that has been used since the last charge, and returns the cycles.
    #[inline(always)]
    pub(super) fn charge(
        &mut self,
        node: NodeId,
        now: Counters,
        clock: &mut Clock,
        time: Time,
    ) -> u64 {
        let (spent, charged) = (now - self.charged, &mut self.charged);
        if self.counts_stalls {
            self.tree.add_stalls(node, spent.into());
            *charged = now;
        } else {
            (charged.cycles, charged.instructions) = (now.cycles, now.instructions);
            (charged.reads, charged.writes) = (now.reads, now.writes);
            charged.wait_states = now.wait_states;
        }
        if self.is_measuring {
            clock.advance(time, spent.cycles);
        }
        self.tree.update(node, |pending| pending.add(&spent));
        spent.cycles.0
    }

    /// Says what the modelled cycles that `frame` was just charged were for.
    pub(super) fn explain(&mut self, frame: &Frame, parts: [Work; 2]) {
        if self.is_measuring {
            // The base of a thread has no site, and its cycles are those of a second launch.
            let site = match frame.site_id {
                SiteId::NONE => self.sites.placeless(frame.node),
                site => site,
            };
            for part in parts.into_iter().filter(|part| part.cycles > 0) {
                self.sites.add_work(site, part);
            }
        }
    }

    #[inline(always)]
    pub(super) fn open(&mut self, frame: &Frame, now: &Clock) {
        self.sites.start(frame.site_id, now);
        self.steps.note(Turn::Enter, frame.role, frame.node, self.now());
        if self.round.is_open() {
            self.round.note(Act::Open(frame.site_id, *now));
        }
    }

    #[inline(always)]
    pub(super) fn close(&mut self, frame: &Frame, now: &Clock) {
        self.sites.stop(frame.site_id, now);
        self.steps.note(Turn::Leave, frame.role, frame.node, self.now());
        if self.round.is_open() {
            self.round.note(Act::Close(frame.site_id, *now));
        }
        if frame.is_watched {
            self.report(Event::Left(frame.node));
        }
    }

    #[inline(always)]
    pub fn count_call(&mut self, node: NodeId, site: SiteId) {
        self.sites.count_calls(site, self.is_measuring.into());
        let now = self.now().0 as u32;
        self.tree
            .update(node, |pending| (pending.calls, pending.last_call) = (pending.calls + 1, now));
        if self.round.is_open() {
            self.round.note(Act::Count(node, site));
        }
    }

    /// Steps are wanted one by one, so no round can stand for others then.
    pub(super) fn begin_round(&mut self) {
        if !self.steps.are_wanted() {
            self.round.begin();
        }
    }

    pub(super) fn round(&mut self) -> &mut Round {
        &mut self.round
    }

    pub fn can_repeat_round(&self) -> bool {
        self.round.can_repeat()
    }

    /// Counts the round's calls so many more `times`. A timer cares only for the difference between
    /// two readings, so one pass with a clock that runs that much faster does for all.
    pub(super) fn repeat_round(&mut self, times: u64, length: Cycles) {
        let mut called = Vec::new();
        for act in self.round.take() {
            match act {
                Act::Open(site, now) => self.sites.start(site, &now.times(times)),
                Act::Close(site, now) => self.sites.stop(site, &now.times(times)),
                Act::Count(node, site) => {
                    self.sites.count_calls(site, times * u64::from(self.is_measuring));
                    self.tree.update(node, |pending| pending.calls += times as u32);
                    called.push(node);
                }
            }
        }
        called.sort_unstable();
        called.dedup();
        let leap = (length * times).0 as u32;
        for node in called {
            self.tree
                .update(node, |pending| pending.last_call = pending.last_call.wrapping_add(leap));
        }
    }

    /// A frame for `routine`, whose node hangs from `parent`.
    pub(super) fn frame(
        &mut self,
        code: &Code,
        parent: Parent,
        role: Role,
        routine: RoutineId,
        entry: Entry,
    ) -> Frame {
        let node = self.tree.child(parent, routine, |caller| {
            let (caller, site) = (code.routines[caller].place?, code.place_of(entry.site));
            (caller.container == site.container && caller.offset <= site.offset)
                .then_some(site.offset)
        });
        Frame::new(role, entry, node, routine, self.tree.below(node))
    }

    /// Counts an interrupt, and gives the base of its stack.
    pub(super) fn count_interrupt(&mut self, routine: RoutineId) -> Frame {
        let node = self.tree.child(Parent::INTERRUPTS, routine, |_| None);
        let (entry, site_id) =
            (Entry::without_return(CEILING, CEILING), self.sites.placeless(node));
        self.count_call(node, site_id);
        self.steps.note(Turn::Enter, Role::Interrupt, node, self.now());
        Frame { site_id, ..Frame::new(Role::Interrupt, entry, node, routine, node.into()) }
    }

    /// Counts a wait, and gives the node under `waiter` that has its cycles.
    pub(super) fn count_wait(&mut self, waiter: NodeId, wait: RoutineId) -> NodeId {
        let node = self.tree.child(waiter.into(), wait, |_| None);
        self.tree.update(node, |pending| pending.calls += 1);
        self.steps.note(Turn::Enter, Role::Called, node, self.now());
        node
    }

    /// An interrupt or a wait is over. Neither has a frame that closes.
    pub(super) fn note_end(&mut self, node: NodeId) {
        self.steps.note(Turn::Leave, Role::Called, node, self.now());
    }

    pub fn steps(&mut self) -> &mut Steps {
        &mut self.steps
    }

    /// The site of the call that `frame` is about to be pushed on `callers` for.
    pub(super) fn site_of(&mut self, code: &Code, callers: &Frames, frame: &Frame) -> SiteId {
        let instruction = callers.calling_instruction(frame.entry.site);
        let place = match frame.role {
            Role::Device => self.sites.place(callers.top().site_id),
            _ => instruction.and_then(|at| code.place_in_program(at)),
        };
        let placed = self.sites.find(frame.node, place).or_else(|| {
            let thread = self.tree[frame.node].thread;
            let site = self.sites.add(frame.node, thread, place?, &code.symbols)?;
            self.events.extend(instruction.map(Event::NewSite));
            self.round.spoil();
            Some(site)
        });
        placed.unwrap_or_else(|| self.sites.placeless(frame.node))
    }

    #[cold]
    pub(super) fn report(&mut self, event: Event) {
        self.events.push_back(event);
        self.round.spoil();
    }

    #[inline(always)]
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Adds to what `node` has used since the ledger last took it.
    pub fn update(&mut self, node: NodeId, change: impl FnOnce(&mut Pending)) {
        self.tree.update(node, change);
    }

    pub fn take_pending(&mut self) -> Option<Cost> {
        self.tree.take_pending()
    }

    pub(super) fn sites(&self) -> &Sites {
        &self.sites
    }

    /// Says so if there have been too many call sites.
    pub fn sites_warning(&self) -> Option<Warning> {
        self.sites.warning()
    }

    pub(super) fn reset_sites(&mut self) {
        self.sites.reset();
        self.round.spoil();
    }
}
