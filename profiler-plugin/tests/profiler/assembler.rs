//! Enough of an assembler to write a test: words, labels and MacsBug names.

#![allow(dead_code, reason = "each test program uses its own part")]

use std::collections::BTreeMap;

// These take a label.
pub const BRA: u16 = 0x6000;
pub const BSR: u16 = 0x6100;
pub const BNE: u16 = 0x6600;
pub const BEQ: u16 = 0x6700;
pub const BMI: u16 = 0x6B00;
pub const JMP: u16 = 0x4EFA;
pub const PEA: u16 = 0x487A;
pub const LEA_A0: u16 = 0x41FA;
pub const LEA_A4: u16 = 0x49FA;
pub const DBRA_D7: u16 = 0x51CF;

pub const NOP: u16 = 0x4E71;
pub const RTE: u16 = 0x4E73;
pub const RTS: u16 = 0x4E75;
pub const JSR_A0: u16 = 0x4E90;
pub const JMP_A0: u16 = 0x4ED0;
pub const LINK: [u16; 2] = [0x4E56, 0];
pub const UNLK: u16 = 0x4E5E;
/// MOVE.L (SP)+,A0
pub const POP_A0: u16 = 0x205F;
/// MOVE.L A0,-(SP)
pub const PUSH_A0: u16 = 0x2F08;
/// ADDQ.L #4,SP
pub const DROP_LONG: u16 = 0x588F;

/// The cycles of [`Assembler::burn`], by the 68000's manual.
pub const fn burnt(count: u64) -> u64 {
    10 * count + 22
}

#[derive(Clone, Default)]
pub struct Assembler {
    bytes: Vec<u8>,
    labels: BTreeMap<String, u32>,
    /// Where a word is to hold the distance to a label.
    references: Vec<(u32, String)>,
    fresh_labels: u32,
}

impl Assembler {
    pub fn here(&self) -> u32 {
        self.bytes.len() as u32
    }

    pub fn find(&self, label: &str) -> Option<u32> {
        self.labels.get(label).copied()
    }

    pub fn address(&self, label: &str) -> u32 {
        self.find(label).unwrap_or_else(|| panic!("no label {label}"))
    }

    pub fn words(&mut self, words: &[u16]) -> &mut Self {
        self.bytes.extend(words.iter().flat_map(|word| word.to_be_bytes()));
        self
    }

    pub fn label(&mut self, label: &str) -> &mut Self {
        assert!(self.labels.insert(label.into(), self.here()).is_none(), "{label} twice");
        self
    }

    pub fn fresh_label(&mut self) -> String {
        self.fresh_labels += 1;
        format!(".{}", self.fresh_labels)
    }

    /// An instruction whose second word is the distance to `label`.
    pub fn to(&mut self, opcode: u16, label: &str) -> &mut Self {
        self.references.push((self.here() + 2, label.into()));
        self.words(&[opcode, 0])
    }

    /// A length byte with `flags`, then the text.
    pub fn string(&mut self, flags: u8, text: &str) -> &mut Self {
        self.bytes.push(flags | text.len() as u8);
        self.bytes.extend(text.bytes());
        self.bytes.resize(self.bytes.len().next_multiple_of(2), 0);
        self
    }

    /// An RTS and a MacsBug name.
    pub fn end(&mut self, name: &str) -> &mut Self {
        self.words(&[RTS]).string(0x80, name).words(&[0])
    }

    pub fn routine(&mut self, name: &str, body: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        body(self.label(name)).end(name)
    }

    /// MOVE.W #count,D0; DBRA D0,*
    pub fn burn(&mut self, count: u16) -> &mut Self {
        self.words(&[0x303C, count, 0x51C8, 0xFFFE])
    }

    /// Counts in D7.
    pub fn repeat(&mut self, times: u16, body: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let again = self.fresh_label();
        body(self.words(&[0x3E3C, times - 1]).label(&again)).to(DBRA_D7, &again)
    }

    /// Spins until `Ticks` changes: MOVE.L Ticks,D0; CMP.L Ticks,D0; BEQ.S *-4
    pub fn await_tick(&mut self) -> &mut Self {
        self.words(&[0x2038, 0x016A, 0xB0B8, 0x016A, 0x67FA])
    }

    pub fn assemble(&self) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        for (at, label) in &self.references {
            let distance = self.address(label).wrapping_sub(*at) as u16;
            bytes[*at as usize..][..2].copy_from_slice(&distance.to_be_bytes());
        }
        bytes
    }
}
