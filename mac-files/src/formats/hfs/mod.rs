//! HFS disk images (Inside Macintosh: Files, "Data Organization on Volumes").

mod btree;
mod catalog;
mod disk;

use super::{Budget, Format, Problem, Shape};
use crate::Volume;
use crate::bytes::BigEndian;

pub(super) const FORMAT: Format = Format { name: "HFS", shape: Shape::Disk, recognises, read };

const SECTOR: usize = 512;
/// The master directory block follows the two boot blocks.
const MASTER_BLOCK: usize = 2 * SECTOR;

fn read(_: &str, image: &[u8], budget: &mut Budget) -> Result<Volume, Problem> {
    if image.holds_at(MASTER_BLOCK + 124, b"H+") {
        return Err(Problem::Unsupported {
            format: "an HFS Plus disk image".into(),
            advice: "Copy the application to a Mac OS Standard (HFS) image or a MacBinary file.",
        });
    }
    catalog::read(&disk::Disk::open(image)?, budget)
}

fn recognises(image: &[u8]) -> bool {
    image.holds_at(MASTER_BLOCK, b"BD")
        && image.size32_at(MASTER_BLOCK + 20).is_some_and(|block| block > 0 && block % SECTOR == 0)
}
