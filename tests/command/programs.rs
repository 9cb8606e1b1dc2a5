//! Applications of a few instructions.

use mac_files::{MacFile, ResType, Resource, ResourceFork};

pub const RTS: u16 = 0x4E75;
pub const NOP: u16 = 0x4E71;
/// `BRA.S *`.
pub const HANG: u16 = 0x60FE;

pub fn bytes(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// `words`, an `RTS`, and a MacsBug name.
pub fn routine(name: &str, words: &[u16]) -> Vec<u8> {
    let mut code = bytes(&[words, &[RTS]].concat());
    code.push(0x80 | name.len() as u8);
    code.extend(name.bytes());
    code.resize(code.len().next_multiple_of(2) + 2, 0);
    code
}

/// A `Main` that calls `Inner`.
pub fn calling(inner: &[u16]) -> Vec<u8> {
    const BSR_SHORT: u16 = 0x6100;
    let to_inner = routine("Main", &[NOP]).len() as u16 - 2;
    [routine("Main", &[BSR_SHORT | to_inner]), routine("Inner", inner)].concat()
}

/// One segment, which starts at its first byte.
pub fn file(name: &str, code: &[u8]) -> MacFile {
    let (above_a5, below_a5, table_length, table_offset) = (40, 512, 8, 32);
    let header = [0, above_a5, 0, below_a5, 0, table_length, 0, table_offset];
    let mut fork = ResourceFork::default();
    fork.add(Resource::new(
        ResType::CODE,
        0,
        bytes(&[&header[..], &[0, 0x3F3C, 1, 0xA9F0]].concat()),
    ));
    fork.add(Resource::new(ResType::CODE, 1, [&bytes(&[0, 1]), code].concat()));

    let mut file = MacFile::new(name);
    file.info.file_type = ResType::APPL;
    file.resources = fork.to_bytes().unwrap();
    file
}

/// The same, as a MacBinary file.
pub fn application(code: &[u8]) -> Vec<u8> {
    file("Tiny", code).to_mac_binary()
}
