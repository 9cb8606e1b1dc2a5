//! Puts a session together.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
use emu_core::{Machine, Plugin};
use profiler_plugin::{MemoryChecks, Profiler};
use toolbox::{SaveReport, SavesInMemory, Settings};

use super::Session;
use super::emulator::{Emulator, Outcome};
use super::pilot::Pilot;
use crate::machine::frames_in;
use crate::script::Stage;
use crate::subject::Code;
use crate::transcript::SharedTranscript;
use crate::trap_log::TrapLog;
use crate::{Script, Setup, Subject, TrapChoice};

const TIME_LIMIT_SECONDS: u64 = 10 * 60;

type AddPlugin = Box<dyn FnOnce(&mut Machine)>;

/// A session that is yet to start; see [`Session::builder`].
#[must_use]
pub struct Builder<'a> {
    subject: Subject,
    setup: &'a Setup,
    plugins: Vec<AddPlugin>,
    trap_log: Option<(TrapChoice, Box<dyn Write>)>,
    logs: Vec<Box<dyn Write + Send>>,
    trace_limit: Option<u64>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(subject: Subject, setup: &'a Setup) -> Self {
        Self {
            subject,
            setup,
            plugins: Vec::new(),
            trap_log: None,
            logs: Vec::new(),
            trace_limit: None,
        }
    }

    /// Lets a plugin watch the run, after the profiler. To read its results, give a clone of an
    /// `Rc<RefCell<_>>` that holds it.
    pub fn plugin(mut self, plugin: impl Plugin + 'static) -> Self {
        self.plugins.push(Box::new(|machine| machine.add_plugin(plugin)));
        self
    }

    /// Writes the profiler's snapshots to `out` as the run goes; see [`Profiler::log_to`].
    pub fn log_to(mut self, out: impl Write + Send + 'static) -> Self {
        self.logs.push(Box::new(out));
        self
    }

    /// Writes a line to `out` for each call of the chosen traps, as the run goes.
    pub fn log_traps(mut self, choice: TrapChoice, out: impl Write + 'static) -> Self {
        self.trap_log = Some((choice, Box::new(out)));
        self
    }

    /// Takes a trace of at most so many slices, for [`Finished::trace`](super::Finished::trace). It
    /// grows in a temporary file.
    pub fn trace(mut self, most_slices: u64) -> Self {
        self.trace_limit = Some(most_slices);
        self
    }

    /// As [`Session::start`].
    pub fn start(self) -> Result<Session> {
        let Self { subject, setup, plugins, trap_log, logs, trace_limit } = self;
        let inputs = subject.inputs_with(setup);
        let Subject { name, code, program, sources, .. } = subject;

        let mut settings = setup.settings()?;
        let mut saves = setup.saves.clone().unwrap_or_else(|| Arc::new(SavesInMemory::default()));
        let needs = |test: fn(&Script) -> bool| setup.script.as_ref().is_some_and(test);
        if setup.discards_saves && needs(Script::reads_saved_files) {
            saves =
                Arc::new(SavesInMemory::copy_of(&*saves).context("cannot read the saved files")?);
            settings.discards_saves = false;
        }
        let transcript =
            SharedTranscript::new(setup.keeps_transcript || needs(Script::reads_transcript));
        settings.observer = transcript.observer();
        (settings.saves, settings.inputs) = (Some(saves.clone()), inputs.clone());

        let mut profiler = Profiler::new(program, setup.options.clone())?;
        setup.describe(profiler.description_mut(), &code)?;
        profiler.set_maps_code(setup.maps_code);
        let file_chooser = settings.file_chooser.clone();
        let stage = Stage { file_chooser, transcript: transcript.clone(), saves: saves.clone() };
        let pilot = Pilot::new(setup, stage, &mut profiler)?;
        logs.into_iter().for_each(|out| profiler.log_to(out));
        if let Some(limit) = trace_limit {
            let spool =
                tempfile::tempfile().context("cannot make a temporary file for the trace")?;
            profiler.trace_to(spool, limit);
        }
        let profiler = Rc::new(RefCell::new(profiler));

        let trap_log = trap_log.map(|(choice, out)| {
            Rc::new(RefCell::new(TrapLog::new(choice, out, profiler.clone())))
        });
        let (logging, debugger) = (trap_log.clone(), settings.debugger.clone());

        let (hardware, is_precise, compilation) =
            (&setup.machine.hardware, setup.is_precise, setup.compilation);
        let (watching, title) = (profiler.clone(), name.clone());
        let checks = setup.checks_memory.then(|| MemoryChecks::new(profiler.clone()));
        let emulator = Emulator::start(hardware.clone(), move |mut machine| {
            machine.set_precise(is_precise);
            machine.set_compilation(compilation);
            machine.add_plugin(watching);
            logging.into_iter().for_each(|log| machine.add_plugin(log));
            checks.into_iter().for_each(|checks| machine.add_plugin(checks));
            plugins.into_iter().for_each(|add_to| add_to(&mut machine));
            run(machine, &code, &settings).with_context(|| format!("cannot run {title}"))
        })?;
        let time_limit = frames_in(TIME_LIMIT_SECONDS, hardware.clock());
        Ok(Session {
            name,
            emulator,
            profiler,
            trap_log,
            debugger,
            input: None,
            pilot,
            sources,
            saves,
            transcript,
            inputs,
            time_limit,
        })
    }
}

fn run(mut machine: Machine, code: &Code, settings: &Settings) -> Result<(Machine, Outcome)> {
    match code {
        Code::Application { volume, path } => {
            let toolbox::Outcome { stop, machine, saves, .. } =
                toolbox::run(machine, volume, &volume.application(Some(path))?, settings);
            Ok((machine, Outcome { stop, saves }))
        }
        Code::Bare(image) => {
            let stop = machine.run_bare(image)?;
            Ok((machine, Outcome { stop, saves: SaveReport::default() }))
        }
    }
}
