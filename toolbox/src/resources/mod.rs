//! The Resource Manager.

use std::collections::BTreeMap;

use emu_core::Notice;
use mac_files::ResourceFork;

use crate::memory;
use crate::prelude::*;
use crate::trap::Routine;

pub(crate) const MODULES: &[&[Routine]] = &[TRAPS];

traps! {
    0xA9A0 GetResource(kind: ResType, id: i16) -> Handle => get_resource;
}

#[derive(Default)]
pub(crate) struct State {
    forks: Vec<ResourceFork>,
    loaded: BTreeMap<(ResType, i16), Handle>,
}

pub(crate) fn open_system_file(mac: &mut Mac, fork: ResourceFork) -> Trap {
    mac.state.resources.forks.push(fork);
    Ok(())
}

pub(crate) fn open_application(mac: &mut Mac, fork: &ResourceFork) -> Trap {
    open_system_file(mac, fork.clone())
}

pub(crate) fn get_resource(mac: &mut Mac, kind: ResType, id: i16) -> Trap<Handle> {
    let state = &mac.state.resources;
    if let Some(&handle) =
        state.loaded.get(&(kind, id)).filter(|&&handle| !mac.deref(handle).is_nil())
    {
        return Ok(handle);
    }
    let Some(resource) = state.forks.iter().rev().find_map(|fork| fork.get(kind, id)) else {
        return Ok(Handle::NIL);
    };
    let data = resource.data.clone();
    let handle = memory::handle_with_bytes(mac, &data)?;
    mac.state.resources.loaded.insert((kind, id), handle);
    let start = mac.deref::<u8>(handle).address();
    mac.machine.announce(Notice::ResourceLoaded {
        kind: kind.0,
        id,
        bytes: start..start + data.len() as u32,
    });
    Ok(handle)
}
