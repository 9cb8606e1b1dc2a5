//! Where routines start, as far as the code shows before it runs.
//!
//! A MacsBug name marks only an end, and library code before it often has none. The name goes to
//! the last start before it that the code does not branch across.

use std::collections::BTreeSet;
use std::ops::Range;

use emu_core::Address;
use emu_core::cpu::{AddressRegister, Condition, Instruction, decode};

use super::segment::segment_header_bytes;
use super::{Symbol, macsbug, word};
use crate::recording::Container;

pub(crate) const LINK_A6: u16 = 0x4E56;
const NOP: u16 = 0x4E71;

/// What one container's code shows.
#[derive(Default)]
pub(crate) struct Survey {
    /// The routines that have MacsBug names.
    pub named: Vec<Symbol>,
    /// The starts of routines, named or not.
    pub starts: BTreeSet<u32>,
    /// The stretches that conditional branches tie together, in order and apart.
    ties: Vec<Range<u32>>,
}

impl Survey {
    /// The jump table enters it at `entries`.
    pub fn of(container: Container, code: &[u8], entries: &[u32]) -> Self {
        let mut survey = Self::default();
        survey.starts.extend(entries);
        let names = macsbug::find(code);
        let mut gaps = Vec::new();
        let is_segment = matches!(container, Container::Resource { kind, .. } if kind == *b"CODE");
        let mut start = if is_segment { segment_header_bytes(code) } else { 0 };
        for name in &names {
            gaps.push(start.min(name.bytes.start)..name.bytes.start);
            start = name.bytes.end;
        }
        for gap in gaps.iter().cloned().chain(std::iter::once(start..code.len() as u32)) {
            survey.sweep(code, gap);
        }
        survey.starts.retain(|&start| (start as usize) < code.len() && start % 2 == 0);
        survey.join_ties();

        for (name, gap) in names.into_iter().zip(gaps) {
            let mut starts = survey.starts.range(gap.clone()).rev().copied();
            let start = starts.find(|&start| survey.can_part(code, start));
            survey.named.push(Symbol::new(&name.text, start.unwrap_or(gap.start)..name.bytes.end));
        }
        survey
    }

    /// Reads straight through. Data reads as nonsense, so a call counts only if its target looks
    /// like a start.
    fn sweep(&mut self, code: &[u8], gap: Range<u32>) {
        let looks_like_start = |at| follows_exit(code, at) || word(code, at) == LINK_A6;
        self.starts.insert(gap.start);
        let mut at = gap.start;
        while at < gap.end.min(Address::SPACE) {
            let decoded = decode(Address::new(at), |address| word(code, address.get()));
            let target = decoded.instruction.target().map(Address::get);
            match (decoded.instruction, target) {
                (Instruction::Link(AddressRegister(6), _), _) if follows_exit(code, at) => {
                    self.starts.insert(at);
                }
                (call, Some(target))
                    if call.is_call() && is_relative(code, at) && looks_like_start(target) =>
                {
                    self.starts.insert(target);
                }
                (Instruction::Branch(Condition::True, ..), _) => {}
                (Instruction::Branch(..) | Instruction::DecrementAndBranch(..), Some(target))
                    if gap.contains(&target) =>
                {
                    self.ties.push(at.min(target)..at.max(target));
                }
                _ => {}
            }
            at += decoded.length;
        }
    }

    fn join_ties(&mut self) {
        self.ties.sort_by_key(|tie| tie.start);
        self.ties.dedup_by(|later, kept| {
            let overlaps = later.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(later.end);
            }
            overlaps
        });
    }

    /// Whether the code before `at`, a call's target, is a routine apart from that which follows.
    pub fn can_part(&self, code: &[u8], at: u32) -> bool {
        let before = &self.ties[..self.ties.partition_point(|tie| tie.start < at)];
        let is_tied = before.last().is_some_and(|tie| tie.end > at);
        word(code, at) == LINK_A6 || follows_exit(code, at) && !is_tied
    }
}

/// Whether control cannot fall into `at` from the instruction before, padding aside.
pub(crate) fn follows_exit(code: &[u8], at: u32) -> bool {
    const MOST_PADDING: u32 = 6;

    let is_exit_before = |end: u32| {
        let back = |bytes| end.checked_sub(bytes).map_or(0, |at| word(code, at));
        // RTE, RTS, RTR, JMP (An), BRA.S; BRA.W, JMP d(An), abs.W, d(PC); JMP abs.L
        matches!(back(2), 0x4E73 | 0x4E75 | 0x4E77 | 0x4ED0..=0x4ED7 | 0x6001..=0x60FF)
            || matches!(back(4), 0x6000 | 0x4EE8..=0x4EEF | 0x4EF8 | 0x4EFA)
            || back(6) == 0x4EF9
    };
    let is_padding = |end: &u32| *end == at || matches!(word(code, *end), 0 | NOP);
    let ends = (0..=MOST_PADDING).step_by(2).filter_map(|padding| at.checked_sub(padding));
    ends.take_while(is_padding).any(is_exit_before)
}

/// An absolute target means nothing until the code is relocated.
fn is_relative(code: &[u8], call: u32) -> bool {
    !matches!(word(code, call), 0x4EB8 | 0x4EB9)
}
