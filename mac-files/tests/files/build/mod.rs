//! Builders for the files that the tests open.

pub mod hfs;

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
