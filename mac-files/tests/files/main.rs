//! Tests of the public API, on files that they build themselves.

mod applications;
mod build;
mod containers;
mod damage;
mod downloads;
mod host;
mod limits;
mod resource_forks;
mod stuffit_archives;
