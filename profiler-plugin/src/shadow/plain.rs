//! The transfers that are most of a run: calls that have been made before, and their returns. They need
//! no more of the machine than its counters and the return address.

use emu_core::{Address, Counters, Transfer, TransferKind};

use super::Shadow;
use super::frame::{Entry, Role};

impl Shadow {
    /// False if nothing has been done, since the transfer needs a look at the machine.
    #[inline(always)]
    pub fn try_plain_transfer(
        &mut self,
        transfer: &Transfer,
        return_to: impl FnOnce() -> Address,
        now: &Counters,
    ) -> bool {
        use TransferKind::*;
        let (&Transfer { kind, from, to, sp }, stack) = (transfer, self.stacks.running_mut());
        if matches!(kind, Call) {
            let entry = Entry { site: from, sp, return_to: return_to() };
            return stack.is_inward(sp)
                && (self.repeat_call(to, entry, now) || self.call_jump_table(to, entry, now));
        }
        if matches!(kind, Return | Jump) && stack.frames().is_plain_return(to, sp) {
            stack.charge(&mut self.meter, now);
            stack.pop(&mut self.meter);
            return true;
        }
        self.stays_in_routine(transfer) || self.repeat_call_from_jump_table(transfer, now)
    }

    /// Opens a frame for a call that the top frame has made before. False if it has not.
    #[inline(always)]
    pub(super) fn repeat_call(&mut self, target: Address, entry: Entry, now: &Counters) -> bool {
        let stack = self.stacks.running_mut();
        let known = self.known_calls.get(stack.frames().top().below, entry.site, target);
        let Some(known) = known.filter(|_| !stack.is_full()) else { return false };
        stack.charge(&mut self.meter, now);
        if stack.is_waiting() {
            self.code.routines.mark_polled(known.routine);
        }
        let (node, site) = (known.node, known.site_id);
        stack.push_with_room(&mut self.meter, known, entry);
        self.meter.count_call(node, site);
        true
    }

    #[inline(always)]
    fn stays_in_routine(&self, &Transfer { kind, to, sp, .. }: &Transfer) -> bool {
        use TransferKind::*;
        let (stack, top) = (self.stacks.running(), self.frames().top());
        top.span.contains(to)
            && match kind {
                Branch => true,
                Return | Jump => sp <= top.entry.sp && stack.holds(sp),
                _ => false,
            }
    }

    /// The first half of a call from one segment to another.
    #[inline(never)]
    fn call_jump_table(&mut self, target: Address, entry: Entry, now: &Counters) -> bool {
        let is_plain = self.code.is_jump_table(target)
            && self.frames().top().span.contains(entry.site)
            && !self.stacks.running().is_full()
            && self.stacks.is_on_running_thread(entry.sp + 4);
        if is_plain {
            self.stacks.running_mut().charge(&mut self.meter, now);
            self.running().enter_jump_table(true, entry);
        }
        is_plain
    }

    /// The second half, if the caller has made that call before.
    #[inline(never)]
    fn repeat_call_from_jump_table(&mut self, transfer: &Transfer, now: &Counters) -> bool {
        let &Transfer { kind, from, to, sp } = transfer;
        let [.., caller, transit] = &self.frames()[..] else { return false };
        let entry = transit.entry;
        let is_plain = transit.role == Role::Transit { is_call: true }
            && (kind, sp) == (TransferKind::Jump, entry.sp)
            && self.code.is_jump_table(from)
            && self.stacks.is_on_running_thread(sp)
            && !self.trampolines.has_suspect()
            && self.known_calls.get(caller.below, entry.site, to).is_some();
        is_plain && {
            let stack = self.stacks.running_mut();
            stack.charge(&mut self.meter, now);
            stack.pop(&mut self.meter);
            self.repeat_call(to, entry, now)
        }
    }
}
