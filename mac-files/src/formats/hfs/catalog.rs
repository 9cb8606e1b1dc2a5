//! The catalog: a record for each folder and file, under its parent's number and its name.

use std::collections::BTreeMap;

use super::btree::{self, Record};
use super::disk::{Disk, Fork};
use crate::bytes::BigEndian;
use crate::formats::{Budget, Problem, add_folder};
use crate::volume::join;
use crate::{FinderInfo, MacFile, Volume, mac_roman};

const FOLDER_RECORD: u8 = 1;
const FILE_RECORD: u8 = 2;
const ROOT_FOLDER: u32 = 2;
const UNREADABLE: &str = "its catalog cannot be read";

// Offsets in a key, and in a folder's record.
const KEY_PARENT: usize = 1;
const KEY_NAME: usize = 5;
const FOLDER_ID: usize = 6;

// Offsets in a file's record.
const FINDER_INFO: usize = 4;
const FILE_ID: usize = 20;
const DATA_LENGTH: usize = 26;
const RESOURCE_LENGTH: usize = 36;
const CREATED: usize = 44;
const MODIFIED: usize = 48;
const EXTENDED_INFO: usize = 56;
const DATA_EXTENTS: usize = 74;
const RESOURCE_EXTENTS: usize = 86;

pub(super) fn read(disk: &Disk, budget: &mut Budget) -> Result<Volume, Problem> {
    let tree = disk.catalog().ok_or(UNREADABLE)?;
    let mut children: BTreeMap<u32, Vec<Record>> = BTreeMap::new();
    for record in btree::records(&tree).ok_or(UNREADABLE)? {
        children.entry(record.key.u32_at(KEY_PARENT).ok_or(UNREADABLE)?).or_default().push(record);
    }

    let mut volume = Volume::new(disk.name());
    let mut folders = vec![(ROOT_FOLDER, String::new())];
    while let Some((id, folder)) = folders.pop() {
        // Removing them means that a folder which claims to hold itself is still read once.
        for Record { key, data } in children.remove(&id).unwrap_or_default() {
            let name = mac_roman::decode(key.pascal_at(KEY_NAME).ok_or(UNREADABLE)?);
            match data.u8_at(0) {
                Some(FOLDER_RECORD) => {
                    let id = data.u32_at(FOLDER_ID).ok_or(UNREADABLE)?;
                    folders.push((id, add_folder(&mut volume, &folder, &name, budget)?));
                }
                Some(FILE_RECORD) => {
                    let path = join(&folder, &name);
                    let file = read_file(disk, name, data)
                        .ok_or_else(|| Problem::Damaged(format!("part of {path} is missing")))?;
                    budget.spend_on(&file)?;
                    volume.add_file(&folder, file);
                }
                _ => {}
            }
        }
    }
    Ok(volume)
}

fn read_file(disk: &Disk, name: String, record: &[u8]) -> Option<MacFile> {
    let id = record.u32_at(FILE_ID)?;
    let info = [record.slice_at(FINDER_INFO, 16)?, record.slice_at(EXTENDED_INFO, 16)?];
    let fork = |fork, length, extents| {
        disk.fork(id, fork, record.size32_at(length)?, record.array_at(extents)?)
    };
    Some(MacFile {
        name,
        info: FinderInfo::from_bytes(&info.concat()),
        created: record.u32_at(CREATED)?,
        modified: record.u32_at(MODIFIED)?,
        data: fork(Fork::Data, DATA_LENGTH, DATA_EXTENTS)?,
        resources: fork(Fork::Resource, RESOURCE_LENGTH, RESOURCE_EXTENTS)?,
    })
}
