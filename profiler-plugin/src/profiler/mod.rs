//! The plugin, and what its owner may ask of it.

mod gate;
mod globals;
mod inspection;
mod live;
mod measurement;
mod post_mortem;
mod trigger;
mod watches;

use std::fs::File;
use std::io::Write;

use emu_core::{
    Address, Counters, Cycles, InstructionCount, Notice, Plugin, Stop, Transfer, TrapRoute, View,
};

pub use inspection::{CallKind, OpenCall};
pub use live::LiveRow;
pub use watches::Watch;

use crate::evidence::Evidence;
use crate::heap::{HeapProfiler, LiveHeap};
use crate::recording::{Description, Ending, Log, Mark, MemoryErrors};
use crate::sequence::Spool;
use crate::shadow::{Event, Shadow};
use crate::{Error, Options, Program, Recording, Trace};
use measurement::Measurement;
use post_mortem::Trail;
use trigger::Trigger;
use watches::Watches;

/// Watches a run, and gives each of its cycles to one routine.
pub struct Profiler {
    shadow: Shadow,
    measurement: Measurement,
    heap: HeapProfiler,
    evidence: Evidence,
    watches: Watches,
    call_watches: Watches,
    trail: Trail,
    marks: Vec<Mark>,
    log: Log,
    description: Description,
    ending: Option<Ending>,
    maps_code: bool,
    pub(crate) memory_errors: Option<MemoryErrors>,
}

impl Profiler {
    /// Fails if an option names a routine that the program cannot have.
    pub fn new(program: Program, options: Options) -> Result<Self, Error> {
        let description = Description {
            version: env!("CARGO_PKG_VERSION").into(),
            program: program.name,
            symbols: program.symbols.origin(),
            options: options.clone(),
            ..Description::default()
        };
        let mut shadow = Shadow::new(program.symbols);
        Ok(Self {
            measurement: Measurement::new(&mut shadow, options)?,
            shadow,
            heap: HeapProfiler::default(),
            evidence: Evidence::default(),
            watches: Watches::default(),
            call_watches: Watches::default(),
            trail: Trail::new(),
            marks: Vec::new(),
            log: Log::default(),
            description,
            ending: None,
            maps_code: true,
            memory_errors: None,
        })
    }

    /// What recordings will say of the run. The profiler fills in the version, the program, the
    /// symbols, the hardware and the options; the rest is the caller's to give.
    pub fn description_mut(&mut self) -> &mut Description {
        &mut self.description
    }

    /// Writes a `.vblp` log to `out` as the run goes, flushed after each snapshot, so that a killed
    /// run leaves something to read. Call it before the run, and again for each further file. At
    /// the end, write the whole recording over the log.
    pub fn log_to(&mut self, out: Box<dyn Write + Send>) {
        self.log.add_file(out);
    }

    /// Takes a [`Trace`], which grows in `spool` as the run goes: an empty file that can be read
    /// back. It stops after `most_slices`, of 32 bytes each. Call it before the run.
    pub fn trace_to(&mut self, spool: File, most_slices: u64) {
        self.measurement.trace_to(&mut self.shadow, Spool::new(spool, most_slices));
    }

    /// After the run: the trace, if one was taken.
    pub fn take_trace(&mut self) -> Option<Trace> {
        self.measurement.take_trace()
    }

    /// Whether recordings get a [map of all the code](Recording::code_map), as they do at first. Only
    /// coverage needs it, and making it means reading the whole program.
    pub fn set_maps_code(&mut self, maps_code: bool) {
        self.maps_code = maps_code;
    }

    /// Forgets everything measured so far. Open calls stay open. As for
    /// [`recording`](Self::recording), update the plugins first.
    pub fn reset(&mut self, view: View) {
        self.measurement.reset(view, &mut self.shadow);
        self.heap.reset(view, &self.shadow);
        self.log.reset();
    }

    /// Starts to count the returns of a routine, or of a trap such as `_WaitNextEvent`. Each
    /// [wakes the host](View::wake_host).
    pub fn watch(&mut self, routine: &str) -> Result<Watch, Error> {
        self.watches.add(&mut self.shadow, routine)
    }

    /// Starts to count the calls of a routine or a trap. Each wakes the host.
    pub fn watch_calls(&mut self, routine: &str) -> Result<Watch, Error> {
        self.call_watches.add(&mut self.shadow, routine)
    }

    /// How often the routine has been called since it was first watched, measured or not.
    pub fn calls(&self, watch: Watch) -> u64 {
        self.call_watches.get(watch).map_or(0, Trigger::calls)
    }

    /// How often the routine has returned since it was first watched, measured or not.
    pub fn returns(&self, watch: Watch) -> u64 {
        self.watches.get(watch).map_or(0, Trigger::returns)
    }

    /// The cycles of the program and of its Toolbox calls, measured or not, up to the latest vertical
    /// blank at least.
    pub fn work(&self) -> Cycles {
        self.measurement.work()
    }

    /// Whether the marks of the options let this moment be measured.
    pub fn is_between_marks(&self) -> bool {
        self.measurement.is_between_marks()
    }

    /// Everything measured so far. Counts by instruction come in batches, so in mid-run
    /// [update the plugins](emu_core::Console::update_plugins) first.
    pub fn recording(&mut self, view: View) -> Recording {
        let mut recording = Recording {
            run: self.description.clone(),
            ending: self.ending.clone(),
            marks: self.marks.clone(),
            memory: self.heap.profile(view),
            memory_errors: self.memory_errors.clone(),
            ..Recording::default()
        };
        self.measurement.add_to(&mut recording, view, &mut self.shadow);
        self.shadow.code().add_sizes_to(&mut recording);
        self.evidence.add_to(&mut recording, view, self.shadow.code());
        recording.code_map = self.maps_code.then(|| self.shadow.code().map(&recording.routines));
        recording
    }

    /// What each routine has used in the frames that ended since the last call, most cycles first.
    /// It is cheap enough for every frame.
    pub fn recent(&mut self) -> Vec<LiveRow> {
        live::rows(&self.shadow, self.measurement.take_recent())
    }

    /// The open calls, innermost first, each as a name and where in it control is.
    pub fn backtrace(&self, view: View) -> Vec<String> {
        live::backtrace(&self.shadow, view.pc())
    }

    /// Every heap with its blocks, the application's first.
    pub fn heaps(&self, view: View) -> Vec<LiveHeap> {
        self.heap.list(view, &self.shadow)
    }

    /// After the run: fails if it could not give what the options asked for. The recording is
    /// still worth writing.
    pub fn verdict(&mut self) -> Result<(), Error> {
        match self.log.take_error() {
            Some(error) => Err(Error::Log(error)),
            None => self.measurement.check(self.shadow.code()),
        }
    }

    pub(crate) fn shadow(&self) -> &Shadow {
        &self.shadow
    }

    #[inline(always)]
    fn handle_any_events(&mut self, view: View) {
        if self.shadow.meter().has_events() {
            self.handle_events(view);
        }
    }

    #[inline(never)]
    fn handle_events(&mut self, view: View) {
        while let Some(event) = self.shadow.meter_mut().next_event() {
            let is_awaited = match event {
                Event::Entered(node, _) => self.call_watches.enter(self.shadow.routine_of(node)),
                Event::Left(node) => self.watches.leave(self.shadow.routine_of(node)),
                Event::NewSite(_) => {
                    self.evidence.new_site(view, &self.shadow);
                    self.heap.note_new_call(view, &self.shadow);
                    false
                }
                Event::LegacyHook(_) => false,
            };
            if is_awaited {
                view.wake_host();
            }
            self.measurement.handle(view, &mut self.shadow, event);
        }
        self.pass_on_gate(view);
    }

    fn pass_on_gate(&mut self, view: View) {
        self.heap.set_measuring(view, &self.shadow, self.measurement.is_open());
    }
}

impl Plugin for Profiler {
    fn start(&mut self, view: View) {
        self.description.hardware = view.hardware().clone();
        self.log.begin(&self.description);
        self.measurement.start(view);
        self.shadow.start(view);
        self.pass_on_gate(view);
        self.handle_any_events(view);
    }

    fn vertical_blank(&mut self, view: View) {
        self.evidence.vertical_blank(view, &self.shadow);
        if let Some(snapshot) = self.measurement.vertical_blank(view, &mut self.shadow) {
            let (code, tree) = (self.shadow.code(), self.shadow.meter().tree());
            self.log.append(code.routines.rows(), tree.nodes(), snapshot);
        }
    }

    #[inline]
    fn transfer(&mut self, view: View, transfer: Transfer) {
        self.trail.add(transfer);
        self.shadow.transfer(view, &transfer);
        self.heap.follow_stack(view, &self.shadow, transfer.sp);
        self.handle_any_events(view);
    }

    #[inline]
    fn try_transfer(&mut self, transfer: Transfer, next: Address, counters: &Counters) -> bool {
        let is_done = !self.heap.is_new_low(transfer.sp)
            && self.shadow.try_plain_transfer(&transfer, || next, counters);
        if is_done {
            self.trail.add(transfer);
        }
        is_done
    }

    fn wants_branch(&self, from: Address, to: Address) -> bool {
        self.shadow.may_leave_routine(from, to)
    }

    fn begin_round(&mut self, _: View) {
        self.trail.begin_round();
        self.shadow.begin_round();
    }

    fn can_repeat_round(&self) -> bool {
        self.shadow.meter().can_repeat_round()
    }

    fn repeat_round(&mut self, _: View, times: u64, length: Cycles) {
        self.trail.repeat_round(times);
        self.shadow.repeat_round(times, length);
    }

    fn interrupt(&mut self, view: View, level: u8) {
        self.trail.make_room_for_interrupt();
        self.shadow.interrupt(view, level);
    }

    fn next_timer(&self) -> Option<Cycles> {
        self.measurement.next_timer()
    }

    fn timer(&mut self, view: View) {
        self.measurement.timer(view, &mut self.shadow);
    }

    fn wants_instruction_counts(&self) -> bool {
        true
    }

    fn executed(&mut self, view: View, counts: &[InstructionCount]) {
        self.measurement.executed(view, self.shadow.code_mut(), counts);
    }

    fn notice(&mut self, view: View, notice: &Notice) {
        // These are most of all notices, and concern nothing else.
        if let Notice::Work { .. } = notice {
            return self.shadow.notice(view, notice);
        }
        self.evidence.notice(view, &self.shadow, notice);
        if let Notice::TrapEntry { name, route: TrapRoute::Instruction(at) } = *notice {
            self.trail.add_trap(name, at);
        }
        let Self { shadow, measurement, .. } = self;
        match *notice {
            Notice::VblTaskInstalled(task) => measurement.install_task(view, shadow, task),
            Notice::VblTaskRemoved(task) => measurement.remove_task(view, shadow, task),
            Notice::EventRequest { .. } => measurement.note_event_request(view),
            _ => shadow.notice(view, notice),
        }
        self.heap.notice(view, &self.shadow, notice);
        self.handle_any_events(view);
    }

    fn mark(&mut self, view: View, name: &str) {
        if !name.is_empty() {
            let (frame, clock) = (view.frames(), view.clock().0);
            self.marks.push(Mark { name: name.into(), frame, clock });
            self.measurement.pass_mark(view, &mut self.shadow, name, self.marks.len() - 1);
            self.pass_on_gate(view);
        }
    }

    fn finish(&mut self, view: View, stop: &Stop) {
        let crash = stop.is_failure().then(|| self.trail.crash(view, &self.shadow));
        self.measurement.finish(view, &mut self.shadow, stop);
        self.ending =
            Some(Ending { crash, ..Ending::new(stop, view.registers().d[0], view.frames()) });
    }
}
