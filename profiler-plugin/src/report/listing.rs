//! Disassembly, with the names of what it calls.

use std::collections::{BTreeMap, BTreeSet};

use emu_core::Address;
use emu_core::cpu::{Instruction, decode};

use super::study::Study;
use crate::recording::{Kind, Place, RoutineId};

pub(crate) struct Listing<'a> {
    study: &'a Study<'a>,
    starts: BTreeMap<Place, RoutineId>,
    /// By caller and offset. The tree keeps only the first site of each call, so some are missing.
    callees: BTreeMap<(RoutineId, u32), BTreeSet<RoutineId>>,
    waiters: BTreeSet<RoutineId>,
}

impl<'a> Listing<'a> {
    pub(crate) fn new(study: &'a Study) -> Self {
        let recording = &*study.recording;
        let starts = recording
            .routines
            .iter()
            .zip(0..)
            .filter_map(|(routine, id)| Some((routine.place?, RoutineId(id))));
        let mut listing = Self {
            study,
            starts: starts.collect(),
            callees: BTreeMap::new(),
            waiters: study.waiters(),
        };
        for node in &recording.nodes {
            let Some(caller) = node.parent.map(|parent| recording[parent].routine) else {
                continue;
            };
            if let Some(site) = node.call_site.filter(|_| study.kind(node.routine) != Kind::Idle) {
                listing.callees.entry((caller, site)).or_default().insert(node.routine);
            }
        }
        listing
    }

    /// Whether some of the routine's instructions are a polling loop, whose cycles are idle time.
    pub(crate) fn waits(&self, routine: RoutineId) -> bool {
        self.waiters.contains(&routine)
    }

    /// The place and the text of an instruction. Addresses in the text are offsets, as places are.
    pub(crate) fn line(&self, id: RoutineId, offset: u32) -> (String, String) {
        let routine = &self.study.recording[id];
        let Some(start) = routine.place else { return (format!("0x{offset:X}"), String::new()) };
        let place = Place { offset, ..start };
        let word = |at: Address| {
            let code = routine.code.get(at.get().checked_sub(start.offset)? as usize..)?;
            code.first_chunk().map(|&word| u16::from_be_bytes(word))
        };
        let decoded = decode(Address::new(offset), |at| word(at).unwrap_or(0));
        let is_whole = word(Address::new(offset) + (decoded.length - 2)).is_some();
        let text =
            if is_whole { self.annotated(id, place, decoded.instruction) } else { "?".into() };
        (super::study::printable(&place.to_string()), text)
    }

    fn annotated(&self, routine: RoutineId, place: Place, instruction: Instruction) -> String {
        let by_target = instruction
            .target()
            .and_then(|to| self.starts.get(&Place { offset: to.get(), ..place }));
        let seen = self.callees.get(&(routine, place.offset));
        let callees = seen.into_iter().flatten().chain(by_target.filter(|_| seen.is_none()));
        match callees.map(|&callee| self.study.name(callee)).collect::<Vec<_>>().join(", ").as_str()
        {
            "" => instruction.to_string(),
            names => format!("{:<24} ; {names}", instruction.to_string()),
        }
    }
}
