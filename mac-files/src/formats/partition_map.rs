//! The Apple partition map of a hard disk or a CD (Inside Macintosh: Devices, "SCSI Manager").

use super::{Budget, Format, Problem, Shape, without_extension};
use crate::bytes::BigEndian;
use crate::{MacFile, Volume};

pub(super) const FORMAT: Format = Format {
    name: "Apple partition map",
    shape: Shape::Archive,
    recognises: |image| entry_size(image).is_some(),
    read,
};

// Offsets in an entry of the map.
const FIRST_BLOCK: usize = 8;
const BLOCK_COUNT: usize = 12;
const KIND: usize = 48;

/// The map starts at the second block. A CD's blocks are the larger.
fn entry_size(image: &[u8]) -> Option<usize> {
    [512, 2048].into_iter().find(|&size| image.holds_at(size, b"PM\0\0"))
}

fn read(name: &str, image: &[u8], budget: &mut Budget) -> Result<Volume, Problem> {
    let block = entry_size(image).ok_or("it has no map")?;
    let entries = image.chunks_exact(block).skip(1).take_while(|entry| entry.starts_with(b"PM"));
    let is_mac = |entry: &&[u8]| {
        entry.holds_at(KIND, b"Apple_HFS\0") || entry.holds_at(KIND, b"Apple_MFS\0")
    };
    let mut volume = Volume::new(without_extension(name));
    for (index, entry) in entries.filter(is_mac).enumerate() {
        let bytes_at = |field| Some(entry.size32_at(field)?.saturating_mul(block));
        let rest = bytes_at(FIRST_BLOCK)
            .and_then(|start| image.get(start..))
            .ok_or("a partition lies past its end")?;
        let partition = &rest[..bytes_at(BLOCK_COUNT)
            .filter(|&size| size > 0)
            .unwrap_or(usize::MAX)
            .min(rest.len())];
        budget.spend(partition.len())?;
        volume.add_file("", MacFile::plain(format!("Partition {}", index + 1), partition.to_vec()));
    }
    if volume.files().next().is_none() {
        return Err("it has no Macintosh partition".into());
    }
    Ok(volume)
}
