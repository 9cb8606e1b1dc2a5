//! StuffIt archives.

use mac_files::{MacFile, mac_roman};
use stuffit::{SitArchive, SitEntry};

const CHECKSUM: crc::Crc<u16> = crc::Crc::<u16>::new(&crc::CRC_16_ARC);

/// A version 5 archive from the `stuffit` crate, with the file in a folder.
pub fn version_5(file: &MacFile, method: u8) -> Vec<u8> {
    let mut archive = SitArchive::new();
    archive.add_entry(SitEntry { name: "Dir".into(), is_folder: true, ..SitEntry::default() });
    archive.add_entry(SitEntry {
        name: format!("Dir/{}", file.name),
        data_fork: file.data.clone(),
        resource_fork: file.resources.clone(),
        file_type: file.info.file_type.0,
        creator: file.info.creator.0,
        ..SitEntry::default()
    });
    archive.serialize_with_method(method).unwrap()
}

/// A classic entry, with its resource fork stored and its data fork as `packed`.
pub fn entry(file: &MacFile, method: u8, packed: &[u8]) -> Vec<u8> {
    let name = mac_roman::encode(&file.name);
    let mut header = [&[0, method, name.len() as u8][..], &name].concat();
    header.resize(66, 0);
    header.extend(&file.info.to_bytes()[..10]);
    let lengths =
        [&file.resources, &file.data, &file.resources, packed].map(|fork: &[u8]| fork.len() as u32);
    header.extend(
        [file.created, file.modified].iter().chain(&lengths).flat_map(|long| long.to_be_bytes()),
    );
    header.extend(
        [&file.resources, &file.data].iter().flat_map(|fork| CHECKSUM.checksum(fork).to_be_bytes()),
    );
    header.resize(110, 0);
    [&header[..], &CHECKSUM.checksum(&header).to_be_bytes(), &file.resources, packed].concat()
}

pub fn classic(entries: &[Vec<u8>]) -> Vec<u8> {
    let entries = entries.concat();
    [
        &b"SIT!\0\x01"[..],
        &(22 + entries.len() as u32).to_be_bytes(),
        b"rLau\x01\0\0\0\0\0\0\0",
        &entries,
    ]
    .concat()
}

/// Method 2, as Unix `compress` writes it before its table fills.
pub fn lzw(bytes: &[u8]) -> Vec<u8> {
    let mut strings = std::collections::BTreeMap::new();
    let (mut bits, mut code) = (Vec::new(), usize::from(bytes[0]));
    for next in bytes[1..].iter().map(Some).chain([None]) {
        if let Some(&longer) = strings.get(&(code, next)) {
            code = longer;
            continue;
        }
        let free = 257 + strings.len();
        let width = (9..).find(|width| free <= 1 << width).unwrap();
        bits.extend((0..width).map(|index| (code >> index & 1) as u8));
        strings.insert((code, next), free);
        code = next.map_or(0, |&byte| byte.into());
    }
    bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |sum, bit| sum << 1 | bit)).collect()
}
