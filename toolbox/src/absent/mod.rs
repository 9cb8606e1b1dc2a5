//! Managers with nothing to work on: there is no printer, no floppy drive, and balloons are off.

mod balloons;
mod printing;
#[cfg(test)]
mod tests;

use crate::prelude::*;
use crate::trap::Routine;

pub(crate) use balloons::State;

pub(crate) const MODULES: &[&[Routine]] = &[TRAPS, balloons::TRAPS, printing::TRAPS];

traps! {
    0xA9E9/0 DIBadMount(place: Point, message: u32) -> OsErr => |_, _, _| NO_SUCH_DRIVE;
    0xA9E9/2 DILoad() => |_| ();
    0xA9E9/4 DIUnload() => |_| ();
    0xA9E9/6 DIFormat(drive: i16) -> OsErr => |_, _| NO_SUCH_DRIVE;
    0xA9E9/8 DIVerify(drive: i16) -> OsErr => |_, _| NO_SUCH_DRIVE;
    0xA9E9/10 DIZero(drive: i16, name: Ptr<Str255>) -> OsErr => |_, _, _| NO_SUCH_DRIVE;
}

const NO_SUCH_DRIVE: OsErr = OsErr(-56);
