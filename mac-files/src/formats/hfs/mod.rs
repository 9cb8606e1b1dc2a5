//! HFS disk images (Inside Macintosh: Files, "Data Organization on Volumes").

mod btree;
mod catalog;
mod disk;

use super::master_block::{HFS, MASTER_BLOCK, is_short_volume, is_volume};
use super::{Budget, Format, Problem, Shape};
use crate::Volume;
use crate::bytes::BigEndian;

pub(super) const FORMAT: Format =
    Format { name: "HFS", shape: Shape::Disk, recognises: |image| is_volume(image, HFS), read };

/// Where an HFS volume says that it is only the wrapper of another kind.
const EMBEDDED_SIGNATURE: usize = MASTER_BLOCK + 124;

fn read(_: &str, image: &[u8], budget: &mut Budget) -> Result<Volume, Problem> {
    if image.holds_at(EMBEDDED_SIGNATURE, b"H+") {
        return Err(Problem::Unsupported {
            format: "an HFS Plus disk image".into(),
            advice: "Copy the application to a Mac OS Standard (HFS) image or a MacBinary file.",
        });
    }
    // An image may end with its last block in use, so a short one is tried all the same.
    match disk::Disk::open(image).and_then(|disk| catalog::read(&disk, budget)) {
        Err(Problem::Damaged(_)) if is_short_volume(image) => {
            Err("it is cut short, unless it is a compressed Disk Copy 6 image, which vblprof cannot read".into())
        }
        outcome => outcome,
    }
}
