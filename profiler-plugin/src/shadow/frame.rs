//! One open call.

use emu_core::Address;

use super::timers::SiteId;
use super::tree::Parent;
use crate::code::Span;
use crate::recording::{NodeId, RoutineId};

/// An address above every stack.
pub(super) const CEILING: Address = Address::new(u32::MAX);

/// Why a frame is on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The bottom of a thread's stack, which is never closed.
    Thread,
    /// The bottom of an interrupt's stack, which has the cycles of the built-in handlers.
    Interrupt,
    Launch,
    /// A routine that was called.
    Called,
    /// A routine that the one below jumped to, leaving it its return address.
    TailCalled,
    /// A routine that control was found in, with no call seen.
    Resumed,
    /// The jump table, on the way to a routine. Its cycles are the caller's.
    Transit {
        is_call: bool,
    },
    Trap,
    /// A trap whose patch has the frame above.
    PatchedTrap,
    /// The native code of a patched trap or an interrupt below, which the guest has gone on to.
    Chained,
    /// A device that the trap below is waiting for.
    Device,
}

impl Role {
    pub fn is_routine(self) -> bool {
        matches!(self, Self::Called | Self::TailCalled | Self::Resumed)
    }

    pub fn is_trap(self) -> bool {
        matches!(self, Self::Trap | Self::PatchedTrap | Self::Chained)
    }

    /// Whether such a frame begins with a call that the user can watch for.
    pub fn is_call(self) -> bool {
        use Role::*;
        matches!(self, Called | TailCalled | Trap | PatchedTrap | Device)
    }
}

/// How control came into a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// The instruction that made the call.
    pub site: Address,
    /// The stack pointer as the frame began, which is where its return address is.
    pub sp: Address,
    pub return_to: Address,
}

impl Entry {
    pub fn without_return(site: Address, sp: Address) -> Self {
        Self { site, sp, return_to: CEILING }
    }
}

/// One open call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub role: Role,
    pub entry: Entry,
    /// The node that gets its cycles, and that node's routine.
    pub node: NodeId,
    pub routine: RoutineId,
    pub is_modelled: bool,
    /// What the nodes of its calls hang from.
    pub below: Parent,
    /// Where its time is counted by call instruction.
    pub site_id: SiteId,
    /// Whether someone wants to know when it closes.
    pub is_watched: bool,
    /// The code that control was last known to be in: its routine's, or a tail that it shares with
    /// another. Empty once code has moved, until control is found again.
    pub span: Span,
    /// The Pascal string that it has given to the 1987 profiler, or 0.
    pub pushed_name: Address,
}

impl Frame {
    pub fn new(role: Role, entry: Entry, node: NodeId, routine: RoutineId, below: Parent) -> Self {
        Self {
            role,
            entry,
            node,
            routine,
            is_modelled: !role.is_routine(),
            below,
            site_id: SiteId::NONE,
            is_watched: false,
            span: Span::default(),
            pushed_name: Address::default(),
        }
    }

    /// A frame whose cycles go wherever this one's do.
    pub fn extension(&self, role: Role, entry: Entry) -> Self {
        let Self { node, routine, below, is_modelled, site_id, .. } = *self;
        Self { is_modelled, site_id, ..Self::new(role, entry, node, routine, below) }
    }

    /// Whether it is a frame of the guest's code, and of this routine.
    pub fn runs(&self, routine: RoutineId) -> bool {
        self.role.is_routine() && self.routine == routine
    }
}
