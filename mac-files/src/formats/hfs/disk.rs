//! Allocation blocks, and the extents that join them into forks.

use std::collections::BTreeMap;

use super::{Problem, btree};
use crate::bytes::BigEndian;
use crate::formats::master_block::{BLOCK_SIZE, MASTER_BLOCK, SECTOR};
use crate::mac_roman;

/// Three runs of blocks, each a first block and a count.
pub(super) type Extents = [u8; 12];

const EXTENTS_FILE: u32 = 3;
const CATALOG_FILE: u32 = 4;

// Offsets in the master directory block. Each tree has its length there, and then its extents.
const FIRST_BLOCK_SECTOR: usize = 28;
const VOLUME_NAME: usize = 36;
const EXTENTS_TREE: usize = 130;
const CATALOG_TREE: usize = 146;

// Offsets in the key of overflowing extents.
const KEY_FORK: usize = 0;
const KEY_FILE: usize = 1;
const KEY_BLOCK: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fork {
    Data,
    Resource,
}

pub(super) struct Disk<'a> {
    master: &'a [u8],
    blocks: &'a [u8],
    block_size: usize,
    /// The extents after a fork's first three, by file, fork and the fork's block that they start at.
    overflow: BTreeMap<(u32, Fork, usize), Extents>,
}

impl<'a> Disk<'a> {
    pub fn open(image: &'a [u8]) -> Result<Self, Problem> {
        let mut disk = Self::without_overflow(image).ok_or("it is cut short")?;
        disk.overflow = disk.read_overflow().ok_or("its table of extents cannot be read")?;
        Ok(disk)
    }

    fn without_overflow(image: &'a [u8]) -> Option<Self> {
        let master = image.slice_at(MASTER_BLOCK, SECTOR)?;
        Some(Self {
            master,
            blocks: image.get(master.size16_at(FIRST_BLOCK_SECTOR)? * SECTOR..)?,
            block_size: master.size32_at(BLOCK_SIZE)?,
            overflow: BTreeMap::new(),
        })
    }

    fn read_overflow(&self) -> Option<BTreeMap<(u32, Fork, usize), Extents>> {
        let tree = self.tree(EXTENTS_FILE, EXTENTS_TREE)?;
        let entry = |btree::Record { key, data }| {
            let fork = if key.u8_at(KEY_FORK)? == 0 { Fork::Data } else { Fork::Resource };
            Some(((key.u32_at(KEY_FILE)?, fork, key.size16_at(KEY_BLOCK)?), data.array_at(0)?))
        };
        btree::records(&tree)?.into_iter().map(entry).collect()
    }

    pub fn name(&self) -> String {
        mac_roman::decode(self.master.pascal_at(VOLUME_NAME).unwrap_or_default())
    }

    pub fn catalog(&self) -> Option<Vec<u8>> {
        self.tree(CATALOG_FILE, CATALOG_TREE)
    }

    /// One of the two files whose length and extents are in the master directory block.
    fn tree(&self, file: u32, at: usize) -> Option<Vec<u8>> {
        self.fork(file, Fork::Data, self.master.size32_at(at)?, self.master.array_at(at + 4)?)
    }

    /// A fork's bytes, or `None` if some are not on the disk.
    pub fn fork(
        &self,
        file: u32,
        fork: Fork,
        length: usize,
        mut extents: Extents,
    ) -> Option<Vec<u8>> {
        if length > self.blocks.len() {
            return None;
        }
        let mut bytes = Vec::with_capacity(length);
        loop {
            let before = bytes.len();
            for extent in extents.chunks_exact(4) {
                let start = extent.size16_at(0)?.checked_mul(self.block_size)?;
                let size = extent.size16_at(2)?.checked_mul(self.block_size)?;
                bytes.extend(self.blocks.slice_at(start, size.min(length - bytes.len()))?);
                if bytes.len() == length {
                    return Some(bytes);
                }
            }
            if bytes.len() == before {
                return None;
            }
            extents = *self.overflow.get(&(file, fork, bytes.len() / self.block_size))?;
        }
    }
}
