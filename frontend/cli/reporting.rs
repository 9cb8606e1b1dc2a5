//! The options that shape reports, which a recording can take afterwards.

use std::path::PathBuf;

use clap::Args;
use profiler_plugin::report::{Format, ReportOptions};

#[derive(Args)]
#[command(next_help_heading = "Reporting")]
pub struct Reporting {
    /// Write a report, of the kind that the extension names; repeatable
    #[arg(short = 'o', long, value_name = "PATH", default_value = "-")]
    pub profile_out: Vec<PathBuf>,
    /// The report for .txt and for -, which is standard output
    #[arg(long, value_name = "NAME", default_value = "classic")]
    pub format: Format,
    /// Exit with status 3 when more than N laps are late
    #[arg(long, value_name = "N")]
    pub fail_late: Option<usize>,
}

impl Reporting {
    pub fn options(&self) -> ReportOptions {
        ReportOptions::default()
    }
}
