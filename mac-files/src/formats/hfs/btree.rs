//! The B*-trees that hold the catalog and the overflowing extents. We want every record, so the
//! chain of leaves is enough and the index is never read.

use crate::bytes::BigEndian;

const NODE: usize = 512;
const LEAF: u8 = 0xFF;
/// In the header node.
const FIRST_LEAF: usize = 24;

// Offsets in any node.
const NEXT_NODE: usize = 0;
const KIND: usize = 8;
const RECORD_COUNT: usize = 10;

pub(super) struct Record<'a> {
    pub key: &'a [u8],
    pub data: &'a [u8],
}

/// Every record in order of key, or `None` if the tree is damaged.
pub(super) fn records(tree: &[u8]) -> Option<Vec<Record<'_>>> {
    let mut records = Vec::new();
    let mut next = tree.size32_at(FIRST_LEAF)?;
    // A chain that is longer than the tree runs in a circle.
    for _ in 0..tree.len() / NODE {
        if next == 0 {
            return Some(records);
        }
        let node =
            tree.slice_at(next.checked_mul(NODE)?, NODE).filter(|node| node[KIND] == LEAF)?;
        let offset = |index: usize| node.size16_at(NODE.checked_sub(2 * (index + 1))?);
        for index in 0..node.size16_at(RECORD_COUNT)? {
            let record = node.get(offset(index)?..offset(index + 1)?)?;
            let key = record.pascal_at(0)?;
            // An empty key marks a deleted record.
            if !key.is_empty() {
                records
                    .push(Record { key, data: record.get((1 + key.len()).next_multiple_of(2)..)? });
            }
        }
        next = node.size32_at(NEXT_NODE)?;
    }
    None
}
