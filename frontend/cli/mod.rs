//! The command line.

mod comparing;
mod measuring;
mod reporting;
mod running;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand};

pub use comparing::Compare;
pub use measuring::Measuring;
pub use reporting::Reporting;
pub use running::{Attending, Running};

const EXAMPLES: &str = "\
Examples:
  vblprof sample:life --headless               profile a built-in sample
  vblprof Missile.zip -o report.txt            play in a window, and get the report on quitting
  vblprof Game.dsk --headless --script play.script -o run.vblp
  vblprof report run.vblp --format flat --top 20
  vblprof compare sample:life sample:life-tuned
  vblprof info Archive.sit

Exit status:
  0 done   1 bad input or output   2 wrong usage   3 a gate failed
  4 the guest crashed   130 Ctrl-C";

/// Runs a classic 68000 Macintosh application and says where its time goes. It needs no Apple ROM.
#[derive(Parser)]
#[command(name = "vblprof", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run an application and profile it; the word `run` may be left out
    #[command(after_help = EXAMPLES)]
    Run(Box<Run>),
    /// Make reports from a recording
    Report(Box<Report>),
    /// Say what changed between two builds, and fail on a regression
    #[command(after_help = comparing::EXAMPLES)]
    Compare(Box<Compare>),
    /// Say what is in a file: applications, segments, names, and traps that vblprof lacks
    Info(Info),
    /// Write out the profile kit, for Retro68 and for THINK C, with which a program profiles itself
    Kit {
        /// Where to put it; a file that is there already is never changed
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Args)]
pub struct Run {
    /// An application, an archive or disk image that holds one, or sample:NAME
    #[arg(value_name = "APP")]
    pub file: PathBuf,
    #[command(flatten)]
    pub attending: Attending,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub measuring: Measuring,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
#[command(mut_args = hide_measuring)]
pub struct Report {
    /// A .vblp file, as `run -o FILE.vblp` writes it
    pub recording: PathBuf,
    #[command(flatten)]
    pub reporting: Reporting,
    /// Taken only to say how to get what they ask for.
    #[command(flatten)]
    pub measuring: Measuring,
}

fn hide_measuring(option: clap::Arg) -> clap::Arg {
    let is_measuring = option.get_help_heading() == Some(measuring::HEADING);
    option.hide(is_measuring)
}

#[derive(Args)]
pub struct Info {
    /// An application, an archive or disk image, or sample:NAME
    pub file: PathBuf,
    /// Describe only this application
    #[arg(long, value_name = "NAME")]
    pub app: Option<String>,
}

/// Wrong usage that only shows once the arguments are put together.
#[derive(Debug)]
pub struct Misuse(pub String);

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Misuse {}

pub fn parse() -> Command {
    Cli::parse_from(std::env::args_os().take(1).chain(arguments())).command
}

/// The arguments, with the `run` that may have been left out.
pub fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let is_command = |word: &OsString| {
        Cli::command().find_subcommand(word).is_some()
            || ["help", "-h", "--help", "-V", "--version"].iter().any(|own| word == own)
    };
    if arguments.first().is_some_and(|first| !is_command(first)) {
        arguments.insert(0, "run".into());
    }
    arguments
}

/// The options of this command, each with any value.
pub fn given_options() -> Vec<Vec<String>> {
    let mut groups = group(arguments().into_iter().map(|word| word.to_string_lossy().into_owned()));
    groups.retain(|words| words[0].starts_with('-'));
    groups
}

/// Whether the option sets up a run or acts during it.
pub fn acts_on_run(flag: &str) -> bool {
    is_among::<Running>(flag) || is_among::<Measuring>(flag)
}

/// Whether `flag` is one of the options of `A`.
pub fn is_among<A: Args>(flag: &str) -> bool {
    let options = A::augment_args(clap::Command::new("options"));
    options.get_arguments().any(|option| is_flag_of(option, flag))
}

/// Splits a command's arguments so that each option, with any value, stands alone.
pub fn group(words: impl IntoIterator<Item = String>) -> Vec<Vec<String>> {
    let run = Run::augment_args(clap::Command::new("run"));
    let takes_value = |flag: &str| {
        run.get_arguments()
            .any(|option| is_flag_of(option, flag) && option.get_action().takes_values())
    };
    let (mut groups, mut words) = (Vec::new(), words.into_iter());
    while let Some(word) = words.next() {
        groups.push(match word.split_once('=') {
            Some((flag, value)) if takes_value(flag) => vec![flag.into(), value.into()],
            _ if takes_value(&word) => [word].into_iter().chain(words.next()).collect(),
            _ => vec![word],
        });
    }
    groups
}

fn is_flag_of(option: &clap::Arg, flag: &str) -> bool {
    let (long, short) = (option.get_long(), option.get_short());
    long.is_some_and(|long| flag == format!("--{long}"))
        || short.is_some_and(|short| flag == format!("-{short}"))
}

#[test]
fn the_declarations_are_consistent() {
    Cli::command().debug_assert();
}
