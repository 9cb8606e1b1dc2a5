//! The shadow stack: the open calls of an unmodified program, kept from outside.
//!
//! [`Shadow`] decides what each transfer of control means, by the rules in `docs/profiler.md`. The
//! state belongs to its parts:
//!
//! | Part | Knows |
//! |---|---|
//! | [`Code`] | Which routine is at an address |
//! | [`Stacks`] | Which thread or interrupt is running, and the [frames](Frame) of each |
//! | [`Meter`] | What the frames cost, by node of the call [`Tree`] and by call site |
//! | [`KnownCalls`] | The frames of calls that have been made before |
//! | [`Trampolines`] | Whether a call is of a guest profiler's hook |
//!
//! The [`plain`] call and return are most of a run, and have a short cut.

mod causes;
mod frame;
mod known_calls;
mod meter;
mod plain;
mod pushed_names;
mod round;
mod running;
mod sites;
mod stack;
mod stacks;
mod steps;
mod timers;
mod trampolines;
mod tree;

use std::collections::BTreeSet;

use emu_core::{Address, Cycles, Notice, Transfer, TransferKind, TrapRoute, View};

pub(crate) use frame::{Frame, Role};
pub(crate) use meter::Event;
pub(crate) use steps::{Step, Turn};
pub(crate) use tree::{MOST_NODES, Tree};

use crate::RoutineName;
use crate::code::{Code, Evidence, Located, Span};
use crate::recording::{Container, NodeId, Place, Recording, Routine, RoutineId, Thread};
use crate::symbols::Symbols;
use causes::Work;
use frame::Entry;
use known_calls::KnownCalls;
use meter::Meter;
use running::Running;
use stack::Frames;
use stacks::Stacks;
use trampolines::Trampolines;

pub(crate) struct Shadow {
    code: Code,
    stacks: Stacks,
    meter: Meter,
    known_calls: KnownCalls,
    trampolines: Trampolines,
    /// The native routines that serve interrupts.
    interrupt_handlers: BTreeSet<Address>,
}

impl Shadow {
    pub fn new(symbols: Symbols) -> Self {
        Self {
            code: Code::new(symbols),
            stacks: Stacks::new(),
            meter: Meter::new(),
            known_calls: KnownCalls::new(),
            trampolines: Trampolines::default(),
            interrupt_handlers: BTreeSet::new(),
        }
    }

    /// A bare program is at its first instruction. An application is yet to be launched.
    pub fn start(&mut self, view: View) {
        self.meter.start(view.counters(), view.hardware().cpu());
        self.code.set_machine(view.hardware());
        if self.code.symbols.code(Container::Memory).is_some() {
            let first = self.discover_entry_point(view, view.pc());
            let entry = self.running().entry_from_system(view.sp());
            self.running().call(first, entry);
        } else {
            self.running().launch();
        }
    }

    #[inline(always)]
    pub fn transfer(&mut self, view: View, transfer: &Transfer) {
        let return_to = || view.memory().pointer(transfer.sp);
        if !self.try_plain_transfer(transfer, return_to, &view.counters()) {
            self.other_transfer(view, transfer);
        }
    }

    #[inline(never)]
    fn other_transfer(&mut self, view: View, &transfer: &Transfer) {
        use TransferKind::*;
        let Transfer { kind, from, sp, .. } = transfer;
        self.charge(view);
        match kind {
            Call => self.call(view, transfer),
            Branch | Return | Jump => self.land(view, transfer),
            ExceptionReturn => {
                if !self.stacks.return_from_interrupt(&mut self.meter, &self.code, transfer) {
                    self.land(view, Transfer { kind: Return, ..transfer });
                }
            }
            Exception(_) => {
                self.stacks.running_mut().leave_at(from);
                self.call_handler(view, transfer);
            }
            Interrupt => {
                self.stacks.interrupt_frame_bytes = view.exception_frame_bytes();
                self.stacks.running_mut().frames_mut()[0].entry = Entry::without_return(from, sp);
                self.call_handler(view, transfer);
            }
        }
    }

    fn call(&mut self, view: View, Transfer { from, to, sp, .. }: Transfer) {
        self.catch_up(view, from, sp + 4);
        let entry = called(view, from, sp);
        if self.code.is_rom(to) {
            self.stacks.running_mut().leave_at(from);
        } else if self.code.is_jump_table(to) {
            self.running().enter_jump_table(true, entry);
        } else if to != entry.return_to {
            self.call_routine(view, to, entry);
        }
    }

    fn call_routine(&mut self, view: View, to: Address, entry: Entry) {
        let callee = self.discover(view, to, Evidence::Call(entry.site));
        let caller = *self.frames().top();
        // A subroutine inside a named routine is part of it, and so is a BSR that fetches the PC.
        if caller.runs(callee.routine) && to != callee.span.start {
            return;
        }
        let is_suspect =
            self.trampolines.suspect(view, &mut self.code, &self.stacks, callee, entry);
        self.running().call(callee, entry);

        let top = self.stacks.running_mut().frames_mut().top_mut();
        top.is_watched |= is_suspect;
        if !top.is_watched && top.below == top.node.into() {
            self.known_calls.insert(caller.below, to, *top);
        }
    }

    /// The guest's handler of an exception or an interrupt counts as called from the instruction.
    fn call_handler(&mut self, view: View, Transfer { from, to, sp, .. }: Transfer) {
        let entry = Entry { site: from, sp, return_to: view.memory().pointer(sp + 2) };
        if self.code.is_jump_table(to) {
            self.running().enter_jump_table(false, entry);
        } else if !self.code.is_rom(to) {
            let handler = self.discover_entry_point(view, to);
            self.running().call(handler, entry);
        }
    }

    /// A jump, a branch or a return that is not plain.
    fn land(&mut self, view: View, transfer: Transfer) {
        let Transfer { from, to, sp, .. } = transfer;
        if let Some(hook) = self.trampolines.judge(view, &mut self.code, &mut self.stacks) {
            self.meter.report(Event::LegacyHook(hook));
            self.forget_addresses_if_stale(view);
        }
        if self.frames().top().span.length == 0 && self.frames().top().role.is_routine() {
            self.settle_in(view, from, sp);
        }
        let has_switched = self.stacks.follow(&mut self.meter, &self.code, sp)
            || self.stacks.find_neighbour(&mut self.meter, &self.code, view, transfer);

        let top = self.frames().top();
        if matches!(top.role, Role::Transit { .. }) && sp <= top.entry.sp {
            self.leave_jump_table(view, to, sp);
        } else if let Some(kept) = self.frames().kept_by_return(to, sp) {
            self.running().close_above(kept);
            self.settle_in(view, to, sp);
        } else {
            self.jump(view, transfer, has_switched);
        }
    }

    /// Control has come to no return address, but perhaps to the start of a routine, to ROM or to
    /// the jump table.
    fn jump(&mut self, view: View, Transfer { from, to, sp, .. }: Transfer, has_switched: bool) {
        let (top, mut entry) = (*self.frames().top(), called(view, from, sp));
        let has_cleared_stack = top.role.is_routine() && top.entry.return_to == entry.return_to;
        let landing = self.code.is_program(to).then(|| {
            if has_cleared_stack && !top.span.contains(to) && !self.is_in_nearest_frames(to) {
                self.discover(view, to, Evidence::TailJump)
            } else {
                self.code.locate(view.memory(), to)
            }
        });
        let is_start = landing.is_none_or(|landing| landing.span.start == to);
        let has_pushed_return = top.span.contains(entry.return_to) && sp < top.entry.sp;
        if !(is_start && (has_cleared_stack || has_pushed_return)) {
            let kept = self.frames().kept_by_jump(to, sp, landing);
            // An exit trampoline goes on to where the routine that it replaced was to return.
            if let Some(closed) = self.running().close_above(kept).filter(|_| !has_switched) {
                entry.return_to = closed.entry.return_to;
            }
        }
        match landing {
            None if self.code.is_rom(to) => self.running().reach_rom(from, sp),
            None if matches!(self.frames().top().role, Role::Transit { .. }) => {}
            None => self.running().enter_jump_table(false, entry),
            Some(landing) if is_start => self.running().jump_to_start(landing, entry),
            Some(landing) => self.running().arrive_in(landing, sp, has_switched),
        }
    }

    fn is_in_nearest_frames(&self, address: Address) -> bool {
        let routine = self.code.known_routine(address);
        self.frames().iter().rev().take(2).any(|frame| Some(frame.routine) == routine)
    }

    fn leave_jump_table(&mut self, view: View, to: Address, sp: Address) {
        if self.code.is_jump_table(to) {
            return;
        }
        let Frame { role, entry, .. } = *self.frames().top();
        self.stacks.running_mut().pop(&mut self.meter);
        if self.code.is_rom(to) {
            self.running().reach_rom(entry.site, sp);
        } else if role == (Role::Transit { is_call: false }) {
            let landing = self.discover_entry_point(view, to);
            self.running().jump_to_start(landing, Entry { sp, ..entry });
        } else if !self.repeat_call(to, called(view, entry.site, sp), &view.counters()) {
            self.call_routine(view, to, called(view, entry.site, sp));
        }
    }

    /// Before a call or a trap from `at`, with `sp` as it was: closes the frames that control has
    /// left with no transfer that was seen.
    fn catch_up(&mut self, view: View, at: Address, sp: Address) {
        let has_switched = self.stacks.follow(&mut self.meter, &self.code, sp);
        let top = self.frames().top();
        let has_left = !top.span.contains(at) && (has_switched || sp >= top.entry.sp);
        if has_left && self.code.is_program(at) {
            let here = self.code.locate(view.memory(), at);
            let kept = self.frames().kept_by_jump(at, sp, Some(here));
            self.running().close_above(kept);
            self.running().arrive_in(here, sp, has_switched);
        }
    }

    /// Control has come back to `to`.
    fn settle_in(&mut self, view: View, to: Address, sp: Address) {
        if self.code.is_program(to) && !self.frames().top().span.contains(to) {
            let here = self.code.locate(view.memory(), to);
            self.running().stay_in(here, sp);
        }
    }

    /// The CPU is about to take an interrupt, and the cycles of that are the interrupt's.
    pub fn interrupt(&mut self, view: View, level: u8) {
        self.charge(view);
        self.stacks.follow(&mut self.meter, &self.code, view.sp());
        let base = self.meter.count_interrupt(self.code.routines.interrupt(level));
        self.stacks.begin_interrupt(&mut self.meter, &self.code, base);
    }

    /// See [`Plugin::begin_round`](emu_core::Plugin::begin_round).
    pub fn begin_round(&mut self) {
        if self.stacks.running().is_waiting() {
            self.meter.begin_round();
        }
    }

    /// The clock has leapt over so many `rounds` of this `length`.
    pub fn repeat_round(&mut self, rounds: u64, length: Cycles) {
        self.meter.repeat_round(rounds, length);
    }

    pub fn notice(&mut self, view: View, notice: &Notice) {
        match *notice {
            Notice::TrapEntry { name, route } => self.enter_trap(view, name, route),
            Notice::TrapPatched => {
                self.stacks.running_mut().frames_mut().top_mut().role = Role::PatchedTrap;
            }
            Notice::Work { cause, is_estimate, cycles } => {
                self.charge(view);
                self.stacks.running_mut().begin_work(Work { cause, is_estimate, cycles: cycles.0 });
            }
            Notice::TrapExit => self.charged(view).leave_trap(view.sp()),
            Notice::DeviceBegin { name } => self.charged(view).enter_device(name, view.sp()),
            Notice::DeviceEnd => self.charged(view).leave_device(),
            Notice::PollingLoop { sp } => self.charged(view).find_polling_loop(sp),
            Notice::IdleBegin => self.charged(view).begin_idle_span(),
            Notice::IdleEnd => {
                self.charge(view);
                self.stacks.running_mut().end_idle_span(&mut self.meter);
            }
            Notice::InterruptHandler(address) => _ = self.interrupt_handlers.insert(address),
            Notice::Stack(ref bytes) => self.stacks.set_main(bytes),
            Notice::BlockFreed(ref bytes) => {
                self.stacks.end_threads_in(&mut self.meter, bytes, view.clock());
            }
            _ => {}
        }
        self.code.notice(notice);
        self.forget_addresses_if_stale(view);
    }

    fn enter_trap(&mut self, view: View, name: &'static str, route: TrapRoute) {
        self.charge(view);
        match route {
            TrapRoute::Instruction(at) => {
                self.catch_up(view, at, view.sp() + 4);
                self.running().enter_trap(name, called(view, at, view.sp()));
            }
            TrapRoute::Address => {
                let entry = called(view, self.stacks.running().left_at(), view.sp());
                let is_handler = self.interrupt_handlers.contains(&view.pc());
                self.running().enter_trap_by_address(name, is_handler, entry);
            }
        }
    }

    /// Whether a branch may lead from one routine to another, as a tail call does.
    #[inline]
    pub fn may_leave_routine(&self, from: Address, to: Address) -> bool {
        let span = self.frames().top().span;
        !(span.contains(from) && span.contains(to) || self.code.share_known_routine(from, to))
    }

    /// Starts to report the calls and returns of the routines that `name` matches.
    pub fn watch(&mut self, name: RoutineName) {
        self.code.routines.watch(name);
        self.meter.round().spoil();
        self.known_calls.clear();
        for frame in self.stacks.all_frames_mut().filter(|frame| frame.role.is_call()) {
            frame.is_watched |= self.code.routines.is_watched(frame.routine);
        }
    }

    fn discover(&mut self, view: View, address: Address, evidence: Evidence) -> Located {
        let located = self.code.discover(view.memory(), address, evidence);
        self.forget_addresses_if_stale(view);
        located
    }

    /// The routine at an address that a vector or the jump table has.
    fn discover_entry_point(&mut self, view: View, address: Address) -> Located {
        self.discover(view, address, Evidence::Call(self.code.system_site()))
    }

    fn forget_addresses_if_stale(&mut self, view: View) {
        if self.code.take_change() {
            view.reconsider_branches();
            self.meter.round().spoil();
            self.known_calls.clear();
            self.stacks.all_frames_mut().for_each(|frame| frame.span = Span::default());
        }
    }

    #[inline]
    fn frames(&self) -> &Frames {
        self.stacks.running().frames()
    }

    fn running(&mut self) -> Running<'_> {
        Running::new(self.stacks.running_mut(), &mut self.meter, &mut self.code)
    }

    fn charge(&mut self, view: View) {
        self.stacks.running_mut().charge(&mut self.meter, &view.counters());
    }

    fn charged(&mut self, view: View) -> Running<'_> {
        self.charge(view);
        self.running()
    }

    /// Makes everything up to this cycle pending in the tree.
    pub fn settle(&mut self, view: View) {
        // Before the start, there is no node to charge.
        if !self.meter.tree().nodes().is_empty() {
            self.charge(view);
            self.stacks.count_preemption(&mut self.meter);
        }
    }

    /// Forgets what the sites have cost. Open calls go on being timed.
    pub fn reset_sites(&mut self) {
        self.meter.reset_sites();
        self.stacks.all_mut().for_each(|stack| stack.reset_clock());
    }

    /// Gives the threads and the call sites to a recording that has its nodes and instructions.
    pub fn add_to(&self, recording: &mut Recording) {
        recording.threads = (0..self.stacks.thread_count()).map(Thread::numbered).collect();
        recording.open = self.stacks.open_nodes().collect();
        let open = (self.stacks.all())
            .flat_map(|stack| stack.frames().iter().map(|frame| (frame.site_id, stack.clock())));
        self.meter.sites().add_to(recording, open);
    }

    /// The open calls, innermost first, with control at `pc`. Each of the program's has the place that
    /// it has got to.
    pub fn open_calls(&self, pc: Address) -> impl Iterator<Item = (RoutineId, Option<Place>)> {
        let mut at = if self.code.is_program(pc) { pc } else { self.stacks.running().left_at() };
        self.stacks.active_frames().rev().filter_map(move |frame| {
            let here = std::mem::replace(&mut at, frame.entry.site);
            let place = frame.role.is_routine().then(|| self.code.place_in_program(here)).flatten();
            let is_call =
                !matches!(frame.role, Role::Thread | Role::Transit { .. } | Role::Chained);
            is_call.then_some((frame.routine, place))
        })
    }

    pub fn routine_of(&self, node: NodeId) -> &Routine {
        &self.code.routines[self.meter.tree()[node].routine]
    }

    /// The most frames that have had a name pushed for the 1987 profiler, less one.
    pub fn legacy_depth(&self) -> Option<u32> {
        self.trampolines.greatest_depth()
    }

    pub fn code(&self) -> &Code {
        &self.code
    }

    pub fn code_mut(&mut self) -> &mut Code {
        &mut self.code
    }

    pub fn stacks(&self) -> &Stacks {
        &self.stacks
    }

    #[inline(always)]
    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    pub fn meter_mut(&mut self) -> &mut Meter {
        &mut self.meter
    }
}

/// The entry of a call from `site` whose return address is at `sp`.
#[inline(always)]
fn called(view: View, site: Address, sp: Address) -> Entry {
    Entry { site, sp, return_to: view.memory().pointer(sp) }
}
