//! Freestanding programs, and files that are none.

use emu_core::{FrameLimit, ImageError, Machine, Model, Stop};

use crate::support::*;

const EM_68K: u16 = 4;
const EM_386: u16 = 3;

fn run(file: &[u8]) -> Result<Stop, ImageError> {
    Machine::new(Model::Ideal, "512K".parse().unwrap(), FrameLimit(1)).run_bare(file)
}

/// A big-endian ELF file with one segment, which loads at address 0.
fn elf(processor: u16, segment: &[u8]) -> Vec<u8> {
    let length = segment.len() as u16;
    let identity = [0x7F45, 0x4C46, 0x0102, 0x0100, 0, 0, 0, 0];
    let header = [2, processor, 0, 1, 0, 0, 0, 52, 0, 0, 0, 0, 52, 32, 1, 0, 0, 0];
    let program_header = [0, 1, 0, 84, 0, 0, 0, 0, 0, length, 0, length, 0, 7, 0, 2];
    let words = [&identity[..], &header, &program_header].concat();
    words.into_iter().flat_map(u16::to_be_bytes).chain(segment.iter().copied()).collect()
}

#[test]
fn a_flat_image_and_an_elf_file_run_to_their_stop() {
    let image = Image::new(&[&EXIT]).0;
    assert_eq!(run(&image).unwrap(), Stop::Exit);
    assert_eq!(run(&elf(EM_68K, &image)).unwrap(), Stop::Exit);
}

#[test]
fn a_file_that_is_no_program_is_refused_with_the_reason() {
    let image = Image::new(&[&EXIT]).0;
    assert!(matches!(run(&[]), Err(ImageError::NoResetVector(_))));
    assert!(matches!(run(b"plain text, as it happens"), Err(ImageError::NoResetVector(_))));
    assert!(matches!(run(&[0; 512 * 1024 + 1]), Err(ImageError::TooLarge { .. })));
    assert!(matches!(run(&elf(EM_386, &image)), Err(ImageError::OtherProcessor)));
    assert!(matches!(run(&elf(EM_68K, &image)[..200]), Err(ImageError::Damaged)));
}

#[test]
fn a_jump_into_rom_is_a_crash() {
    let stop = run(&Image::new(&[&[0x4EF9, 0x40, 0]]).0).unwrap();
    assert!(stop.detail().starts_with("a jump into ROM at $400000"), "{stop:?}");
}

#[test]
fn a_fault_with_an_odd_stack_halts_the_cpu() {
    // LEA 1,SP; TRAP #0
    let stop = run(&Image::new(&[&[0x4FF8, 1, 0x4E40]]).0).unwrap();
    assert!(stop.detail().contains("halted"), "{stop:?}");
}
