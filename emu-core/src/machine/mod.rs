//! The CPU, the board, the plugins and the host, joined.
//!
//! Each part keeps its own state. This file has what the system software and the host may ask of
//! them, and [`run`] the order in which they take their turns.

mod alarms;
mod core;
mod counts;
mod fast;
mod plugins;
mod polling;
mod run;
mod watching;

use std::ops::{ControlFlow, Range};

pub(crate) use self::core::Core;
pub use fast::{Compilation, GeneratedCode};
pub use run::Handover;

use crate::cpu::{ControlRegister, Fpu, Registers};
use crate::{
    Address, Console, Cycles, Hardware, Host, Input, MeanWaits, Memory, Model, Notice, Plugin,
    RamSize, Stop, TransferKind, View, via,
};
use alarms::Alarms;
use counts::Counts;
use fast::FastPath;
use plugins::Plugins;
use polling::Polling;

/// A Macintosh with no software in it.
///
/// [`run_bare`](Self::run_bare) runs a freestanding program. The other methods are for a stand-in
/// for the ROM, which calls [`start`](Self::start), then [`run`](Self::run) until that fails, then
/// [`finish`](Self::finish).
pub struct Machine {
    core: Core,
    plugins: Plugins,
    /// Only if a plugin wants them.
    counts: Option<Counts>,
    is_precise: bool,
    fast: FastPath,
    polling: Polling,
    /// Absent only while it is being called.
    host: Option<Box<dyn Host>>,
    alarms: Alarms,
    unread_input: Vec<Input>,
}

impl Machine {
    /// A built-in machine, as [`with_hardware`](Self::with_hardware) makes it.
    ///
    /// # Panics
    ///
    /// If the model does not take that much RAM. [`Hardware::with_ram`] gives an error instead.
    pub fn new(model: Model, ram: RamSize, host: impl Host + 'static) -> Self {
        let hardware = model.hardware().with_ram(ram);
        Self::with_hardware(hardware.unwrap_or_else(|error| panic!("{ram}: {error}")), host)
    }

    /// A machine with zeroed RAM, at cycle 0, with interrupts masked and any caches enabled.
    pub fn with_hardware(hardware: Hardware, host: impl Host + 'static) -> Self {
        Self {
            plugins: Plugins::default(),
            counts: None,
            is_precise: false,
            fast: FastPath::default(),
            polling: Polling::new(&hardware),
            host: Some(Box::new(host)),
            alarms: Alarms::new(),
            unread_input: Vec::new(),
            core: Core::new(hardware),
        }
    }

    /// Lets `plugin` watch the run.
    pub fn add_plugin(&mut self, plugin: impl Plugin + 'static) {
        if plugin.wants_instruction_counts() {
            let ram = self.view().hardware().ram();
            self.counts.get_or_insert_with(|| Counts::new(ram.bytes()));
        }
        self.view().reconsider_branches();
        self.plugins.add(Box::new(plugin));
    }

    /// Whether to make every bus access in turn, and never take the fast path. Only the host's time
    /// differs.
    pub fn set_precise(&mut self, is_precise: bool) {
        self.is_precise = is_precise;
    }

    /// When the fast path generates host code for the guest's. Only the host's time differs. Set it
    /// before the run.
    pub fn set_compilation(&mut self, compilation: Compilation) {
        self.fast.compiler.policy = compilation;
    }

    /// What generated code has done so far. No result depends on it.
    pub fn generated_code(&self) -> GeneratedCode {
        self.fast.compiler.totals
    }

    /// The machine as it stands.
    #[inline]
    pub fn view(&self) -> View<'_> {
        self.core.view()
    }

    /// What a host may do, for one that has paused the machine in some other way than by returning.
    pub fn console(&mut self) -> Console<'_> {
        Console(self)
    }

    /// What an access waits on this machine, for native code that models its own time.
    pub fn mean_waits(&self) -> MeanWaits {
        self.core.board.contention.mean_waits()
    }

    /// RAM, for native code to write.
    #[inline]
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.core.board.memory
    }

    /// The registers, for native code to change.
    #[inline]
    pub fn registers_mut(&mut self) -> &mut Registers {
        &mut self.core.cpu.registers
    }

    /// The FPU's registers, if the machine has one, for native code to change.
    pub fn fpu_mut(&mut self) -> Option<&mut Fpu> {
        self.core.cpu.set.fpu.map(|_| &mut self.core.cpu.fpu)
    }

    /// Sets the status register.
    pub fn set_sr(&mut self, sr: u16) {
        self.core.cpu.set_sr(sr);
    }

    /// Does what `MOVEC` does, in no time. A 68000 has no such instruction, and ignores this.
    pub fn set_control_register(&mut self, register: ControlRegister, value: u32) {
        if !self.core.cpu.is_68000() {
            self.core.cpu.set_control_register(register, value);
        }
    }

    /// Does what `RTE` does, in no time, but for the jump. Gives the address to return to.
    pub fn pop_exception_frame(&mut self) -> Address {
        let pop = |machine: &mut Self| {
            let (view, sp) = (machine.view(), machine.core.sp());
            let (sr, pc) = (view.memory().word(sp), view.memory().pointer(sp + 2));
            let is_throwaway =
                view.exception_frame_bytes() == 8 && view.memory().byte(sp + 6) >> 4 == 1;
            machine.core.cpu.registers.a[7] =
                view.registers().a[7].wrapping_add(view.exception_frame_bytes());
            machine.set_sr(sr);
            (pc, is_throwaway)
        };
        let (pc, is_throwaway) = pop(self);
        if is_throwaway { pop(self).0 } else { pc }
    }

    /// Reads a VIA register, with its side effects and in no time.
    pub fn read_via(&mut self, register: via::Register) -> u8 {
        self.core.board.read_via(register)
    }

    /// Writes a VIA register, in no time.
    pub fn write_via(&mut self, register: via::Register, value: u8) {
        self.core.board.write_via(register, value);
    }

    /// Shows the frame buffer at another of its depths. Its bytes stay as they are.
    pub fn set_depth(&mut self, depth: u8) {
        self.core.board.side_effects += 1;
        self.core.board.video.set_depth(depth);
    }

    /// Sets an entry of [the video hardware's table](View::colors).
    pub fn set_color(&mut self, index: u8, color: [u8; 3]) {
        let old = std::mem::replace(&mut self.core.board.video.colors[usize::from(index)], color);
        self.core.board.side_effects += u64::from(old != color);
    }

    /// Whether the frame buffer interrupts at level 2 in each of its own vertical blanks.
    pub fn enable_video_interrupt(&mut self, is_enabled: bool) {
        self.core.board.side_effects += 1;
        self.core.board.enable_video_interrupt(is_enabled);
    }

    /// Ends that interrupt until the next blank.
    pub fn acknowledge_video_interrupt(&mut self) {
        self.core.board.side_effects += 1;
        self.core.board.video.acknowledge_interrupt();
    }

    /// Sets the program counter without telling plugins.
    pub fn set_pc(&mut self, address: Address) {
        self.core.jump(address);
    }

    /// Sends control to `address` as an instruction of this `kind` would. The stack is the caller's
    /// business.
    pub fn transfer(&mut self, kind: TransferKind, address: Address) {
        self.report_native_accesses();
        let from = self.core.cpu.pc();
        self.set_pc(address);
        self.pass_control(kind, from);
    }

    /// Passes a notice to the plugins.
    pub fn announce(&mut self, notice: Notice) {
        self.report_native_accesses();
        if let Notice::BlockMoved { from: bytes, .. } | Notice::BlockFreed(bytes) = &notice {
            self.report_counts(bytes.start.get()..bytes.end.get());
        }
        self.polling.before_notice(&mut self.core, &mut self.plugins, &notice);
        self.plugins.notify(self.core.view(), &notice);
        if notice == Notice::IdleEnd {
            self.polling.end_sleep(&self.core, &mut self.plugins);
        }
    }

    /// Tells the plugins and the host that the application has asked for an event.
    pub fn report_event_request(&mut self, found: bool) -> Result<(), Stop> {
        self.polling.follow_event_request(&mut self.core, &mut self.plugins, found);
        self.plugins.notify(self.core.view(), &Notice::EventRequest { found });
        self.ask_host(|host, console| host.event_request(console, found))
    }

    /// Native code is about to [`spend`](Self::spend) these cycles. A polling loop's calls take as
    /// long in each pass, so one that takes longer has found something to do.
    #[inline]
    pub fn begin_native_work(&mut self, cycles: Cycles) {
        if cycles > Cycles(0) {
            self.polling.follow_native_work(&mut self.core, &mut self.plugins, cycles);
        }
    }

    /// Native code is about to begin another pass of a loop, which may be a polling loop as one of
    /// the program's may.
    pub fn repeat_native_loop(&mut self) {
        let here = self.core.cpu.pc();
        self.polling.follow(&mut self.core, &mut self.plugins, here, Some(TransferKind::Branch));
    }

    /// Native code has used something that is not in the guest's memory, such as the clock or a state
    /// of its own. If this is a pass of a polling loop, the next may differ, so it is not skipped.
    #[inline]
    pub fn prevent_skipping(&self) {
        self.plugins.prevent_skipping();
    }

    /// Says where the system software keeps the tick count. An event loop that does no more than copy
    /// it is waiting.
    pub fn set_tick_count_address(&mut self, address: Address) {
        self.polling.set_tick_count_address(address);
    }

    /// Writes a reading of the clock that the program has not asked for, such as the time of a null
    /// event. It does not count as a change in a polling loop's pass.
    pub fn write_timestamp(&mut self, address: Address, bytes: &[u8]) {
        self.prevent_skipping();
        let memory = self.memory_mut();
        let was_open = std::mem::take(&mut memory.journal.is_open);
        memory.write(address, bytes);
        memory.journal.is_open = was_open;
    }

    /// The input that has reached the machine since the last call.
    pub fn take_input(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.unread_input)
    }

    /// Tells the plugins that the run begins.
    pub fn start(&mut self) {
        self.plugins.each(|plugin| plugin.start(self.core.view()));
    }

    /// Tells the plugins that the run is over.
    pub fn finish(&mut self, stop: &Stop) {
        self.report_native_accesses();
        self.polling.end_watch(&mut self.core, &mut self.plugins);
        self.report_all_counts();
        self.plugins.each(|plugin| plugin.finish(self.core.view(), stop));
    }

    pub(crate) fn receive_input(&mut self, input: Input) {
        self.unread_input.push(input);
        if matches!(input, Input::MouseDown | Input::MouseUp) {
            self.core.board.button_is_down = input == Input::MouseDown;
        }
    }

    #[inline]
    pub(crate) fn has_unread_input(&self) -> bool {
        !self.unread_input.is_empty()
    }

    /// For the host to change. What a polling loop waits for may be among that.
    pub(crate) fn interfere(&mut self) -> &mut Core {
        self.polling.end_watch(&mut self.core, &mut self.plugins);
        &mut self.core
    }

    pub(crate) fn wake_host_at(&mut self, moment: Cycles) {
        self.alarms.set_moment(moment, self.core.step());
    }

    pub(crate) fn wake_host_after_instruction(&mut self) {
        self.alarms.begin_single_step();
    }

    pub(crate) fn wake_host_before_instruction(&mut self) {
        self.alarms.stop_at_next_instruction();
    }

    pub(crate) fn is_single_stepping(&self) -> bool {
        self.alarms.is_single_stepping()
    }

    pub(crate) fn mark(&mut self, name: &str) {
        self.report_all_counts();
        self.plugins.each(|plugin| plugin.mark(self.core.view(), name));
    }

    pub(crate) fn report_all_counts(&mut self) {
        self.report_counts(0..u32::MAX);
    }

    fn report_counts(&mut self, bytes: Range<u32>) {
        let pages = Counts::pages(bytes);
        self.fast.collect_counts(&mut self.core, pages.clone(), &mut self.counts);
        let counts = self.counts.as_mut().map(|counts| counts.drain(pages)).unwrap_or_default();
        if !counts.is_empty() {
            self.polling.forget_counts();
            self.plugins.each(|plugin| plugin.executed(self.core.view(), &counts));
        }
    }

    fn ask_host(
        &mut self,
        question: impl FnOnce(&mut dyn Host, &mut Console) -> ControlFlow<Stop>,
    ) -> Result<(), Stop> {
        let Some(mut host) = self.host.take() else { return Ok(()) };
        self.plugins.prevent_skipping();
        let answer = question(host.as_mut(), &mut Console(self));
        self.host = Some(host);
        answer.break_value().map_or(Ok(()), Err)
    }
}
