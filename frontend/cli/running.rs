//! The options that set up the machine and its input.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use emu_core::{Model, RamSize};
use toolbox::Partition;
use vblprof::DiskKind;

use crate::date;
use crate::window::Speed;

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Which application in an archive or disk image: its name, or the end of its Folder:Name path
    #[arg(long, value_name = "NAME")]
    pub app: Option<String>,
    /// No window, at full speed; the default where there is no display
    #[arg(long)]
    pub headless: bool,
    /// Stop after N vertical blanks
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// Drive the application with this script
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    #[arg(long, value_name = "NAME|FILE", default_value = "plus", help = machine_help())]
    #[arg(value_parser = PathBufValueParser::new().try_map(MachineName::of))]
    pub machine: MachineName,
    /// One of the machine's sizes of RAM, such as 1M or 32M [default: the machine's own]
    #[arg(long, value_name = "SIZE")]
    pub ram: Option<RamSize>,
    /// Bits to a pixel at launch, on a machine with Color QuickDraw [default: the machine's own]
    #[arg(long, value_name = "BITS")]
    pub depth: Option<u8>,
    /// The screen's size on such a machine, as 832x624 [default: the machine's own]
    #[arg(long, value_name = "WxH", value_parser = screen_size)]
    pub screen: Option<(u32, u32)>,
    /// The version of the System; 6 hides the calls that came with 7
    #[arg(long, value_name = "6|7", default_value_t = 7, value_parser = value_parser!(u8).range(6..=7))]
    pub system: u8,
    /// The application's memory, as 384K, or all [default: under System 7 what its SIZE resource
    /// prefers, and otherwise all]
    #[arg(long, value_name = "SIZE|all", conflicts_with = "bare")]
    pub partition: Option<Partition>,
    /// Move and purge every block that may be, whenever the Memory Manager could
    #[arg(long, conflicts_with = "bare")]
    pub scramble_heap: bool,
    /// What the files are on: a hard disk, a floppy, or nothing that takes time
    /// [default: hard, if the machine has one]
    #[arg(long, value_name = "hard|floppy|none", ignore_case = true, hide_possible_values = true)]
    pub disk: Option<DiskName>,
    /// The guest's date at launch, as 1992-06-01 or 1992-06-01T12:00:00 [default: the latter]
    #[arg(long, value_parser = date::parse)]
    pub date: Option<u32>,
    /// Where the files that the guest writes go, and are found again
    #[arg(long, value_name = "DIR")]
    pub save_dir: Option<PathBuf>,
    /// Launch with this document, as if it had been opened in the Finder; repeatable
    #[arg(long, value_name = "FILE")]
    pub open: Vec<PathBuf>,
    /// Mount another folder, archive or disk image as a volume; repeatable
    #[arg(long, value_name = "PATH")]
    pub mount: Vec<PathBuf>,
    /// Replace entries of the model of Toolbox time
    #[arg(long, value_name = "FILE")]
    pub trap_costs: Option<PathBuf>,
    /// Make every bus access in turn, without the fast path; the numbers are the same
    #[arg(long)]
    pub precise: bool,
    /// Interpret every instruction, and generate no host code; the numbers are the same
    #[arg(long)]
    pub interpret: bool,
    /// For tests: generate host code as soon as an instruction has run N times
    #[arg(long, value_name = "N", hide = true, conflicts_with = "interpret")]
    pub compile_after: Option<u32>,
    /// APP is a flat image or an ELF file with its own vectors; run it headless, with no Toolbox
    #[arg(long, conflicts_with_all = ["app", "date", "disk", "mount", "open", "save_dir", "trap_costs"])]
    pub bare: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum DiskName {
    Hard,
    Floppy,
    None,
}

impl From<DiskName> for DiskKind {
    fn from(name: DiskName) -> Self {
        match name {
            DiskName::Hard => Self::Hard,
            DiskName::Floppy => Self::Floppy,
            DiskName::None => Self::None,
        }
    }
}

#[derive(Clone)]
pub enum MachineName {
    BuiltIn(Model),
    File(PathBuf),
}

impl MachineName {
    /// A bare word is never a file, so that a slip in a name is answered with the names.
    fn of(text: PathBuf) -> Result<Self, String> {
        if text.extension().is_some() || text.components().count() > 1 {
            return Ok(Self::File(text));
        }
        let model = text.to_string_lossy().parse().map(Self::BuiltIn);
        model.map_err(|error| format!("{error}; or give a description, as FILE.toml"))
    }
}

fn screen_size(text: &str) -> Result<(u32, u32), &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    size.ok_or("give a width and a height in pixels, as 640x480")
}

fn machine_help() -> String {
    let names = Model::ALL.map(|model| model.to_string()).join(", ");
    format!("The Macintosh: {names}, or a FILE.toml such as `vblprof machine NAME` prints")
}

/// What only a single run has use for.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Attending {
    /// With a window: N times a real Mac's speed, or max
    #[arg(long, value_name = "N", default_value = "1")]
    pub speed: Speed,
    /// With a window: screen pixels to each of the Mac's [default: 2, or 1 over 480 rows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=8))]
    pub scale: Option<u8>,
    /// Write the input of a run in the window as a script
    #[arg(long, value_name = "FILE")]
    pub record_input: Option<PathBuf>,
    /// Write the last screen as a PNG file
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Write all the sound as a WAV file
    #[arg(long, value_name = "FILE.wav")]
    pub sound_out: Option<PathBuf>,
    /// Save beside the application, as Retro68's LaunchAPPL expects
    #[arg(long, conflicts_with_all = ["save_dir", "bare"])]
    pub save_in_place: bool,
}
