//! One module for each subcommand.

mod compare;
mod help;
mod info;
mod late_laps;
mod report;
mod run;

pub use compare::compare;
pub use help::{completions, man};
pub use info::info;
pub use report::report;
pub use run::run;
