//! A second peer: `qemu-m68k`, which compiles too, and keeps no time at all.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use anyhow::{Context, Result};
use emu_core::Address;
use tempfile::TempPath;

const PROGRAM: &str = "qemu-m68k";
const PAGE_BYTES: u32 = 0x2000;
const RAM_BYTES: u32 = 4 << 20;
/// Linux has no use for the exception vectors, so the program's start and end go there.
const START: u16 = 8;
const END: u16 = START + 10;

pub fn is_installed() -> bool {
    Command::new(PROGRAM).arg("--version").output().is_ok()
}

/// A Linux program that runs the flat `image`, and exits with D0 in place of its `stop`.
pub fn program(image: &[u8], stop: Address) -> Result<TempPath> {
    let mut image = image.to_vec();
    let mut put = |at: usize, words: &[u16]| {
        image.splice(at..at + 2 * words.len(), words.iter().flat_map(|word| word.to_be_bytes()));
    };
    // MOVEA.L 0,SP; MOVEA.L 4,A0; JMP (A0)
    put(START.into(), &[0x2E78, 0, 0x2078, 4, 0x4ED0]);
    // MOVE.L D0,D1; MOVEQ #1,D0; TRAP #0
    put(END.into(), &[0x2200, 0x7001, 0x4E40]);
    // JMP END
    put(stop.get() as usize, &[0x4EF8, END]);

    // An executable for the 68000, whose one program header follows this one.
    let ident = [u32::from_be_bytes(*b"\x7FELF"), 0x0102_0100, 0, 0];
    let header = [2 << 16 | 4, 1, START.into(), 52, 0, 0, 52 << 16 | 32, 1 << 16, 0];
    // It loads the image at 0, in memory that can be read, written and run.
    let segment = [1, PAGE_BYTES, 0, 0, image.len() as u32, RAM_BYTES, 7, PAGE_BYTES];
    let longs = ident.into_iter().chain(header).chain(segment);
    let mut bytes = Vec::from_iter(longs.flat_map(u32::to_be_bytes));
    bytes.resize(PAGE_BYTES as usize, 0);
    bytes.extend(image);

    let path = tempfile::NamedTempFile::new()?.into_temp_path();
    std::fs::write(&path, bytes)?;
    std::fs::set_permissions(&path, Permissions::from_mode(0o700))?;
    Ok(path)
}

/// Gives the low byte of D0.
pub fn run(program: &TempPath) -> Result<u8> {
    let status = Command::new(PROGRAM).args(["-cpu", "m68000"]).arg(program).status()?;
    Ok(status.code().with_context(|| format!("{PROGRAM} has crashed: {status}"))? as u8)
}
