//! StuffIt archives.

use mac_files::{MacFile, mac_roman};
use stuffit::{SitArchive, SitEntry};

/// Of a classic entry.
pub const HEADER: usize = 112;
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
    header.resize(HEADER, 0);
    seal(&mut header);
    [&header[..], &file.resources, packed].concat()
}

/// Gives a classic entry's header its checksum.
pub fn seal(header: &mut [u8]) {
    let checksum = CHECKSUM.checksum(&header[..HEADER - 2]);
    header[HEADER - 2..HEADER].copy_from_slice(&checksum.to_be_bytes());
}

/// The start of a classic folder, what it holds, and its end.
pub fn folder(name: &str, members: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let bracket = |marker| [entry(&MacFile::new(name), marker, &[])];
    [&bracket(0x20), members, &bracket(0x21)].concat()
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
