//! Small programs, and a plugin that writes down all that it sees.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use emu_core::cpu::{Registers, Vector};
use emu_core::{
    Access, Accesses, Accessor, Address, Counters, Cycles, FrameLimit, GeneratedCode, Hardware,
    InstructionCount, Interest, Machine, Model, Notice, Plugin, RamSize, Stop, Transfer,
    TransferKind, View,
};

pub const MODELS: [Model; 3] = [Model::Ideal, Model::Plus, Model::Se];

pub const HOST_HAS_GENERATOR: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

pub const MAIN: u32 = 0x1000;
pub const HANDLER: u32 = 0x800;
pub const STACK: u32 = 0x8000;
/// A long that [`COUNT_TICK`] counts in.
pub const TICKS: u16 = 0x016A;

/// The frame buffer of a [`later_machine`].
pub const VIDEO: u32 = 0x60_0000;

pub const NOP: u16 = 0x4E71;
pub const RTS: u16 = 0x4E75;
/// STOP #$2700
pub const EXIT: [u16; 2] = [0x4E72, 0x2700];
/// MOVE.B #$82,vIER; MOVE #$2000,SR
pub const ENABLE_VERTICAL_BLANK: [u16; 6] = [0x13FC, 0x82, 0x00EF, 0xFDFE, 0x46FC, 0x2000];
/// MOVE.B #$7F,vIFR; ADDQ.L #1,Ticks; RTE
pub const COUNT_TICK: [u16; 7] = [0x13FC, 0x7F, 0x00EF, 0xFBFE, 0x52B8, TICKS, 0x4E73];

/// The description of an SE, with each `key = value` of `changes` in place of the first line that has
/// that key.
pub fn described(changes: &[&str]) -> String {
    let mut lines: Vec<_> = Model::Se.text().lines().collect();
    for &change in changes {
        let key = change.split_inclusive('=').next().unwrap();
        *lines.iter_mut().find(|line| line.starts_with(key)).unwrap() = change;
    }
    lines.join("\n")
}

/// An SE's memory map, with this CPU and a frame buffer. Each port is its bits and its wait states.
pub fn later_machine(model: &str, ram: (u32, u32), video: (u32, u32)) -> Hardware {
    let (model, fpu) = model
        .split_once('+')
        .map_or((model, String::new()), |(cpu, fpu)| (cpu, format!("fpu = {fpu:?}")));
    let text = described(&[
        &format!("model = {model:?}\n{fpu}"),
        "size = \"512K\"",
        &format!("wait_states = {}\nbus_bits = {}", ram.1, ram.0),
    ]);
    let frame_buffer = format!(
        "[frame_buffer]\nstart = {VIDEO}\nend = {}\nbus_bits = {}\nwait_states = {}\n\
         depths = [1]\ndepth = 1\nslot = 9\nrefresh_hz = 67",
        VIDEO + 0x1_0000,
        video.0,
        video.1
    );
    Hardware::parse(&format!("{}\n{frame_buffer}", text.replace("video_takes", "# "))).unwrap()
}

/// A flat image.
pub struct Image(pub Vec<u8>);

impl Image {
    /// Runs `parts` one after the other from [`MAIN`], and counts interrupts in [`TICKS`].
    pub fn new(parts: &[&[u16]]) -> Self {
        let mut image = Self(Vec::new());
        image.put_long(0, STACK);
        image.put_long(4, MAIN);
        image.put_long(Vector::interrupt(1).address().get(), HANDLER);
        image.put(HANDLER, &COUNT_TICK);
        image.put(MAIN, &parts.concat());
        image
    }

    /// Runs `body` for ever, with the vertical blank's interrupt on.
    pub fn looping(body: &[u16]) -> Self {
        let back = 0x6000 | u16::from((-2 * (body.len() as i8 + 1)) as u8);
        Self::new(&[&ENABLE_VERTICAL_BLANK, body, &[back]])
    }

    pub fn put(&mut self, address: u32, words: &[u16]) {
        let range = address as usize..address as usize + 2 * words.len();
        self.0.resize(self.0.len().max(range.end), 0);
        for (bytes, word) in self.0[range].chunks_mut(2).zip(words) {
            bytes.copy_from_slice(&word.to_be_bytes());
        }
    }

    pub fn put_long(&mut self, address: u32, value: u32) {
        self.put(address, &[(value >> 16) as u16, value as u16]);
    }

    /// Runs to the exit or for `frames`, and gives what a plugin saw.
    pub fn run(&self, model: Model, frames: u64) -> Log {
        self.run_on(Machine::new(model, RamSize::default(), FrameLimit(frames)), Log::default())
    }

    pub fn run_on(&self, mut machine: Machine, log: Log) -> Log {
        let log = Rc::new(RefCell::new(log));
        machine.add_plugin(log.clone());
        machine.run_bare(&self.0).unwrap();
        Log { generated: machine.generated_code(), ..log.take() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Start,
    VerticalBlank,
    Transfer(Transfer),
    Interrupt,
    Timer,
    Accessed(Accessor, Registers, Vec<Access>),
    Notice(Notice),
    Mark(String),
    Finish(Stop),
}

/// An event, and the machine at that moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub event: Event,
    pub counters: Counters,
    pub pc: Address,
    pub sr: u16,
    pub registers: Registers,
}

/// Which branches a [`Log`] wants.
#[derive(Clone, Copy, Default)]
pub enum Branches {
    #[default]
    All,
    None,
    /// Another third of them in each frame.
    Fickle,
}

#[derive(Default)]
pub struct Log {
    pub branches: Branches,
    pub frames: u64,
    pub entries: Vec<Entry>,
    pub counts: BTreeMap<u32, InstructionCount>,
    /// RAM at the finish.
    pub ram: Vec<u8>,
    /// The frame buffer, likewise.
    pub video: Vec<u8>,
    /// The period of a timer, and when it is next due.
    pub timer: Option<(Cycles, Cycles)>,
    /// What it watches from the start.
    pub watched: Vec<(Range<u32>, Interest)>,
    pub stack_floor: Option<u32>,
    /// Whether it takes most calls, returns and jumps without the machine.
    pub is_brief: bool,
    pub generated: GeneratedCode,
}

impl Log {
    pub fn last(&self) -> &Entry {
        self.entries.last().unwrap()
    }

    /// The executions and cycles of an instruction.
    pub fn cost_at(&self, address: u32) -> (u64, u64) {
        (self.counts[&address].executions, self.counts[&address].cycles.0)
    }

    /// The clock at each `event`.
    pub fn times(&self, event: &Event) -> Vec<u64> {
        let entries = self.entries.iter().filter(|entry| entry.event == *event);
        entries.map(|entry| entry.counters.cycles.0).collect()
    }

    pub fn idle_cycles(&self) -> u64 {
        let [begins, ends] =
            [Notice::IdleBegin, Notice::IdleEnd].map(|notice| self.times(&Event::Notice(notice)));
        assert_eq!(begins.len(), ends.len());
        ends.iter().sum::<u64>() - begins.iter().sum::<u64>()
    }

    pub fn busy_cycles(&self) -> u64 {
        self.last().counters.cycles.0 - self.idle_cycles()
    }

    fn note(&mut self, view: View, event: Event) {
        let (counters, registers) = (view.counters(), *view.registers());
        self.entries.push(Entry { event, counters, pc: view.pc(), sr: view.sr(), registers });
    }
}

impl Plugin for Log {
    fn start(&mut self, view: View) {
        if !self.watched.is_empty() || self.stack_floor.is_some() {
            let watcher = view.new_watcher().unwrap();
            for (bytes, interest) in &self.watched {
                watcher.watch(view, Address::new(bytes.start)..Address::new(bytes.end), *interest);
            }
            watcher.set_stack_floor(view, Address::new(self.stack_floor.unwrap_or(0)));
        }
        self.note(view, Event::Start);
    }

    fn accessed(&mut self, view: View, accesses: &Accesses) {
        self.note(view, Event::Accessed(accesses.by, *accesses.registers, accesses.list.into()));
    }

    fn vertical_blank(&mut self, view: View) {
        self.frames = view.frames();
        view.reconsider_branches();
        self.note(view, Event::VerticalBlank);
    }

    fn wants_branch(&self, from: Address, _to: Address) -> bool {
        match self.branches {
            Branches::All => true,
            Branches::None => false,
            Branches::Fickle => u64::from(from.get()) % 3 == self.frames % 3,
        }
    }

    fn transfer(&mut self, view: View, transfer: Transfer) {
        if !self.try_transfer(transfer, view.memory().pointer(transfer.sp), &view.counters()) {
            self.note(view, Event::Transfer(transfer));
        }
    }

    fn try_transfer(&mut self, transfer: Transfer, next: Address, counters: &Counters) -> bool {
        let is_taken = self.is_brief && !transfer.from.get().is_multiple_of(5);
        if is_taken {
            // In place of the program counter comes a call's return address.
            let pc = if transfer.kind == TransferKind::Call { next } else { transfer.to };
            let (event, registers) = (Event::Transfer(transfer), Registers::default());
            self.entries.push(Entry { event, counters: *counters, pc, sr: 0, registers });
        }
        is_taken
    }

    fn interrupt(&mut self, view: View, _level: u8) {
        self.note(view, Event::Interrupt);
    }

    fn next_timer(&self) -> Option<Cycles> {
        self.timer.map(|(_, due)| due)
    }

    fn timer(&mut self, view: View) {
        self.timer = self.timer.map(|(period, due)| (period, due + period));
        self.note(view, Event::Timer);
    }

    fn wants_instruction_counts(&self) -> bool {
        true
    }

    fn executed(&mut self, _view: View, counts: &[InstructionCount]) {
        for count in counts {
            let sum = self.counts.entry(count.address.get()).or_default();
            sum.executions += count.executions;
            sum.branches += count.branches;
            sum.cycles += count.cycles;
            sum.cache_misses += count.cache_misses;
            sum.unaligned_accesses += count.unaligned_accesses;
            sum.video_waits += count.video_waits;
        }
    }

    fn notice(&mut self, view: View, notice: &Notice) {
        self.note(view, Event::Notice(notice.clone()));
    }

    fn mark(&mut self, view: View, name: &str) {
        self.note(view, Event::Mark(name.into()));
    }

    fn finish(&mut self, view: View, stop: &Stop) {
        self.ram = view.memory().ram().to_vec();
        self.video = view.memory().video().to_vec();
        self.note(view, Event::Finish(stop.clone()));
    }
}
