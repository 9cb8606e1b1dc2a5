//! Tests of the public API, on files that they build themselves.

mod applications;
mod build;
mod containers;
mod host;
mod resource_forks;
