//! The choices that are made before a run.

use emu_core::Compilation;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use emu_core::Disk;
use mac_files::{MacFile, Volume};
use profiler_plugin::Options;
use profiler_plugin::recording::Description;
use toolbox::{Costs, DebuggerLink, Partition, SaveStore, Settings, System};

use crate::subject::Code;
use crate::{NamedMachine, Script};

/// Everything about a run but its program. Runs with equal setups and equal input are the same to
/// the cycle.
///
/// The default is the command's machine, with no saved files, and no end but the program's own.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// The Macintosh to run on.
    pub machine: NamedMachine,
    /// Whether to make every bus access in turn, and never take the fast path.
    pub is_precise: bool,
    /// When the fast path generates host code.
    pub compilation: Compilation,
    /// What the files are on. With none, it is the machine's hard disk if it has one.
    pub disk: Option<DiskKind>,
    /// The version of the System.
    pub system: System,
    /// The application's memory. With none, it is what its `SIZE` resource asks for under System 7, and
    /// otherwise all that there is.
    pub partition: Option<Partition>,
    /// Whether every block is moved and purged that may be, whenever the Memory Manager could.
    pub scrambles_heap: bool,
    /// The date at launch, in seconds since 1904 began.
    pub date: u32,
    /// The model of Toolbox time.
    pub costs: Costs,
    /// Documents to launch with.
    pub documents: Vec<MacFile>,
    /// Volumes to mount besides the application's.
    pub mounts: Vec<Volume>,
    /// Where the files that the guest saves go, and are found again. With none, each session has an
    /// empty store in memory.
    pub saves: Option<Arc<dyn SaveStore>>,
    /// Whether `saves` is only read. The guest's changes then last for the run alone.
    pub discards_saves: bool,
    /// Files of the host that the run must never change, besides the subject's and the machine's.
    pub inputs: Vec<PathBuf>,
    /// What the profiler measures.
    pub options: Options,
    /// Whether to look for the program's mistakes with memory.
    pub checks_memory: bool,
    /// Played from the first cycle, and kept in the recording.
    pub script: Option<Script>,
    /// Whether to keep the text that is drawn and what is sent to the modem, for the session's caller
    /// to ask after. They are kept regardless for a `script` that has need of them.
    pub keeps_transcript: bool,
    /// Whether recordings get the map of all the code that coverage needs.
    pub maps_code: bool,
    /// The run ends at this frame.
    pub last_frame: Option<u64>,
    /// Whether the run ends as one with `--headless` does: with its script, or if it has neither
    /// that nor a last frame, when the program has been at rest for ten seconds.
    pub is_unattended: bool,
    /// Whether `Debugger` and `DebugStr` only give an [`Event`](crate::Event), where they would end the run.
    pub has_debugger: bool,
    /// The command line that would repeat the run, for the recording.
    pub arguments: Vec<String>,
}

/// What an application's files are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskKind {
    /// The machine's hard disk.
    Hard,
    /// Its floppy disk.
    Floppy,
    /// Nothing that takes time.
    None,
}

impl Default for Setup {
    fn default() -> Self {
        let settings = Settings::default();
        Self {
            machine: NamedMachine::default(),
            is_precise: false,
            compilation: Compilation::default(),
            disk: None,
            system: settings.system,
            partition: None,
            scrambles_heap: false,
            date: settings.date,
            costs: settings.costs,
            documents: Vec::new(),
            mounts: Vec::new(),
            saves: None,
            discards_saves: false,
            inputs: Vec::new(),
            options: Options::default(),
            checks_memory: false,
            script: None,
            keeps_transcript: true,
            maps_code: true,
            last_frame: None,
            is_unattended: false,
            has_debugger: false,
            arguments: Vec::new(),
        }
    }
}

impl Setup {
    /// Fails if the machine lacks the disk that is asked for.
    pub fn check(&self) -> Result<()> {
        self.drive().map(drop)
    }

    /// With its name in a recording.
    fn drive(&self) -> Result<Option<(&'static str, Disk)>> {
        let NamedMachine { name: machine, hardware, .. } = &self.machine;
        let (name, disk) = match self.disk {
            Some(DiskKind::None) => return Ok(None),
            None => return Ok(hardware.hard_disk().map(|disk| ("hard", *disk))),
            Some(DiskKind::Hard) => ("hard", hardware.hard_disk()),
            Some(DiskKind::Floppy) => ("floppy", hardware.floppy_disk()),
        };
        let disk =
            disk.with_context(|| format!("the machine {machine} has no disk of that kind"))?;
        Ok(Some((name, *disk)))
    }

    /// What the Toolbox is to know, apart from the files of the host.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.disk = self.drive()?.map(|(_, disk)| disk);
        (settings.system, settings.date) = (self.system, self.date);
        (settings.partition, settings.scrambles_heap) = (self.partition, self.scrambles_heap);
        settings.costs.clone_from(&self.costs);
        settings.documents.clone_from(&self.documents);
        settings.mounts.clone_from(&self.mounts);
        settings.discards_saves = self.discards_saves;
        settings.debugger = DebuggerLink::new(self.has_debugger);
        Ok(settings)
    }

    pub(crate) fn describe(&self, run: &mut Description, code: &Code) -> Result<()> {
        let NamedMachine { name, hardware, .. } = &self.machine;
        run.machine.clone_from(name);
        run.bus_revision = hardware.bus_revision();
        run.ram = hardware.ram().to_string();
        if let Code::Application { volume, path } = code {
            let resources = volume.application(Some(path))?.resources;
            let partition = Partition::of(&resources, self.partition, self.system, hardware)?;
            run.partition = partition.to_string();
            let is_wanted = self.partition.is_none() && self.system == System::Seven;
            let refused = Partition::preferred_by(&resources)
                .filter(|_| is_wanted && partition == Partition::All);
            run.refused_partition = refused.map(|size| size.to_string());
            run.scrambles_heap = self.scrambles_heap;
            run.system = if self.system == System::Six { "6" } else { "7" }.into();
            run.disk = self.drive()?.map_or("", |(name, _)| name).into();
            run.cost_model = self.costs.digest();
        }
        run.script = self.script.as_ref().map(|script| script.text().to_owned());
        run.arguments.clone_from(&self.arguments);
        Ok(())
    }
}
