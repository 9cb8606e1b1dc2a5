//! Comparisons and reports of recordings that are written out here, so that every figure is known.

mod gates;
mod matching;
mod outputs;
mod reports;
mod support;
