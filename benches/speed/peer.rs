//! The peer: `r68k` on flat memory, with no profile, no wait states and no devices.

use r68k::cpu::{ConfiguredCore, ProcessingState};
use r68k::interrupts::AutoInterruptController;
use r68k::ram::{AddressBus, AddressSpace};

const SPACE: usize = 1 << 24;

/// The spare bytes spare each access a bounds check.
struct Flat(Box<[u8; SPACE + 3]>);

impl Flat {
    #[inline(always)]
    fn get<const N: usize>(&self, address: u32) -> [u8; N] {
        self.0[address as usize % SPACE..][..N].try_into().expect("the length is N")
    }

    #[inline(always)]
    fn set<const N: usize>(&mut self, address: u32, bytes: [u8; N]) {
        self.0[address as usize % SPACE..][..N].copy_from_slice(&bytes);
    }
}

impl AddressBus for Flat {
    fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&*other.0);
    }

    fn read_byte(&self, _: AddressSpace, address: u32) -> u32 {
        u8::from_be_bytes(self.get(address)).into()
    }

    fn read_word(&self, _: AddressSpace, address: u32) -> u32 {
        u16::from_be_bytes(self.get(address)).into()
    }

    fn read_long(&self, _: AddressSpace, address: u32) -> u32 {
        u32::from_be_bytes(self.get(address))
    }

    fn write_byte(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.set(address, [value as u8]);
    }

    fn write_word(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.set(address, (value as u16).to_be_bytes());
    }

    fn write_long(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.set(address, value.to_be_bytes());
    }
}

/// Runs a flat image to its STOP, and gives D0.
pub fn run(image: &[u8]) -> u32 {
    let mut memory = Flat(vec![0; SPACE + 3].try_into().expect("the length is the array's"));
    memory.0[..image.len()].copy_from_slice(image);
    let mut cpu = ConfiguredCore::new_with(0, AutoInterruptController::new(), memory);
    cpu.reset();
    while !matches!(cpu.processing_state, ProcessingState::Stopped | ProcessingState::Halted) {
        cpu.execute(1 << 20);
    }
    cpu.dar[0]
}
