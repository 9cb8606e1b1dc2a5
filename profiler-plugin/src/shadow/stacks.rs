//! Which stack is running: a thread's, or an interrupt's.

use std::mem;
use std::ops::Range;

use emu_core::{Address, Cycles, Transfer, TransferKind, View};

use super::frame::{CEILING, Frame, Role};
use super::meter::Meter;
use super::stack::{EVERYWHERE, Stack};
use crate::code::Code;
use crate::recording::{NodeId, ThreadId};

/// Past this many, an interrupt takes the place of the one that it interrupts.
const MOST_NESTED_INTERRUPTS: usize = 32;
/// Past this many, a new stack counts as part of the running thread.
const MOST_THREADS: usize = 1024;
const MAIN_THREAD: ThreadId = ThreadId(0);

/// Every stack. Charge the running one before anything that may switch to another.
pub(crate) struct Stacks {
    running: Stack,
    /// Those that interrupts have held up: the current thread's, then any interrupts'.
    interrupted: Vec<Stack>,
    /// By thread, but for the current one.
    parked: Vec<Option<Stack>>,
    thread: ThreadId,
    /// Those of interrupts that have ended, kept for their allocations.
    spare: Vec<Stack>,
    /// The application's own stack, if the system has said.
    main: Option<Range<Address>>,
    /// What the CPU pushes for an interrupt.
    pub interrupt_frame_bytes: u32,
}

impl Stacks {
    pub(super) fn new() -> Self {
        Self {
            running: Stack::of_thread(MAIN_THREAD, EVERYWHERE, EVERYWHERE),
            interrupted: Vec::new(),
            parked: vec![None],
            thread: MAIN_THREAD,
            spare: Vec::new(),
            main: None,
            interrupt_frame_bytes: 0,
        }
    }

    #[inline(always)]
    pub fn running(&self) -> &Stack {
        &self.running
    }

    #[inline(always)]
    pub(super) fn running_mut(&mut self) -> &mut Stack {
        &mut self.running
    }

    /// The frames of the running stack and of those that it has interrupted, outermost first.
    pub fn active_frames(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.interrupted.iter().chain([&self.running]).flat_map(|stack| stack.frames().iter())
    }

    /// The running stack, those that it has interrupted from the latest back, then other threads'.
    pub(super) fn all(&self) -> impl Iterator<Item = &Stack> {
        let others = self.interrupted.iter().rev().chain(self.parked.iter().flatten());
        std::iter::once(&self.running).chain(others)
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = &mut Stack> {
        let others = self.interrupted.iter_mut().chain(self.parked.iter_mut().flatten());
        others.chain([&mut self.running])
    }

    pub(super) fn all_frames_mut(&mut self) -> impl Iterator<Item = &mut Frame> {
        self.all_mut().flat_map(|stack| stack.frames_mut().iter_mut())
    }

    /// The innermost node of each stack that has a call open, the running one first.
    pub(super) fn open_nodes(&self) -> impl Iterator<Item = NodeId> {
        let tops = self.all().map(|stack| stack.frames().top());
        tops.filter(|top| top.role != Role::Thread).map(|top| top.node)
    }

    pub(super) fn thread_count(&self) -> usize {
        self.parked.len()
    }

    /// How many interrupts are being served.
    pub(super) fn interrupt_depth(&self) -> usize {
        self.interrupted.len()
    }

    /// Counts the time of every stack that is not running, up to the last charge.
    pub(super) fn count_preemption(&mut self, meter: &mut Meter) {
        for stack in self.interrupted.iter_mut().chain(self.parked.iter_mut().flatten()) {
            stack.count_preemption(meter, meter.now());
        }
    }

    pub(super) fn begin_interrupt(&mut self, meter: &mut Meter, code: &Code, base: Frame) {
        if self.interrupted.len() == MOST_NESTED_INTERRUPTS {
            self.end_interrupt(meter, code);
        }
        let mut stack = self.spare.pop().unwrap_or_else(|| Stack::on(base));
        stack.frames_mut()[0] = base;
        let held_up = self.switch_to(meter, stack);
        self.interrupted.push(held_up);
    }

    /// Deals with an RTE that ends an interrupt. True if control is back where it was held up.
    pub(super) fn return_from_interrupt(
        &mut self,
        meter: &mut Meter,
        code: &Code,
        Transfer { to, sp, .. }: Transfer,
    ) -> bool {
        let Some(thread) = self.interrupted.first() else { return false };
        let (base, top) = (self.running.frames()[0].entry, self.running.frames().top().entry);
        // Otherwise it is the end of an exception inside the handler, or serves as a jump.
        if to != base.site && (sp <= base.sp && thread.holds(sp) || to == top.return_to) {
            return false;
        }
        self.end_interrupt(meter, code);
        let has_switched = self.follow(meter, code, sp);
        to == if has_switched { self.running.left_at() } else { base.site }
    }

    fn end_interrupt(&mut self, meter: &mut Meter, code: &Code) {
        let Some(held_up) = self.interrupted.pop() else { return };
        let resumes_at = self.running.frames()[0].entry.site;
        self.running.close_above(meter, 1);
        self.running.stop_waiting(meter);
        meter.note_end(self.running.frames()[0].node);
        let done = self.switch_to(meter, held_up);
        self.spare.push(done);
        if !code.is_rom(resumes_at) {
            self.running.leave_at(resumes_at);
        }
    }

    /// Makes `stack` the running one, and returns the one that was.
    fn switch_to(&mut self, meter: &mut Meter, mut stack: Stack) -> Stack {
        meter.round().spoil();
        stack.count_preemption(meter, meter.now());
        self.running.suspend(meter.now());
        mem::replace(&mut self.running, stack)
    }

    /// Makes the stack that holds `sp` the running one. True if it was not.
    pub(super) fn follow(&mut self, meter: &mut Meter, code: &Code, sp: Address) -> bool {
        let mut has_switched = false;
        // A handler may have a stack of its own. One that cuts back the thread's has left for good.
        while let Some(thread) = self.interrupted.first() {
            let entry_sp = self.running.frames()[0].entry.sp;
            if entry_sp == CEILING
                || sp < entry_sp + self.interrupt_frame_bytes
                || !thread.holds(sp)
            {
                return has_switched;
            }
            self.end_interrupt(meter, code);
            self.running.stop_waiting(meter);
            has_switched = true;
        }
        if self.running.holds(sp) {
            return has_switched;
        }
        let home = self.home_of(code, sp);
        if home == *self.running.home() && sp < home.start {
            return has_switched;
        }
        let is_its = |stack: &Stack| *stack.home() == home && (stack.holds(sp) || sp < home.start);
        let mut parked = self.parked.iter_mut().zip(0..);
        match parked.find_map(|(stack, index)| Some((stack.take_if(|it| is_its(it))?, index))) {
            Some((stack, index)) => self.resume_thread(meter, ThreadId(index), stack),
            None => self.begin_thread(meter, home.clone(), home),
        }
        true
    }

    /// Whether no interrupt is being served, and [`follow`](Self::follow) would have nothing to do.
    pub(super) fn is_on_running_thread(&self, sp: Address) -> bool {
        self.interrupted.is_empty() && self.running.holds(sp)
    }

    /// The stretch of memory that a stack at `sp` is in.
    fn home_of(&self, code: &Code, sp: Address) -> Range<Address> {
        let main = self.main.clone().unwrap_or(EVERYWHERE);
        // An empty stack's pointer is just past its block.
        match code.block_holding(sp - 1) {
            _ if (main.start..=main.end).contains(&sp) => main,
            Some(block) => block,
            None if sp > main.end => main.end + 1..CEILING,
            // The stack may overrun its limit where the heap has not grown.
            None => main,
        }
    }

    /// Several stacks may share a heap block or an array. An RTS that goes far from every frame, to
    /// code that no frame expects, is a switch to a new one. True if this transfer is such a switch.
    pub(super) fn find_neighbour(
        &mut self,
        meter: &mut Meter,
        code: &Code,
        view: View,
        Transfer { kind, to, sp, .. }: Transfer,
    ) -> bool {
        let frames = self.running.frames();
        let is_switch = kind == TransferKind::Return
            && self.running.is_far_from(sp)
            && self.interrupted.is_empty()
            && self.main.as_ref() != Some(self.running.home())
            && code.is_program(to)
            && !frames.top().span.contains(view.memory().pointer(sp))
            && !frames.expects(to);
        if is_switch {
            let bounds = self.running.cede(sp);
            self.begin_thread(meter, self.running.home().clone(), bounds);
        }
        is_switch
    }

    fn begin_thread(&mut self, meter: &mut Meter, home: Range<Address>, bounds: Range<Address>) {
        if self.parked.len() < MOST_THREADS {
            let thread = ThreadId::at(self.parked.len());
            self.parked.push(None);
            self.resume_thread(meter, thread, Stack::of_thread(thread, home, bounds));
        }
    }

    fn resume_thread(&mut self, meter: &mut Meter, thread: ThreadId, mut stack: Stack) {
        // A polling loop may yield to threads that have nothing to do either.
        stack.take_over_wait(&mut self.running);
        let previous = mem::replace(&mut self.thread, thread);
        self.parked[previous.index()] = Some(self.switch_to(meter, stack));
    }

    pub(super) fn set_main(&mut self, bytes: &Range<Address>) {
        self.main = Some(bytes.clone());
        let current = self.interrupted.first_mut().unwrap_or(&mut self.running);
        self.parked[MAIN_THREAD.index()].as_mut().unwrap_or(current).move_to(bytes);
    }

    /// A thread whose stack is freed will never return from its calls.
    pub(super) fn end_threads_in(
        &mut self,
        meter: &mut Meter,
        block: &Range<Address>,
        now: Cycles,
    ) {
        for stack in self.parked.iter_mut().flatten().filter(|stack| stack.home() == block) {
            stack.count_preemption(meter, now);
            stack.close_above(meter, 1);
        }
    }
}
