//! The outputs that other programs read.

pub(super) mod csv;
mod figures;
pub(super) mod json;
pub(super) mod markdown;
