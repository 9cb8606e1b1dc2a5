//! Expected values come from the M68000 User's Manual and Programmer's Reference Manual.

mod decoding;
mod exceptions;
mod execution;
mod timing;

use std::collections::BTreeMap;

use super::*;

const ADDRESSES: AddressSpace = AddressSpace::of_bits(24);
const START: u32 = 0x1000;
const DATA: u32 = 0x4000;
const USER_STACK: u32 = 0x7000;
const STACK: u32 = 0x8000;

/// Memory with no wait states.
#[derive(Default)]
struct FlatBus {
    bytes: BTreeMap<Address, u8>,
    clock: u32,
    reads: u32,
    writes: u32,
    acknowledged: Vec<u8>,
}

impl FlatBus {
    fn byte(&self, address: Address) -> u8 {
        self.bytes.get(&address).copied().unwrap_or(0)
    }

    fn store(&mut self, address: u32, words: &[u16]) {
        let bytes = words.iter().flat_map(|word| word.to_be_bytes());
        self.bytes.extend((address..).map(Address::new).zip(bytes));
    }
}

impl Bus for FlatBus {
    fn read(&mut self, access: Access) -> u16 {
        self.clock += 4;
        self.reads += 1;
        match access.width {
            Width::Byte => self.byte(access.address).into(),
            Width::Word => self.peek(access.address),
        }
    }

    fn write(&mut self, access: Access, value: u16) {
        self.clock += 4;
        self.writes += 1;
        if access.width == Width::Byte {
            self.bytes.insert(access.address, value as u8);
        } else {
            assert!(!access.address.is_odd());
            self.store(access.address.get(), &[value]);
        }
    }

    fn idle(&mut self, cycles: u32) {
        self.clock += cycles;
    }

    fn acknowledge_interrupt(&mut self, level: u8) {
        self.clock += 4;
        self.acknowledged.push(level);
    }

    fn peek(&self, address: Address) -> u16 {
        assert!(!address.is_odd());
        u16::from_be_bytes([self.byte(address), self.byte(address + 1)])
    }
}

/// Where the bench points `vector`.
fn handler(vector: Vector) -> Address {
    Address::new(0x2000 + 0x10 * u32::from(vector.0))
}

/// A processor about to run some code in supervisor mode, with A0 to A6 pointing at data.
struct Bench {
    cpu: Cpu,
    bus: FlatBus,
}

impl Bench {
    fn new(code: &[u16]) -> Self {
        let mut bench = Self { cpu: Cpu::new(ADDRESSES), bus: FlatBus::default() };
        for vector in (2..48).map(Vector) {
            bench.bus.store(vector.address().get(), &[0, handler(vector).get() as u16]);
        }
        bench.cpu.other_sp = USER_STACK;
        bench.cpu.registers.a = [DATA; 8];
        bench.cpu.registers.a[7] = STACK;
        bench.load(code);
        bench
    }

    fn load(&mut self, code: &[u16]) {
        self.bus.store(START, code);
        self.cpu.jump(&self.bus, Address::new(START));
    }

    fn step(&mut self) -> Flow {
        self.cpu.step(&mut self.bus)
    }

    fn stack<const WORDS: usize>(&self) -> [u16; WORDS] {
        let top = Address::new(self.cpu.registers.a[7]);
        std::array::from_fn(|n| self.bus.peek(top + 2 * n as u32))
    }

    /// What the manual writes as `cycles(reads/writes)`.
    fn time(&self) -> (u32, u32, u32) {
        (self.bus.clock, self.bus.reads, self.bus.writes)
    }
}
