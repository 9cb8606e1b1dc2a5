//! What can be told from an application's code without running it.

use emu_core::Address;
use emu_core::cpu::{Instruction, decode};
use mac_files::{ResType, Resource, ResourceFork};

const JUMP_TABLE: i16 = 0;
/// What a far-model segment has in place of its first word.
const FAR_HEADER: [u8; 2] = [0xFF, 0xFF];

pub fn segments(resources: &ResourceFork) -> Vec<&Resource> {
    let is_segment =
        |resource: &&Resource| resource.kind == ResType::CODE && resource.id != JUMP_TABLE;
    let mut segments: Vec<_> = resources.iter().filter(is_segment).collect();
    segments.sort_by_key(|segment| segment.id);
    segments
}

/// Told by the resources that each runtime needs to set up its globals.
pub fn compiler(resources: &ResourceFork) -> &'static str {
    let has = |kind: &[u8; 4]| resources.iter().any(|resource| resource.kind == ResType::new(kind));
    let has_segment =
        |name| segments(resources).iter().any(|segment| segment.name.as_deref() == Some(name));
    if has(b"RELA") {
        "Retro68"
    } else if has(b"ZERO") || has(b"DREL") || has(b"CREL") {
        "THINK C"
    } else if has(b"LSP ") {
        "THINK Pascal"
    } else if has_segment("%A5Init") {
        "MPW"
    } else if resources.get(ResType::new(b"DATA"), 0).is_some() {
        "CodeWarrior"
    } else {
        "unknown"
    }
}

/// The A-line words in each run of valid instructions that ends in a return or a jump. Data seldom
/// looks like that.
pub fn trap_words(resources: &ResourceFork) -> Vec<u16> {
    let mut words = Vec::new();
    for code in segments(resources).into_iter().map(|segment| &segment.data) {
        let word_at =
            |at: Address| code.get(at.get() as usize..).and_then(<[u8]>::first_chunk).copied();
        let (mut offset, mut run) =
            (if code.starts_with(&FAR_HEADER) { 40 } else { 4 }, Vec::new());
        while offset < code.len() as u32 {
            let decoded =
                decode(Address::new(offset), |at| word_at(at).map_or(0, u16::from_be_bytes));
            offset += decoded.length;
            match decoded.instruction {
                Instruction::LineA(word) => run.push(word),
                Instruction::Return | Instruction::Jump(_) => words.append(&mut run),
                Instruction::Illegal(_) | Instruction::LineF(_) => run.clear(),
                _ => {}
            }
        }
    }
    words
}
