//! gzip, which disk images often come in.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::{Budget, Format, Problem, Shape};
use crate::{MacFile, Volume};

pub(super) const FORMAT: Format = Format {
    name: "gzip",
    shape: Shape::Stream,
    recognises: |bytes| bytes.starts_with(b"\x1F\x8B\x08"),
    read,
};

fn read(name: &str, bytes: &[u8], budget: &mut Budget) -> Result<Volume, Problem> {
    let damage = |error: std::io::Error| Problem::Damaged(error.to_string());
    // The stated size is kept modulo 4 GiB, so the real one is measured before any is allocated.
    let mut measured = MultiGzDecoder::new(bytes).take(budget.bytes_left() as u64 + 1);
    let size = std::io::copy(&mut measured, &mut std::io::sink()).map_err(damage)? as usize;
    budget.spend(size)?;
    let mut contents = Vec::with_capacity(size);
    MultiGzDecoder::new(bytes).read_to_end(&mut contents).map_err(damage)?;
    Ok(Volume::of_one(MacFile::plain(name.strip_suffix(".gz").unwrap_or(name), contents)))
}
