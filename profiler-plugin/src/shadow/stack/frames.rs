//! The frames of one stack, and which of them a jump or a return has ended.
//!
//! The instruction says little: Pascal routines return by JMP, and RTS serves as a jump. So they
//! are judged alike, by the stack pointer and by where control lands.

use std::ops::{Deref, DerefMut};

use emu_core::Address;

use crate::code::Located;
use crate::recording::RoutineId;
use crate::shadow::frame::{Entry, Frame, Role};

/// Frames in a chain of tail calls, past which it is taken for a loop.
const LONGEST_TAIL: usize = 16;

/// From the base up. Only their [`Stack`](super::Stack) can add or remove one.
pub(crate) struct Frames(Vec<Frame>);

impl Frames {
    pub(super) fn new(base: Frame) -> Self {
        Self(vec![base])
    }

    #[inline(always)]
    pub(super) fn push(&mut self, like: &Frame, entry: Entry) {
        // A whole copy takes a few moves, and one with a field replaced takes one for each field.
        self.0.extend_from_slice(std::slice::from_ref(like));
        self.top_mut().entry = entry;
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Frame {
        self.0.pop().expect("the base is never closed")
    }

    #[inline(always)]
    pub fn top(&self) -> &Frame {
        self.last().expect("the base is never closed")
    }

    #[inline(always)]
    pub fn top_mut(&mut self) -> &mut Frame {
        self.last_mut().expect("the base is never closed")
    }

    /// The index of the first of the topmost frames that all pass `test`. The base passes none.
    pub fn run_from_top(&self, test: impl Fn(&Frame) -> bool) -> usize {
        self.len() - self[1..].iter().rev().take_while(|frame| test(frame)).count()
    }

    /// The index of the innermost trap's frame, or else of the base.
    pub fn innermost_trap(&self) -> usize {
        self.run_from_top(|frame| !frame.role.is_trap()) - 1
    }

    /// The index of the frame that began the top frame's chain of tail calls.
    pub fn head_of_tail_calls(&self) -> usize {
        self.run_from_top(|frame| frame.role == Role::TailCalled) - 1
    }

    /// Whether control has come to the top frame's return address, `sp` has passed that frame and no
    /// other, and nobody waits to hear of it.
    #[inline(always)]
    pub fn is_plain_return(&self, to: Address, sp: Address) -> bool {
        matches!(&self[..], [.., caller, top] if to == top.entry.return_to
            && top.entry.sp < sp && sp <= caller.entry.sp && !top.is_watched)
    }

    /// How many frames remain, if `to` is the return address of one that can be returning.
    pub fn kept_by_return(&self, to: Address, sp: Address) -> Option<usize> {
        // A recursive routine may jump to the instruction after its own call.
        let returns = |frame: &Frame| {
            frame.entry.return_to == to && (frame.entry.sp < sp || !frame.span.contains(to))
        };
        let unpassed = self.run_from_top(|frame| frame.entry.sp < sp);
        (unpassed..self.len()).find(|&index| returns(&self[index])).or_else(|| {
            // A helper may leave more on the stack than it found.
            let head = self.head_of_tail_calls();
            (head > 0 && returns(self.top())).then_some(head)
        })
    }

    /// How many frames remain when control comes to `to`, which is no return address. `landing` is
    /// the program's routine there.
    pub fn kept_by_jump(&self, to: Address, sp: Address, landing: Option<Located>) -> usize {
        let holds = |index: usize| {
            let frame = &self[index];
            frame.role.is_routine() && frame.span.contains(to)
                || landing.is_some_and(|landing| frame.runs(landing.routine))
        };
        let unpassed = self.run_from_top(|frame| frame.entry.sp < sp);
        if holds(unpassed - 1) {
            return unpassed;
        }
        // Glue that has popped its own return address is passed and still running. An exit
        // trampoline, or a helper that skips data after its call, leaves without being passed.
        let unreached = self.run_from_top(|frame| frame.entry.sp <= sp);
        let (top, is_start) = (self.len() - 1, landing.is_some_and(|at| at.span.start == to));
        let lowest = if is_start { top } else { unreached.min(top).saturating_sub(1) };
        (lowest..=top).rev().find(|&index| holds(index)).map_or(unpassed, |index| index + 1)
    }

    /// How many frames remain, if a tail call of `callee` shows that routines jump to each other in
    /// a loop: those up to the head of the chain.
    pub fn kept_by_tail_loop(&self, callee: RoutineId) -> Option<usize> {
        let return_to = self.top().entry.return_to;
        let is_link = |frame: &Frame| {
            matches!(frame.role, Role::TailCalled | Role::Resumed)
                && frame.entry.return_to == return_to
        };
        let head = (self.run_from_top(is_link) - 1).max(1);
        let chain = &self[head..];
        let loops = chain.len() >= LONGEST_TAIL
            || chain.iter().any(|frame| frame.routine == callee)
            || chain[1..].iter().any(|frame| frame.role == Role::Resumed);
        loops.then_some(head + 1)
    }

    /// Whether `to` is the return address of any frame, or in its code.
    pub fn expects(&self, to: Address) -> bool {
        self.iter().any(|frame| frame.entry.return_to == to || frame.span.contains(to))
    }

    /// The guest's instruction that is responsible for a call from `site`, unless native code is. A
    /// segment is loaded on behalf of the call that went through the jump table.
    pub fn calling_instruction(&self, site: Address) -> Option<Address> {
        let transit = self.run_from_top(|frame| matches!(frame.role, Role::Transit { .. }));
        let site = self.get(transit).map_or(site, |frame| frame.entry.site);
        self[transit - 1].role.is_routine().then_some(site)
    }
}

impl Deref for Frames {
    type Target = [Frame];

    #[inline(always)]
    fn deref(&self) -> &[Frame] {
        &self.0
    }
}

impl DerefMut for Frames {
    fn deref_mut(&mut self) -> &mut [Frame] {
        &mut self.0
    }
}
