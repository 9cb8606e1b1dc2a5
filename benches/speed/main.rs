//! Measures what docs/speed.md reports.
//!
//! ```text
//! cargo bench --bench speed -- [--rounds N] [--workloads DIR] [--corpus DIR [--survey LIST]] [FILE[#APPLICATION]]...
//! ```

#[cfg(unix)]
mod command;
#[cfg(unix)]
mod measure;
#[cfg(unix)]
mod peer;
#[cfg(unix)]
mod qemu;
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
    /// A checkout of real applications, for the runs in runs/runs.toml
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// A table of applications in the corpus, to launch once in each way
    #[arg(long, value_name = "LIST", requires = "corpus")]
    survey: Option<PathBuf>,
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
    use command::Run;

    let Arguments { workloads, corpus, survey, rounds, applications, .. } = Arguments::parse();
    let files = command::SAMPLES.into_iter().chain(applications.iter().map(String::as_str));
    let mut runs = Vec::from_iter(files.map(Run::of));
    runs.extend(corpus.as_deref().map(Run::in_corpus).transpose()?.into_iter().flatten());
    // A child's peak memory starts from its parent's, so these go first.
    command::report_applications(&runs, rounds.get())?;
    command::report_start(rounds.get())?;
    if let Some((list, corpus)) = survey.zip(corpus) {
        command::report_survey(&list, &corpus)?;
    }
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
