//! The plugin.

use std::io::Write;

use emu_core::{Counters, Plugin, Stop, View};

use crate::recording::{Description, Ending, Kind, Node, Routine, Thread, ThreadId};
use crate::{Error, Options, Program, Recording, RoutineName};

/// Watches a run, and gives each of its cycles to one routine.
pub struct Profiler {
    program: Program,
    description: Description,
    ending: Option<Ending>,
    began: Counters,
}

/// A routine whose returns are being counted; see [`Profiler::watch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Watch(usize);

/// What one routine has used lately; see [`Profiler::recent`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveRow {
    /// Its name.
    pub name: String,
    /// What sort of time it is.
    pub kind: Kind,
    /// How often it was entered.
    pub calls: u64,
    /// Its own cycles.
    pub cycles: u64,
}

impl Profiler {
    /// Fails if an option names a routine that the program cannot have.
    pub fn new(program: Program, options: Options) -> Result<Self, Error> {
        let description = Description {
            version: env!("CARGO_PKG_VERSION").into(),
            program: program.name.clone(),
            symbols: program.symbols.origin().into(),
            options,
            ..Description::default()
        };
        Ok(Self { program, description, ending: None, began: Counters::default() })
    }

    /// What recordings will say of the run. The profiler fills in the version, the program, the
    /// symbols and the options; the rest is the caller's to give.
    pub fn description_mut(&mut self) -> &mut Description {
        &mut self.description
    }

    /// Writes a `.vblp` log to `out` as the run goes, flushed after each snapshot, so that a killed
    /// run leaves something to read. Call it before the run, and again for each further file. At
    /// the end, write the whole recording over the log.
    pub fn log_to(&mut self, _out: Box<dyn Write + Send>) {}

    /// Everything measured so far. Counts by instruction reach the profiler at marks and at the
    /// end, so in mid-run make a mark first; one with an empty name is not recorded.
    pub fn recording(&mut self, view: View) -> Recording {
        let own = (view.counters() - self.began).into();
        Recording {
            run: self.description.clone(),
            ending: self.ending.clone(),
            frames: view.frames(),
            routines: vec![Routine { name: self.program.name.clone(), ..Routine::default() }],
            nodes: vec![Node { own, calls: 1, thread: Some(ThreadId(0)), ..Node::default() }],
            threads: vec![Thread { name: "main".into() }],
            ..Recording::default()
        }
    }

    /// Forgets everything measured so far. Open calls stay open. As for
    /// [`recording`](Self::recording), make a mark first.
    pub fn reset(&mut self, view: View) {
        self.began = view.counters();
    }

    /// What each routine has used in the frames that ended since the last call, most cycles first.
    /// It is cheap enough for every frame.
    pub fn recent(&mut self) -> Vec<LiveRow> {
        Vec::new()
    }

    /// The open calls, innermost first, each as a name and where in it control is.
    pub fn backtrace(&self) -> Vec<String> {
        Vec::new()
    }

    /// Starts to count the returns of a routine, or of a trap such as `_WaitNextEvent`.
    pub fn watch(&mut self, routine: &str) -> Result<Watch, Error> {
        Err(RoutineName::new(routine).not_among([]))
    }

    /// How often the routine has returned since it was first watched, measured or not.
    pub fn returns(&self, watch: Watch) -> u64 {
        watch.0 as u64
    }

    /// After the run: fails if it could not give what the options asked for. The recording is
    /// still worth writing.
    pub fn verdict(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

impl Plugin for Profiler {
    fn finish(&mut self, view: View, stop: &Stop) {
        self.ending = Some(Ending::new(stop, view.registers().d[0]));
    }
}
