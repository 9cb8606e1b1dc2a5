use super::balloons::HELP_IS_OFF;
use super::printing::{NO_PRINTER, PrintRecord};
use crate::memory;
use crate::prelude::*;
use crate::testing::boot;

const PR_GLUE: u16 = 0xA8FD;
const PACK_14: u16 = 0xA830;

#[test]
fn printing_fails_for_want_of_a_printer_but_pages_have_a_size() {
    let mac = &mut boot();
    mac.trap::<()>(PR_GLUE, (0xC800_0000_u32,));
    assert_eq!(mac.trap::<OsErr>(PR_GLUE, (0xBA00_0000_u32,)), NO_PRINTER);
    let record: Handle<PrintRecord> = memory::new_handle(mac, 120).unwrap();
    assert_eq!([(); 2].map(|()| mac.trap::<bool>(PR_GLUE, (record, 0x5204_0498))), [true, false]);
    assert_eq!(mac.read(mac.deref(record).paper()).width(), 612);
    assert!(!mac.trap::<bool>(PR_GLUE, (record, 0x3204_0488)));
}

#[test]
fn balloons_stay_off() {
    let mac = &mut boot();
    assert_eq!(mac.selector_trap::<OsErr>(PACK_14, 0x0104, (true,)), HELP_IS_OFF);
    assert!(!mac.selector_trap::<bool>(PACK_14, 0x0003, ()));
}

#[test]
fn there_are_no_components_and_no_ports() {
    let mac = &mut boot();
    assert_eq!(mac.selector_trap::<u32>(0xA82A, 0x21, (ResType(*b"PREF"), 0)), 0);
    let block = mac.place([OsErr::NONE; 40]);
    assert_eq!(mac.os_trap(0xA0DD, 0, block).status(), OsErr::NONE);
    assert_eq!(mac.os_trap(0xA0DD, 1, block).status(), super::linking::NO_PORT);
    assert_eq!(mac.read(block)[8], super::linking::NO_PORT);
}
