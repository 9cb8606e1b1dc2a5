//! The `.json.bin` format: little-endian records, each headed by its length and a magic number.

use anyhow::{Context, Result, bail, ensure};

use crate::bus::{BusCycle, LOWER_LANE, Memory, Transfer, UPPER_LANE};

const FILE_MAGIC: u32 = 0x1A3F_5D71;
const CASE_MAGIC: u32 = 0xABC1_2367;
const NAME_MAGIC: u32 = 0x89AB_CDEF;
const STATE_MAGIC: u32 = 0x0123_4567;
const BUS_MAGIC: u32 = 0x4567_89AB;

pub struct Case {
    pub name: String,
    pub before: Snapshot,
    pub after: Snapshot,
    pub bus_cycles: Vec<BusCycle>,
    /// In clock cycles.
    pub length: u32,
}

pub struct Snapshot {
    pub processor: Processor,
    pub memory: Memory,
}

#[derive(Debug, PartialEq)]
pub struct Processor {
    pub d: [u32; 8],
    pub a: [u32; 7],
    pub usp: u32,
    pub ssp: u32,
    pub sr: u16,
    pub pc: u32,
    pub queue: [u16; 2],
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Case>> {
    let mut reader = Reader(bytes);
    reader.magic(FILE_MAGIC)?;
    (0..reader.long()?).map(|_| reader.case()).collect()
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn bytes(&mut self, count: usize) -> Result<&[u8]> {
        self.0.split_off(..count).context("the file is cut short")
    }

    fn word(&mut self) -> Result<u16> {
        Ok(u16::from_le_bytes(self.bytes(2)?.try_into()?))
    }

    fn long(&mut self) -> Result<u32> {
        Ok(u32::from_le_bytes(self.bytes(4)?.try_into()?))
    }

    fn longs<const N: usize>(&mut self) -> Result<[u32; N]> {
        let mut longs = [0; N];
        for long in &mut longs {
            *long = self.long()?;
        }
        Ok(longs)
    }

    fn magic(&mut self, expected: u32) -> Result<()> {
        let found = self.long()?;
        ensure!(found == expected, "found {found:#X} in place of the magic number {expected:#X}");
        Ok(())
    }

    fn header(&mut self, magic: u32) -> Result<()> {
        let _length = self.long()?;
        self.magic(magic)
    }

    fn case(&mut self) -> Result<Case> {
        self.header(CASE_MAGIC)?;
        self.header(NAME_MAGIC)?;
        let name_length = self.long()? as usize;
        let name = String::from_utf8_lossy(self.bytes(name_length)?).into_owned();
        let (before, after) = (self.snapshot()?, self.snapshot()?);
        self.header(BUS_MAGIC)?;
        let length = self.long()?;
        Ok(Case { name, before, after, bus_cycles: self.bus_cycles()?, length })
    }

    fn snapshot(&mut self) -> Result<Snapshot> {
        self.header(STATE_MAGIC)?;
        let processor = Processor {
            d: self.longs()?,
            a: self.longs()?,
            usp: self.long()?,
            ssp: self.long()?,
            sr: self.long()? as u16,
            pc: self.long()?,
            queue: self.longs()?.map(|word| word as u16),
        };
        let memory =
            (0..self.long()?).map(|_| Ok((self.long()?, self.word()?))).collect::<Result<_>>()?;
        Ok(Snapshot { processor, memory })
    }

    /// Idle spans show as the gaps between the cycles.
    fn bus_cycles(&mut self) -> Result<Vec<BusCycle>> {
        let (mut cycles, mut clock) = (Vec::new(), 0);
        for _ in 0..self.long()? {
            let (kind, start) = (self.bytes(1)?[0], clock);
            clock += self.long()?;
            if kind == 0 {
                continue;
            }
            let [function_code, address, data, upper, lower] = self.longs()?;
            let lanes = (upper as u16 * UPPER_LANE) | (lower as u16 * LOWER_LANE);
            let transfer = match kind {
                1 => Transfer::Write(data as u16 & lanes),
                2 => Transfer::Read(data as u16 & lanes),
                4 => Transfer::AbortedRead,
                5 => Transfer::AbortedWrite,
                _ => bail!("unknown kind of bus cycle: {kind}"),
            };
            cycles.push(BusCycle {
                start,
                transfer,
                function_code: function_code as u8,
                address,
                lanes,
            });
        }
        Ok(cycles)
    }
}
