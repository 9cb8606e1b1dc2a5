//! The Script Manager's variables. Roman is the only script.

use std::collections::BTreeMap;

use crate::environment::is_system_7;
use crate::prelude::*;

traps! {
    0xA8B5/0x82000000 FontScript() -> i16 => |_| ROMAN;
    0xA8B5/0x82000002 IntlScript() -> i16 => |_| ROMAN;
    0xA8B5/0x82020006 Font2Script(font: i16) -> i16 => |_, _| ROMAN;
    0xA8B5/0x80020004 KeyScript(script: i16) => |_, _| ();
    0xA8B5/0x84020008 GetEnvirons(verb: i16) -> u32 => |mac, verb| get(mac, Owner::Manager, verb);
    0xA8B5/0x8206000A SetEnvirons(verb: i16, value: u32) -> Status => |mac, verb, value| set(mac, Owner::Manager, verb, value);
    0xA8B5/0x8404000C GetScript(script: i16, verb: i16) -> u32
        => |mac, script, verb| if script > ROMAN { 0 } else { get(mac, Owner::Roman, verb) };
    0xA8B5/0x8208000E SetScript(script: i16, verb: i16, value: u32) -> Status => set_script;
}

/// Negative codes stand for the System's script or the font's, and so for this one.
const ROMAN: i16 = 0;
const BAD_VERB: OsErr = OsErr(-1);
const BAD_SCRIPT: OsErr = OsErr(-2);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Manager,
    Roman,
}

/// The variables that the application has set.
#[derive(Default)]
pub(crate) struct State(BTreeMap<(Owner, i16), u32>);

fn get(mac: &Mac, owner: Owner, verb: i16) -> u32 {
    const GENEVA: u32 = 3;
    const MONACO: u32 = 4;
    let family_and_size = |family: u32, size: u32| family << 16 | size;

    mac.state.scripts.0.get(&(owner, verb)).copied().unwrap_or_else(|| match (owner, verb) {
        (_, 0) => version(mac),
        // How many scripts are enabled, and whether this one is.
        (Owner::Manager, 4) => 1,
        (Owner::Roman, 4) => 0xFF,
        // The application font, then each font with its size.
        (Owner::Roman, 14) => GENEVA,
        (Owner::Roman, 72) => family_and_size(MONACO, 9),
        (Owner::Roman, 74 | 80) => family_and_size(GENEVA, 12),
        (Owner::Roman, 76 | 82) => family_and_size(GENEVA, 9),
        (Owner::Roman, 78) => family_and_size(0, 12),
        // Every style is valid.
        (Owner::Roman, 84) => 0x7F,
        _ => 0,
    })
}

pub(crate) fn version(mac: &Mac) -> u32 {
    if is_system_7(mac) { 0x0700 } else { 0x0217 }
}

fn set(mac: &mut Mac, owner: Owner, verb: i16, value: u32) -> Trap {
    let last = if owner == Owner::Manager { 42 } else { 86 };
    if !(0..=last).contains(&verb) || verb % 2 != 0 {
        return Err(BAD_VERB.into());
    }
    mac.state.scripts.0.insert((owner, verb), value);
    Ok(())
}

fn set_script(mac: &mut Mac, script: i16, verb: i16, value: u32) -> Trap {
    if script > ROMAN { Err(BAD_SCRIPT.into()) } else { set(mac, Owner::Roman, verb, value) }
}
