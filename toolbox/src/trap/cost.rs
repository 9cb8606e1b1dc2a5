//! The model of Toolbox time: dispatch, plus a base for each routine, plus its work.

use std::collections::BTreeMap;

use emu_core::{Cycles, Notice};

use crate::Mac;
use crate::error::Trap;

const BUILT_IN: &str = include_str!("../../data/costs.toml");

/// A unit of work may cost a fraction of a cycle, so bills are kept in hundredths.
const PARTS_PER_CYCLE: u64 = 100;
/// Keeps every bill far from overflow. It is thirteen guest seconds.
const LARGEST_COST: f64 = 1e8;

macro_rules! work {
    ($($unit:ident,)*) => {
        /// The units of work. `data/costs.toml` says what each is and what it costs.
        #[derive(Clone, Copy)]
        pub(crate) enum Work {
            $($unit,)*
        }

        const WORK_NAMES: &[&str] = &[$(stringify!($unit),)*];
    };
}

work! {
    // Dispatch and interrupts
    ToolboxDispatch,
    OsDispatch,
    InterruptDispatch,
    VerticalBlank,
    QueueElement,
    Launch,

    // Memory
    ByteMoved,
    UnalignedByteMoved,
    ByteCleared,
    HeapBlockExamined,
    HeapBlockMoved,
    JumpTableEntry,

    // Events
    EventPoll,

    // Files and resources
    ResourceExamined,
    FileTransfer,
    FileByte,
    ExpandedByte,
    CatalogSearch,
    CatalogRecord,
    DiskBlockAllocated,

    // QuickDraw
    ClipSetup,
    DrawSetup,
    CopySetup,
    DrawnRow,
    SourceRow,
    MaskedWord,
    StoredWord,
    MixedWord,
    AlignedSourceWord,
    ShiftedSourceWord,
    StretchedPixel,
    HairlineRow,
    SlantedRow,
    CurveStep,
    RegionEdge,
    SortedCorner,
    MappedPoint,
    ScannedWord,
    FloodedWord,
    PackedByte,
    UnpackedByte,
    PictureOpcode,
    ReducedPixel,

    // Text
    CharacterMeasured,
    TextLine,
    Glyph,
    GlyphRow,
    TextWordStyled,
    FontChange,
    WidthTable,
    CharacterWrapped,
    LineStartAdjusted,
    EditLine,
    StyleRun,

    // Sound and lists
    SoundCommand,
    SoundSample,
    SquareWaveFrame,
    FourToneFrame,
    CellAdjusted,
    CellSearched,
    CellShown,

    // Windows and controls
    DefinitionCall,
    WindowRegion,

    // Menus and dialogs
    MenuItemPassed,
    MenuCharacterParsed,
    MenuNameSorted,
    MenuPoll,
    DialogItemPassed,

    // Utilities
    CharacterCompared,
    CharacterConverted,
    ByteSearched,
    DecimalDigit,
    ClockChipByte,
    SaneConversion,
    SaneQuotientBit,
    SanePowerBit,
    SaneDecimalDigit,
    TimerExpiry,
    ThreadSwitch,
}

/// What every trap costs.
#[derive(Clone, Debug)]
pub struct Costs {
    work: Vec<u64>,
    base: BTreeMap<String, u64>,
}

/// Why a table of costs cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CostError {
    /// It is not TOML with tables of numbers.
    #[error(transparent)]
    Syntax(#[from] toml::de::Error),
    /// It has a table other than `[work]` and `[base]`.
    #[error("there is no table [{0}]; the tables are [work] and [base]")]
    UnknownTable(String),
    /// It names a unit or a routine that the model lacks.
    #[error("the model has no entry {0}")]
    UnknownName(String),
    /// A cost is negative or absurd.
    #[error("{0} must be between 0 and {LARGEST_COST} cycles")]
    OutOfRange(String),
}

impl Default for Costs {
    fn default() -> Self {
        let base = super::registry::declared().map(|routine| (routine.name.to_owned(), 0));
        let mut costs = Self { work: vec![0; WORK_NAMES.len()], base: base.collect() };
        costs.replace(BUILT_IN).expect("the built-in costs are valid");
        costs
    }
}

impl Costs {
    /// Replaces the entries that `text` names. It has the format of `data/costs.toml`.
    pub fn replace(&mut self, text: &str) -> Result<(), CostError> {
        for (table, entries) in parse(text)? {
            for (name, cycles) in entries {
                let entry = match table.as_str() {
                    "work" => WORK_NAMES
                        .iter()
                        .position(|&unit| unit == name)
                        .map(|unit| &mut self.work[unit]),
                    "base" => self.base.get_mut(&name),
                    _ => return Err(CostError::UnknownTable(table)),
                };
                let entry =
                    entry.ok_or_else(|| CostError::UnknownName(format!("{table}.{name}")))?;
                if !(0.0..=LARGEST_COST).contains(&cycles) {
                    return Err(CostError::OutOfRange(name));
                }
                *entry = (cycles * PARTS_PER_CYCLE as f64).round() as u64;
            }
        }
        Ok(())
    }

    /// A short text that is the same for equal models, and almost surely not for others.
    pub fn digest(&self) -> String {
        let entries =
            format!("{:?}", (WORK_NAMES.iter().zip(&self.work).collect::<Vec<_>>(), &self.base));
        format!("{:016x}", crc::Crc::<u64>::new(&crc::CRC_64_XZ).checksum(entries.as_bytes()))
    }

    pub(super) fn base(&self, routine: &str) -> Cycles {
        Cycles(self.base[routine] / PARTS_PER_CYCLE)
    }
}

fn parse(text: &str) -> Result<BTreeMap<String, BTreeMap<String, f64>>, toml::de::Error> {
    toml::from_str(text)
}

/// Work that native code has done and the clock does not show yet.
pub(crate) struct Bill {
    prices: Vec<u64>,
    parts: u64,
}

impl Bill {
    pub(crate) fn new(costs: &Costs) -> Self {
        Self { prices: costs.work.clone(), parts: 0 }
    }

    pub(super) fn add(&mut self, cycles: Cycles) {
        self.parts = self.parts.saturating_add(cycles.0.saturating_mul(PARTS_PER_CYCLE));
    }

    fn take(&mut self) -> Cycles {
        Cycles(std::mem::take(&mut self.parts) / PARTS_PER_CYCLE)
    }
}

impl Mac {
    /// Adds work to the running trap's bill. A negative count is none.
    #[inline]
    pub(crate) fn charge(&mut self, work: Work, count: impl TryInto<u64>) {
        let parts = self.bill.prices[work as usize].saturating_mul(count.try_into().unwrap_or(0));
        self.bill.parts = self.bill.parts.saturating_add(parts);
    }

    /// Lets the time on the bill pass. Interrupts arrive meanwhile, and the host may end the run.
    ///
    /// This happens unasked before a trap returns or calls the guest. A loop that may run long
    /// calls it as it goes.
    pub(crate) fn settle(&mut self) -> Trap {
        let mut owed = self.bill.take();
        loop {
            owed = self.machine.spend(owed)?;
            if owed == Cycles(0) {
                return Ok(());
            }
            self.let_interrupt_in()?;
        }
    }

    /// Lets the time on the bill, and `cycles` more, pass as idle time.
    pub(crate) fn idle(&mut self, cycles: Cycles) -> Trap {
        self.bill.add(cycles);
        self.machine.announce(Notice::IdleBegin);
        let outcome = self.settle();
        self.machine.announce(Notice::IdleEnd);
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_routine_and_unit_of_work_has_a_cost() {
        let costs = Costs::default();
        let units = WORK_NAMES.iter().copied().zip(&costs.work);
        let routines = costs.base.iter().map(|(name, cost)| (name.as_str(), cost));
        let free: Vec<_> = units.chain(routines).filter(|&(_, &cost)| cost == 0).collect();
        assert!(free.is_empty(), "missing from costs.toml: {free:?}");
    }

    #[test]
    fn a_mistake_in_a_table_is_named() {
        let complaint = |text| Costs::default().replace(text).unwrap_err().to_string();
        assert_eq!(complaint("[base]\nHLok = 1"), "the model has no entry base.HLok");
        assert!(complaint("[base]\nHLock = -1").starts_with("HLock must be between"));
        assert!(complaint("[traps]\nHLock = 1").starts_with("there is no table [traps]"));
    }
}
