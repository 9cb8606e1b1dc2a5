//! The catalog: a record for each folder and file, under its parent's number and its name.

use std::collections::BTreeMap;

use super::btree::{self, Record};
use super::disk::{Disk, Fork};
use crate::bytes::BigEndian;
use crate::formats::{Budget, Problem, check_folder_depth};
use crate::volume::join;
use crate::{FinderInfo, MacFile, Volume, mac_roman};

const FOLDER_RECORD: u8 = 1;
const FILE_RECORD: u8 = 2;
const ROOT_FOLDER: u32 = 2;
const UNREADABLE: &str = "its catalog cannot be read";

pub(super) fn read(disk: &Disk, budget: &mut Budget) -> Result<Volume, Problem> {
    let tree = disk.catalog().ok_or(UNREADABLE)?;
    let mut children: BTreeMap<u32, Vec<Record>> = BTreeMap::new();
    for record in btree::records(&tree).ok_or(UNREADABLE)? {
        children.entry(record.key.u32_at(1).ok_or(UNREADABLE)?).or_default().push(record);
    }

    let mut volume = Volume::new(disk.name());
    let mut folders = vec![(ROOT_FOLDER, String::new(), 0)];
    while let Some((id, folder, depth)) = folders.pop() {
        check_folder_depth(depth)?;
        // Removing them means that a folder which claims to hold itself is still read once.
        for Record { key, data } in children.remove(&id).unwrap_or_default() {
            let name = mac_roman::decode(key.pascal_at(5).ok_or(UNREADABLE)?);
            let path = join(&folder, &name);
            match data.u8_at(0) {
                Some(FOLDER_RECORD) => {
                    budget.spend(0)?;
                    folders.push((
                        data.u32_at(6).ok_or(UNREADABLE)?,
                        volume.add_folder(&path),
                        depth + 1,
                    ));
                }
                Some(FILE_RECORD) => {
                    let file = read_file(disk, name, data)
                        .ok_or_else(|| Problem::Damaged(format!("part of {path} is missing")))?;
                    budget.spend(file.data.len() + file.resources.len())?;
                    volume.add_file(&folder, file);
                }
                _ => {}
            }
        }
    }
    Ok(volume)
}

fn read_file(disk: &Disk, name: String, record: &[u8]) -> Option<MacFile> {
    let id = record.u32_at(20)?;
    Some(MacFile {
        name,
        info: FinderInfo::from_bytes(&[record.slice_at(4, 16)?, record.slice_at(56, 16)?].concat()),
        created: record.u32_at(44)?,
        modified: record.u32_at(48)?,
        data: disk.fork(id, Fork::Data, record.size32_at(26)?, record.array_at(74)?)?,
        resources: disk.fork(id, Fork::Resource, record.size32_at(36)?, record.array_at(86)?)?,
    })
}
