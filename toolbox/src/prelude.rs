//! What nearly every manager needs.

pub(crate) use mac_files::ResType;

pub(crate) use crate::Mac;
pub(crate) use crate::error::{Catch, OsErr, Trap, Unwind, crash};
pub(crate) use crate::geometry::{Point, Rect};
pub(crate) use crate::guest::{Handle, PString, ProcPtr, Ptr, Stored, Str255, record};
pub(crate) use crate::trap::{A0, A1, D0, D1, OsStatus, Status, TrapWord, Work, traps};
