//! Recognising the trampolines of the 1987 profiler, and of THINK C's, from outside.
//!
//! A profiled routine does `LINK A6`, pushes the address of its name and calls the entry trampoline,
//! which swaps the return address at 4(A6) for that of the exit trampoline.

use std::collections::BTreeSet;

use emu_core::{Address, View};

use super::frame::Entry;
use super::pushed_names::{PushedNames, follows_push_of_constant};
use super::stacks::Stacks;
use crate::code::{Code, Evidence, Located, is_kits_trampoline};
use crate::recording::RoutineId;
use crate::symbols::Text;

/// Room for a `LINK`, a `MOVEM` and a push.
const LONGEST_PROLOGUE: u32 = 20;

/// An open call that looks like one of an entry trampoline.
struct Suspect {
    callee: Located,
    name: Address,
    /// THINK C pops the name late, so the routine's next call has it on the stack too.
    has_just_pushed: bool,
    /// The index of the caller's frame.
    caller: usize,
    /// Where the caller's return address is, and what was there before the call.
    slot: Address,
    return_address: u32,
    /// How many interrupts were being served.
    level: usize,
}

#[derive(Default)]
pub(super) struct Trampolines {
    suspect: Option<Suspect>,
    greatest_depth: Option<u32>,
    names: PushedNames,
    /// The entry trampolines that have been seen to make the swap.
    proven: BTreeSet<RoutineId>,
}

impl Trampolines {
    /// The most frames that have had a name pushed at once, less one.
    pub fn greatest_depth(&self) -> Option<u32> {
        self.greatest_depth
    }

    /// Whether the top frame's call of `callee` follows the convention so far.
    pub fn suspect(
        &mut self,
        view: View,
        code: &mut Code,
        stacks: &Stacks,
        callee: Located,
        Entry { site, sp, .. }: Entry,
    ) -> bool {
        let (memory, frames) = (view.memory(), stacks.running().frames());
        let (slot, name) = (memory.address(view.registers().a[6]) + 4, memory.pointer(sp + 4));
        let looks_like_name = || memory.byte(name) > 0 && memory.byte(name + 1).is_ascii_graphic();
        if !(frames.top().role.is_routine() && slot == frames.top().entry.sp && looks_like_name()) {
            return false;
        }
        let start = code.locate(memory, site).span.start;
        let first_word = memory.array::<2>(start);
        let has_frame = Text::new(&first_word, code.symbols.instruction_set()).is_link(0);
        let is_suspect = has_frame && site.bytes_from(start) <= LONGEST_PROLOGUE;
        let (caller, level) = (frames.len() - 1, stacks.interrupt_depth());
        // The trampoline's own first call, and a handler's, may look the same.
        let has_just_pushed = follows_push_of_constant(memory, site);
        let is_inside = |outer: &Suspect| {
            (outer.level, outer.caller) < (level, caller)
                && outer.has_just_pushed >= has_just_pushed
        };
        if is_suspect && !self.suspect.as_ref().is_some_and(is_inside) {
            let return_address = memory.long(slot);
            self.suspect = Some(Suspect {
                callee,
                name,
                has_just_pushed,
                caller,
                slot,
                return_address,
                level,
            });
            if has_just_pushed {
                self.names.note(memory, code, frames.top().routine, callee, name);
            }
        }
        is_suspect
    }

    /// Whether a call has yet to be [judged](Self::judge).
    pub fn has_suspect(&self) -> bool {
        self.suspect.is_some()
    }

    /// At a jump or a return: if that ends a suspect call, sees whether it made the swap. Gives the
    /// entry trampoline's address when that is first known.
    pub fn judge(&mut self, view: View, code: &mut Code, stacks: &mut Stacks) -> Option<Address> {
        let frames = stacks.running().frames();
        let now = (stacks.interrupt_depth(), frames.len());
        let while_open = |suspect: &Suspect| (suspect.level, suspect.caller + 2);
        let is_still_running = view.pc() != frames.top().entry.return_to;
        let suspect = self.suspect.take_if(|suspect| {
            now < while_open(suspect) || now == while_open(suspect) && !is_still_running
        })?;
        let memory = view.memory();
        if now != while_open(&suspect) || memory.long(suspect.slot) == suspect.return_address {
            return None;
        }

        stacks.running_mut().frames_mut()[suspect.caller].pushed_name = suspect.name;
        let names = stacks.active_frames().filter(|frame| frame.pushed_name != Address::default());
        self.greatest_depth = self.greatest_depth.max((names.count() as u32).checked_sub(1));

        let hook = suspect.callee.routine;
        if is_kits_trampoline(&code.routines[hook].name) || !self.proven.insert(hook) {
            return None;
        }
        let exit = Code::past_jump(memory, memory.pointer(suspect.slot));
        if code.is_program(exit) {
            let exit = code.discover(memory, exit, Evidence::ExitTrampoline);
            code.routines.mark_overhead(exit.routine);
        }
        self.names.accept_hook(code, hook);
        Some(suspect.callee.span.start)
    }
}
