//! Builders for the files that the tests open.

pub mod hfs;
pub mod sit;

use std::io::{Cursor, Write};

use mac_files::{MacFile, ResType, Resource, ResourceFork, Volume};
use zip::write::{SimpleFileOptions, ZipWriter};

pub fn with_resource(name: &str, file_type: &[u8; 4], kind: &[u8; 4]) -> MacFile {
    let fork = ResourceFork::from_iter([Resource::new(ResType::new(kind), 0, vec![7; 24])]);
    let mut file = MacFile::new(name);
    file.info.file_type = ResType::new(file_type);
    file.info.creator = ResType::new(b"TEST");
    file.info.flags = 0x2140;
    (file.created, file.modified) = (0x9C00_0000, 0xC000_0001);
    file.resources = fork.to_bytes().unwrap();
    file
}

pub fn application(name: &str) -> MacFile {
    with_resource(name, b"APPL", b"CODE")
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn paths(volume: &Volume) -> Vec<&str> {
    volume.files().map(|(path, _)| path).collect()
}

pub fn refusal(name: &str, bytes: impl Into<Vec<u8>>) -> String {
    Volume::from_bytes(name, bytes).unwrap_err().to_string()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn mfs(file: &MacFile, format: macfs::ImageFormat) -> Vec<u8> {
    let mut disk = macfs::MfsVolume::format(400 * 1024, "Flat", format).unwrap();
    disk.create_file(&file.name, file.info.file_type.0, file.info.creator.0).unwrap();
    disk.write_fork(&file.name, macfs::Fork::Data, &file.data).unwrap();
    disk.write_fork(&file.name, macfs::Fork::Resource, &file.resources).unwrap();
    let mut image = Cursor::new(Vec::new());
    disk.save_to(&mut image).unwrap();
    image.into_inner()
}

/// The run-length code of RFC 1741.
pub fn run_length(bytes: &[u8]) -> Vec<u8> {
    let runs = bytes.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(255));
    let code = |run: &[u8]| {
        let first: &[u8] = if run[0] == 0x90 { &[0x90, 0] } else { &run[..1] };
        [first, &[0x90, run.len() as u8][..if run.len() > 1 { 2 } else { 0 }]].concat()
    };
    runs.flat_map(code).collect()
}

/// BinHex as RFC 1741 has it, less the notice, in lines of 64 characters.
pub fn bin_hex(file: &MacFile) -> String {
    const ALPHABET: &[u8] = b"!\"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr";
    let name = mac_files::mac_roman::encode(&file.name);
    let lengths = [&file.data, &file.resources].map(|fork| (fork.len() as u32).to_be_bytes());
    let header =
        [&[name.len() as u8][..], &name, &[0], &file.info.to_bytes()[..10], lengths.as_flattened()]
            .concat();
    let checksum =
        |section| crc::Crc::<u16>::new(&crc::CRC_16_XMODEM).checksum(section).to_be_bytes();
    let sections = [&header[..], &file.data, &file.resources]
        .map(|section| [section, &checksum(section)].concat());
    let mut text = b":".to_vec();
    for group in run_length(&sections.concat()).chunks(3) {
        let bits =
            (0..3).fold(0, |bits, index| bits << 8 | usize::from(*group.get(index).unwrap_or(&0)));
        text.extend([18, 12, 6, 0].map(|shift| ALPHABET[bits >> shift & 63]));
    }
    text.push(b':');
    String::from_utf8(text.chunks(64).collect::<Vec<_>>().join(&b'\n')).unwrap()
}
