//! The Component Manager, with no components. Gestalt does not offer it, but libraries call it unasked.

use crate::prelude::*;

traps! {
    0xA82A/0x03 CountComponents(description: Ptr) -> u32 => |_, _| 0;
    0xA82A/0x04 FindNextComponent(last: u32, description: Ptr) -> u32 => |_, _, _| NO_COMPONENT;
    0xA82A/0x07 OpenComponent(component: u32) -> u32 => |_, _| NO_COMPONENT;
    0xA82A/0x21 OpenDefaultComponent(kind: ResType, subtype: ResType) -> u32 => |_, _, _| NO_COMPONENT;
    0xA82A/0x08 CloseComponent(instance: u32) -> OsErr => |_, _| INVALID_COMPONENT;
}

const NO_COMPONENT: u32 = 0;
const INVALID_COMPONENT: OsErr = OsErr(-3000);
