//! HFS disk images (Inside Macintosh: Files, "Data Organization on Volumes"), bare or partitioned.

mod btree;
mod catalog;
mod disk;

use super::{Budget, Format, Problem, Shape};
use crate::Volume;
use crate::bytes::BigEndian;

pub(super) const FORMAT: Format = Format {
    name: "HFS",
    shape: Shape::Disk,
    recognises: |bytes| find_volume(bytes).is_some(),
    read,
};

const SECTOR: usize = 512;
/// The master directory block follows the two boot blocks.
const MASTER_BLOCK: usize = 2 * SECTOR;

fn read(_: &str, image: &[u8], budget: &mut Budget) -> Result<Volume, Problem> {
    let image = find_volume(image).ok_or("it holds no volume")?;
    if image.holds_at(MASTER_BLOCK + 124, b"H+") {
        return Err(Problem::Unsupported {
            format: "an HFS Plus disk image".into(),
            advice: "Copy the application to a Mac OS Standard (HFS) image or a MacBinary file.",
        });
    }
    catalog::read(&disk::Disk::open(image)?, budget)
}

/// The image from its volume's first sector on.
fn find_volume(image: &[u8]) -> Option<&[u8]> {
    let is_volume = |image: &&[u8]| {
        let block_size = image.size32_at(MASTER_BLOCK + 20);
        image.holds_at(MASTER_BLOCK, b"BD")
            && block_size.is_some_and(|size| size > 0 && size % SECTOR == 0)
    };
    let partitions =
        image.chunks_exact(SECTOR).skip(1).take_while(|entry| entry.starts_with(b"PM"));
    let partitions = partitions
        .filter(|entry| entry.holds_at(48, b"Apple_HFS\0"))
        .filter_map(|entry| image.get(entry.size32_at(8)?.checked_mul(SECTOR)?..));
    std::iter::once(image).chain(partitions).find(is_volume)
}
