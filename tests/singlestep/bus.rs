//! A bus that notes what a logic analyser would see.

use std::collections::BTreeMap;

use emu_core::Address;
use emu_core::cpu::{Access, Bus, Width};

/// Words by their even address. Any other word is zero.
pub type Memory = BTreeMap<u32, u16>;

/// What a bus cycle does. An aborted one moves no data.
#[derive(Debug, PartialEq)]
pub enum Transfer {
    Read(u16),
    Write(u16),
    AbortedRead,
    AbortedWrite,
}

#[derive(Debug, PartialEq)]
pub struct BusCycle {
    pub start: u32,
    pub transfer: Transfer,
    pub function_code: u8,
    pub address: u32,
    /// The data lines that the two strobes select.
    pub lanes: u16,
}

pub const UPPER_LANE: u16 = 0xFF00;
pub const LOWER_LANE: u16 = 0x00FF;

pub struct RecordingBus {
    pub memory: Memory,
    pub cycles: Vec<BusCycle>,
    pub clock: u32,
}

impl RecordingBus {
    pub fn new(memory: Memory) -> Self {
        Self { memory, cycles: Vec::new(), clock: 0 }
    }

    fn record(&mut self, access: Access, transfer: Transfer) {
        self.cycles.push(BusCycle {
            start: self.clock,
            transfer,
            function_code: access.function_code(),
            address: word_address(access.address),
            lanes: lanes(access),
        });
        self.clock += 4;
    }
}

fn word_address(address: Address) -> u32 {
    address.get() & !1
}

fn lanes(access: Access) -> u16 {
    match (access.width, access.address.is_odd()) {
        (Width::Word, _) => UPPER_LANE | LOWER_LANE,
        (Width::Byte, false) => UPPER_LANE,
        (Width::Byte, true) => LOWER_LANE,
    }
}

impl Bus for RecordingBus {
    fn read(&mut self, access: Access) -> u16 {
        let data = self.peek(access.address) & lanes(access);
        self.record(access, Transfer::Read(data));
        data >> lanes(access).trailing_zeros()
    }

    fn write(&mut self, access: Access, value: u16) {
        let data = value << lanes(access).trailing_zeros();
        let word = self.memory.entry(word_address(access.address)).or_default();
        *word = (*word & !lanes(access)) | data;
        self.record(access, Transfer::Write(data));
    }

    fn idle(&mut self, cycles: u32) {
        self.clock += cycles;
    }

    fn acknowledge_interrupt(&mut self, _level: u8) {
        unreachable!("no case has an interrupt");
    }

    fn peek(&self, address: Address) -> u16 {
        self.memory.get(&word_address(address)).copied().unwrap_or(0)
    }

    fn abort_read(&mut self, access: Access) {
        self.record(access, Transfer::AbortedRead);
    }

    fn abort_write(&mut self, access: Access) {
        self.record(access, Transfer::AbortedWrite);
    }
}
