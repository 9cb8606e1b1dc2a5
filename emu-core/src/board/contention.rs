//! How long the CPU waits for RAM.
//!
//! RAM serves one access in each four-cycle slot. A free-running clock of a quarter of the CPU's rate
//! switches its address lines from row to column, so an access that comes in the middle of a slot
//! waits for the next, in blanking too. While pixels are visible, video takes some of the slots.
//! Sound takes the last slot of every line.
//!
//! Waits are looked up, and repeat with each line. So the table holds a frame with most of its lines
//! left out, and its size does not depend on the machine.

use crate::hardware::{Raster, SLOT_CYCLES};
use crate::{Cycles, Hardware};

/// The 68000 works in steps of two cycles, so only even positions occur.
pub(crate) const STEP: u64 = 2;

/// The most accesses that one look-up covers.
pub(crate) const LONGEST_BURST: usize = 8;

/// The most cycles that the table holds of the vertical blank, and of the visible lines. It is a
/// few of the longest lines.
const LONGEST_PHASE: u64 = 1 << 14;
/// No instruction takes longer, with its wait states.
const LONGEST_INSTRUCTION: u64 = 1 << 11;

/// For one to [`LONGEST_BURST`] accesses back to back, the steps that they take from each place in
/// the table. Any `u16` is an index, and the host gives memory only to those in use.
type Bursts = [[u8; 1 << u16::BITS]; LONGEST_BURST];

/// The cycles that one access waits, on average, when the CPU uses memory as fast as it can.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeanWaits {
    /// For RAM.
    pub ram: f64,
    /// For the screen's buffer.
    pub screen: f64,
}

/// A stretch of time whose waits lie one after the other in the table.
#[derive(Clone, Copy, Default)]
struct Window {
    /// The moment that the table's first step stands for.
    origin: Cycles,
    /// An instruction that begins before this has all its waits in the stretch.
    end: Cycles,
}

impl Window {
    #[inline(always)]
    fn step(self, clock: Cycles) -> u16 {
        ((clock - self.origin).0 / STEP) as u16
    }
}

/// The time that accesses to RAM take.
pub struct Contention {
    bursts: Box<Bursts>,
    raster: Raster,
    is_shared: bool,
    /// Around the latest moment that the machine has asked about.
    window: Window,
}

impl Contention {
    /// As on that machine.
    pub fn new(hardware: &Hardware) -> Self {
        let (raster, video_slots) = (hardware.raster(), hardware.video_takes_one_slot_in());
        let abridged = abridge(raster);
        let must_wait = |step: usize| {
            video_slots.is_some_and(|slots| is_busy(abridged, slots, step as u64 * STEP))
        };

        let steps = ((abridged.frame + 2 * LONGEST_INSTRUCTION) / STEP) as usize;
        let access = steps_of_access(hardware);
        let mut bursts = vec![[0; _]; LONGEST_BURST];
        // From the end backwards, since each wait builds on the next.
        let mut wait = 0;
        for step in (0..steps).rev() {
            wait = if must_wait(step) { wait + 1 } else { 0 };
            bursts[0][step] = wait + access;
        }
        for longer in 1..LONGEST_BURST {
            for step in 0..steps {
                let shorter = bursts[longer - 1][step];
                bursts[longer][step] = shorter + bursts[0][step + usize::from(shorter)];
            }
        }
        let bursts = bursts.try_into().expect("the length is the array's");
        Self { bursts, raster, is_shared: video_slots.is_some(), window: Window::default() }
    }

    /// The steps that one to [`LONGEST_BURST`] `accesses` take, from `step` in the table on.
    #[inline(always)]
    pub(crate) fn burst(&self, accesses: usize, step: u16) -> u64 {
        self.bursts[(accesses - 1) % LONGEST_BURST][usize::from(step)].into()
    }

    /// The step in the table that stands for `clock`, and the moment before which an instruction may
    /// count on from it. The clock must never go back.
    #[inline(always)]
    pub(crate) fn locate(&mut self, clock: Cycles) -> (u16, Cycles) {
        if clock >= self.window.end {
            self.window = self.window_at(clock);
        }
        (self.window.step(clock), self.window.end)
    }

    /// The cycles that an access waits if it begins at this cycle of the run.
    pub fn wait(&self, clock: u64) -> u64 {
        self.wait_at(self.window_at(Cycles(clock)).step(Cycles(clock)))
    }

    /// A quicker [`wait`](Self::wait), for a clock that never goes back.
    #[inline]
    pub(crate) fn wait_now(&mut self, clock: Cycles) -> u64 {
        let (step, _) = self.locate(clock);
        self.wait_at(step)
    }

    #[inline]
    fn wait_at(&self, step: u16) -> u64 {
        self.burst(1, step) * STEP - SLOT_CYCLES
    }

    #[cold]
    fn window_at(&self, clock: Cycles) -> Window {
        let Raster { frame, vertical_blank, line, .. } = abridge(self.raster);
        let is_blank = self.raster.is_in_vertical_blank(clock.0);
        let phase = if is_blank { 0..vertical_blank } else { vertical_blank..frame };
        let rest = self.raster.rest_of_phase(clock.0);
        let rest_in_table = shorten(rest, phase.end - phase.start, line);
        // The table goes on to the next phase, so only at the real end may an instruction run over.
        let margin = if rest_in_table == rest { 0 } else { LONGEST_INSTRUCTION };
        Window {
            origin: clock - Cycles(phase.end - rest_in_table),
            end: clock + Cycles(rest_in_table - margin),
        }
    }

    /// What native code pays for each access that it models.
    pub fn mean_waits(&self) -> MeanWaits {
        let ram = self.raster.frame as f64 / self.accesses_in_a_frame() as f64 - SLOT_CYCLES as f64;
        // A compact Macintosh keeps its screen in RAM.
        MeanWaits { ram, screen: ram }
    }

    fn accesses_in_a_frame(&self) -> u64 {
        let mut window = Window::default();
        let mut after = |&clock: &u64| {
            if Cycles(clock) >= window.end {
                window = self.window_at(Cycles(clock));
            }
            Some(clock + self.wait_at(window.step(Cycles(clock))) + SLOT_CYCLES)
        };
        let ends = std::iter::successors(after(&0), after);
        ends.take_while(|&end| end <= self.raster.frame).count() as u64
    }

    /// The period in which waits repeat from `clock` on, and the moment up to which they do.
    pub(super) fn rhythm(&self, clock: Cycles) -> (Cycles, Cycles) {
        let Raster { frame, line, .. } = self.raster;
        if !self.is_shared {
            return (Cycles(STEP), Cycles((clock.0 + 1).next_multiple_of(frame)));
        }
        // A wait at the end of a line runs on into the next, so the last line of a phase differs.
        let end_of_phase = clock.0 + self.raster.rest_of_phase(clock.0);
        (Cycles(line), Cycles(end_of_phase - line))
    }
}

/// For a line of the vertical blank and for a visible one, the steps that an access takes from each
/// step of the line, if more such lines follow. None if RAM is not shared, so that all take as long.
pub(crate) fn accesses_in_lines(hardware: &Hardware) -> Option<[Vec<u8>; 2]> {
    let (raster, slots) = (hardware.raster(), hardware.video_takes_one_slot_in()?);
    let line = (0..raster.line).step_by(STEP as usize);
    Some([false, true].map(|is_visible| {
        let is_busy = |cycle: &u64| is_busy_in_line(raster, slots, is_visible, *cycle);
        let wait = |step| line.clone().cycle().skip(step).take_while(is_busy).count() as u8;
        (0..line.clone().count()).map(|step| wait(step) + steps_of_access(hardware)).collect()
    }))
}

/// With no wait for a slot.
pub(crate) fn steps_of_access(hardware: &Hardware) -> u8 {
    ((SLOT_CYCLES + u64::from(hardware.ram_port().wait_states)) / STEP) as u8
}

/// The frame that the table holds.
fn abridge(raster: Raster) -> Raster {
    let [vertical_blank, visible] = [raster.vertical_blank, raster.frame - raster.vertical_blank]
        .map(|phase| shorten(phase, LONGEST_PHASE, raster.line));
    Raster { frame: vertical_blank + visible, vertical_blank, ..raster }
}

/// Leaves out as few whole lines as will bring `cycles` within the `limit`.
fn shorten(cycles: u64, limit: u64, line: u64) -> u64 {
    cycles - cycles.saturating_sub(limit).next_multiple_of(line)
}

/// Whether an access cannot begin at `clock`, where video takes one in so many `slots`.
fn is_busy(raster: Raster, slots: u64, clock: u64) -> bool {
    is_busy_in_line(raster, slots, !raster.is_in_vertical_blank(clock), raster.place_in_line(clock))
}

fn is_busy_in_line(raster: Raster, slots: u64, is_visible: bool, cycle: u64) -> bool {
    let shows_pixels = is_visible && cycle < raster.pixels;
    let is_videos = shows_pixels && (cycle / SLOT_CYCLES).is_multiple_of(slots);
    let is_sounds = cycle >= raster.line - SLOT_CYCLES;
    is_videos || is_sounds || !cycle.is_multiple_of(SLOT_CYCLES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;

    fn accesses_in_a_frame(model: Model) -> u64 {
        Contention::new(&model.hardware()).accesses_in_a_frame()
    }

    #[test]
    fn the_cpu_gets_the_slots_that_video_and_sound_leave() {
        assert_eq!(accesses_in_a_frame(Model::Ideal), 88 * 370);
        assert_eq!(accesses_in_a_frame(Model::Plus), 88 * 370 - 32 * 342 - 370);
        assert_eq!(accesses_in_a_frame(Model::Se), 88 * 370 - 16 * 342 - 370);
    }

    #[test]
    fn an_access_starts_with_a_slot_in_blanking_too() {
        const VISIBLE_LINE: u64 = 100 * 352;
        let waits = |model: Model, start: u64| {
            let contention = Contention::new(&model.hardware());
            [0, 2, 4, 6, 8, 10, 12, 14].map(|cycle| contention.wait(start + cycle))
        };
        assert_eq!(waits(Model::Plus, VISIBLE_LINE), [4, 2, 0, 6, 4, 2, 0, 6]);
        assert_eq!(waits(Model::Se, VISIBLE_LINE), [4, 2, 0, 2, 0, 2, 0, 6]);
        for blank in [0, VISIBLE_LINE + 256] {
            assert_eq!(waits(Model::Plus, blank), [0, 2, 0, 2, 0, 2, 0, 2]);
            assert_eq!(waits(Model::Se, blank), [0, 2, 0, 2, 0, 2, 0, 2]);
            assert_eq!(waits(Model::Ideal, blank), [0; 8]);
        }
    }

    #[test]
    fn the_sound_slot_runs_into_the_next_lines_first_video_slot() {
        let plus = Contention::new(&Model::Plus.hardware());
        assert_eq!(plus.wait(26 * 352 + 348), 4);
        assert_eq!(plus.wait(27 * 352 + 348), 8);
    }

    #[test]
    fn the_abridged_table_gives_the_waits_of_the_whole_frame() {
        // The slowest clock has less than a table's worth of blank, and the fastest far more.
        for (hz, height) in [("2_000_000", "200"), ("16_000_000", "400"), ("50_000_000", "200")] {
            let text = Model::Se.text().replace("7_833_600", hz).replace("342", height);
            let hardware = Hardware::parse(&text).unwrap();
            let (mut table, raster) = (Contention::new(&hardware), hardware.raster());
            let wait =
                |from| (from..).take_while(|&clock| is_busy(raster, 4, clock)).count() as u64;
            for clock in (0..2 * raster.frame).step_by(2) {
                let (step, _) = table.locate(Cycles(clock));
                let last = step + (LONGEST_INSTRUCTION / STEP) as u16 - 8;
                assert_eq!(table.wait_at(step), wait(clock), "{hz} at {clock}");
                assert_eq!(table.wait_at(last), wait(clock + LONGEST_INSTRUCTION - 16), "{hz}");
            }
        }
    }
}
