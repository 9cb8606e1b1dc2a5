//! RAM, ROM and the frame buffer, and where they lie in the address space.

use std::ops::Range;

use super::code_map::CodeMap;
use super::journal::Journal;
use crate::watch::Watches;
use crate::{Access, Address, AddressSpace, Hardware};

/// No region is larger, but for RAM.
const LEAST_ADDRESS_SPACE: usize = 16 << 20;

/// RAM, mirrored up to the ROM, the ROM and any frame buffer. Access through this type takes no time, and devices
/// read as zero. Like the bus, it ignores the bits of an address that the machine lacks.
pub struct Memory {
    ram: Box<[u8]>,
    video: Box<[u8]>,
    video_start: Address,
    video_wait_states: u32,
    rom_image: Box<[u8]>,
    rom: Range<Address>,
    addresses: AddressSpace,
    pub(crate) journal: Journal,
    pub(crate) code: CodeMap,
    pub(crate) watches: Watches,
}

impl Memory {
    /// Zeroed RAM, and no ROM.
    pub fn new(hardware: &Hardware) -> Self {
        let buffer = hardware.frame_buffer();
        let video = buffer.as_ref().map(|buffer| buffer.addresses.clone()).unwrap_or_default();
        Self {
            video: vec![0; video.end.bytes_from(video.start) as usize].into(),
            video_start: video.start,
            video_wait_states: buffer.map_or(0, |buffer| buffer.port.wait_states),
            ram: vec![0; hardware.ram().bytes() as usize].into(),
            rom_image: Box::default(),
            rom: hardware.rom(),
            addresses: hardware.addresses(),
            journal: Journal::default(),
            code: CodeMap::new(hardware.ram().bytes()),
            watches: Watches::new(hardware.ram().bytes()),
        }
    }

    /// Fits a ROM image.
    pub fn set_rom(&mut self, mut image: Vec<u8>) {
        image.truncate(self.rom.end.bytes_from(self.rom.start) as usize);
        self.rom_image = image.into();
    }

    /// Whether the ROM answers at `address`.
    #[inline]
    pub fn is_rom(&self, address: Address) -> bool {
        self.rom.contains(&address)
    }

    /// The address that a register holding `bits` puts on the bus.
    #[inline(always)]
    pub fn address(&self, bits: u32) -> Address {
        self.addresses.address(bits)
    }

    /// Where the pointer that is stored at `address` leads.
    #[inline]
    pub fn pointer(&self, address: Address) -> Address {
        self.address(self.long(address))
    }

    /// Whether there is any [`Watcher`](crate::Watcher).
    #[inline(always)]
    pub fn is_watched(&self) -> bool {
        self.watches.is_on()
    }

    /// Native code has made this access for the program, and any watcher is to hear of it.
    #[inline(always)]
    pub fn note_native_access(&self, access: Access) {
        if self.is_watched() {
            self.watches.note_native(access);
        }
    }

    /// All of RAM.
    #[inline]
    pub fn ram(&self) -> &[u8] {
        &self.ram
    }

    /// All of the frame buffer. It is empty if the screen lies in RAM.
    #[inline]
    pub fn video(&self) -> &[u8] {
        &self.video
    }

    /// How far into the frame buffer `address` lies, if it does.
    #[inline]
    pub fn video_offset(&self, address: Address) -> Option<usize> {
        Some(address.bytes_from(self.video_start) as usize).filter(|&at| at < self.video.len())
    }

    pub(crate) fn video_start(&self) -> Address {
        self.video_start
    }

    /// RAM, the [marks of code](CodeMap) and the frame buffer, for generated code. It writes only data,
    /// and only while the journal is closed.
    #[inline(always)]
    pub(crate) fn lend(&mut self) -> [&mut [u8]; 3] {
        [&mut self.ram, self.code.marks_mut(), &mut self.video]
    }

    pub(super) fn video_wait_states(&self) -> u32 {
        self.video_wait_states
    }

    /// Whether RAM, or a mirror of it, answers at `address`.
    #[inline]
    pub(crate) fn is_below_rom(&self, address: Address) -> bool {
        address < self.rom.start
    }

    /// The byte at `address`.
    #[inline]
    pub fn byte(&self, address: Address) -> u8 {
        match self.ram.get(address.get() as usize) {
            Some(&byte) => byte,
            None => self.byte_above_ram(address),
        }
    }

    #[cold]
    fn byte_above_ram(&self, address: Address) -> u8 {
        let address = self.address(address.get());
        if let Some(index) = self.ram_index(address) {
            self.ram[index]
        } else if let Some(offset) = self.video_offset(address) {
            self.video[offset]
        } else if self.is_rom(address) && !self.rom_image.is_empty() {
            self.rom_image[address.bytes_from(self.rom.start) as usize % self.rom_image.len()]
        } else {
            0
        }
    }

    /// The big-endian word at `address`, which may be odd.
    #[inline]
    pub fn word(&self, address: Address) -> u16 {
        u16::from_be_bytes(self.array(address))
    }

    /// The big-endian long at `address`, which may be odd.
    #[inline]
    pub fn long(&self, address: Address) -> u32 {
        u32::from_be_bytes(self.array(address))
    }

    /// The `N` bytes from `address` on.
    #[inline]
    pub fn array<const N: usize>(&self, address: Address) -> [u8; N] {
        let mut bytes = [0; N];
        self.read(address, &mut bytes);
        bytes
    }

    /// The `length` bytes from `address` on, or as many as the largest region could hold.
    pub fn bytes(&self, address: Address, length: u32) -> Vec<u8> {
        let most = self.ram.len().max(LEAST_ADDRESS_SPACE);
        let mut bytes = vec![0; most.min(length as usize)];
        self.read(address, &mut bytes);
        bytes
    }

    /// Fills `bytes` from `address` on.
    #[inline]
    pub fn read(&self, address: Address, bytes: &mut [u8]) {
        let start = address.get() as usize;
        match self.ram.get(start..start + bytes.len()) {
            Some(source) => bytes.copy_from_slice(source),
            None => self.read_past_ram(address, bytes),
        }
    }

    #[inline(never)]
    fn read_past_ram(&self, address: Address, bytes: &mut [u8]) {
        let address = self.address(address.get());
        for (memory, start) in [(&self.video, self.video_start), (&self.rom_image, self.rom.start)]
        {
            let start = address.bytes_from(start) as usize;
            if let Some(source) = memory.get(start..start + bytes.len()) {
                return bytes.copy_from_slice(source);
            }
        }
        for (byte, offset) in bytes.iter_mut().zip(0..) {
            *byte = self.byte(address + offset);
        }
    }

    /// Stores `bytes` from `address` on. Those that fall outside RAM, its mirrors and the frame
    /// buffer are lost.
    ///
    /// The fast path forgets any code that they replace.
    #[inline]
    pub fn write(&mut self, address: Address, bytes: &[u8]) {
        let start = address.get() as usize;
        let Some(target) = self.ram.get_mut(start..start + bytes.len()) else {
            return self.write_past_ram(address, bytes);
        };
        if self.journal.is_open {
            self.journal.note(start, target, bytes);
        }
        self.code.note_write(start..start + bytes.len());
        target.copy_from_slice(bytes);
    }

    /// [`write`](Self::write), for a caller that has made sure that the bytes lie in RAM and hold
    /// no code, and that the journal is closed.
    #[inline(always)]
    pub(crate) fn write_data<const N: usize>(&mut self, address: Address, bytes: [u8; N]) {
        let start = address.get() as usize;
        if let Some(target) = self.ram.get_mut(start..start + N) {
            target.copy_from_slice(&bytes);
        }
    }

    /// [`write`](Self::write), if the bytes are data in RAM or the frame buffer and the journal is
    /// closed. False if it has done nothing.
    #[inline(always)]
    pub(crate) fn write_plainly<const N: usize>(
        &mut self,
        address: Address,
        bytes: [u8; N],
    ) -> bool {
        let (start, offset) =
            (address.get() as usize, address.bytes_from(self.video_start) as usize);
        let target = match self.ram.get_mut(start..start + N) {
            _ if self.journal.is_open => None,
            Some(target) => (!self.code.is_near(address)).then_some(target),
            None => self.video.get_mut(offset..offset + N),
        };
        target.map(|target| target.copy_from_slice(&bytes)).is_some()
    }

    #[inline(never)]
    fn write_past_ram(&mut self, address: Address, bytes: &[u8]) {
        let address = self.address(address.get());
        let start = address.bytes_from(self.video_start) as usize;
        if let Some(target) = self.video.get_mut(start..start + bytes.len()) {
            if self.journal.is_open {
                self.journal.note(address.get() as usize, target, bytes);
            }
            return target.copy_from_slice(bytes);
        }
        for (&byte, offset) in bytes.iter().zip(0..) {
            let address = self.address((address + offset).get());
            if let Some(index) = self.ram_index(address) {
                self.write(Address::new(index as u32), &[byte]);
            } else if self.video_offset(address).is_some() {
                self.write_past_ram(address, &[byte]);
            }
        }
    }

    /// RAM repeats up to the ROM. With rows of two sizes, as in 2.5 MB, only the smaller row does.
    fn ram_index(&self, address: Address) -> Option<usize> {
        let (address, size) =
            ((address < self.rom.start).then_some(address.get() as usize)?, self.ram.len());
        let top_row = 1 << size.trailing_zeros();
        Some(if address < size { address } else { size - top_row + address % top_row })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RamSize;

    #[test]
    fn buffers_at_the_top_of_four_megabytes_reach_the_top_of_any_ram() {
        for size in ["512K", "1M", "2M", "2.5M", "4M"] {
            let size: RamSize = size.parse().unwrap();
            let mut memory = Memory::new(&Hardware::default().with_ram(size).unwrap());
            memory.write(Address::new(0x3F_A700), &[0x12, 0x34]);
            assert_eq!(memory.word(Address::new(size.bytes() - 0x5900)), 0x1234, "{size}");
        }
    }

    #[test]
    fn rom_repeats_and_cannot_be_written() {
        let mut memory = Memory::new(&Hardware::default());
        memory.set_rom(vec![1, 2, 3, 4]);
        memory.write(Address::new(0x3F_FFFF), &[9, 9]);
        assert_eq!(memory.bytes(Address::new(0x3F_FFFF), 7), [9, 1, 2, 3, 4, 1, 2]);
    }
}
