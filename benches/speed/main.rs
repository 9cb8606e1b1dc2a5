//! Measures what docs/speed.md reports.
//!
//! ```text
//! cargo bench --bench speed -- [--rounds N] [--workloads DIR] [FILE[#APPLICATION]]...
//! ```

#[cfg(unix)]
mod command;
#[cfg(unix)]
mod measure;
#[cfg(unix)]
mod peer;
#[cfg(unix)]
mod workloads;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// A folder of flat `.bin` images, each of which ends at a STOP with a checksum in D0
    #[arg(long, value_name = "DIR")]
    workloads: Option<PathBuf>,
    /// How many times to run everything
    #[arg(long, default_value = "7")]
    rounds: NonZeroUsize,
    /// Applications to time, besides the samples. `FILE#NAME` picks one in an archive
    #[arg(value_name = "FILE")]
    applications: Vec<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[cfg(unix)]
fn main() -> anyhow::Result<()> {
    let Arguments { workloads, rounds, applications, .. } = Arguments::parse();
    // A child's peak memory starts from its parent's, so these go first.
    command::report(&applications, rounds.get())?;
    match workloads {
        Some(folder) => workloads::report(&folder, rounds.get())?,
        None => println!("Give --workloads DIR to race r68k."),
    }
    Ok(())
}

#[cfg(not(unix))]
fn main() -> anyhow::Result<()> {
    Arguments::parse();
    anyhow::bail!("the benchmark reads CPU time with getrusage, which only Unix has")
}
