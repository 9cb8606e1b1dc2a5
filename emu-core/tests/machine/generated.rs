//! Generated code: when it is made, and programs that stay in it.

#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

use emu_core::cpu::{Instruction, InstructionSet, Operand};
use emu_core::{Address, Compilation, Cycles, Hardware, Model};
use fastrand::Rng;

use crate::fast_path::{compare, seeds};
use crate::random::set_fault_handler;
use crate::support::*;

fn quiet() -> Log {
    Log { branches: Branches::None, is_brief: true, ..Log::default() }
}

fn machines() -> [Hardware; 2] {
    [Model::Plus.hardware(), later_machine("68030", (32, 2), (16, 5))]
}

/// Gives the log of a run with the default policy, which must agree with the precise path's.
fn run(image: &Image, hardware: &Hardware, frames: u64) -> Log {
    compare(
        image,
        hardware,
        frames,
        quiet,
        &format!("{:?}", hardware.cpu()),
        &[Compilation::WhenHot],
    )
}

fn share_generated(log: &Log) -> f64 {
    log.generated.instructions_run as f64 / log.last().counters.instructions as f64
}

/// ADDQ.L #1,$5000; MULU D0,D1; ADDQ.W #3,D0
const WORK: [u16; 4] = [0x52B8, 0x5000, 0xC2C0, 0x5640];

#[test]
fn a_hot_loop_with_a_call_is_compiled_by_default() {
    // BSR.S 1f; BRA.S 2f; 1: WORK; RTS; 2:
    let image = Image::looping(&[&[0x6102, 0x600A], &WORK[..], &[RTS]].concat());
    for hardware in machines() {
        let log = run(&image, &hardware, 100);
        assert!(share_generated(&log) > 0.8, "{:?}", log.generated);
    }
}

#[test]
fn a_short_run_compiles_nothing() {
    for hardware in machines() {
        assert_eq!(run(&Image::looping(&WORK), &hardware, 1).generated, Default::default());
    }
}

#[test]
fn nothing_is_compiled_when_that_is_turned_off() {
    let (image, hardware) = (Image::looping(&WORK), Model::Plus.hardware());
    let log = compare(&image, &hardware, 40, quiet, "off", &[Compilation::Never]);
    assert_eq!(log.generated, Default::default());
}

#[test]
fn a_stretch_that_always_meets_a_device_is_left_out_and_the_rest_stays_compiled() {
    // MOVEQ #19,D2; 1: WORK; DBRA D2,1b; BRA.S 2f; NOP; 2: TST.B vBufB
    let parts: [&[u16]; 3] =
        [&[0x7413], &WORK, &[0x51CA, 0xFFF6, 0x6002, NOP, 0x4A39, 0x00EF, 0xE1FE]];
    for hardware in machines() {
        let log = run(&Image::looping(&parts.concat()), &hardware, 400);
        assert!(share_generated(&log) > 0.8, "{:?}", log.generated);
        assert!(log.generated.refusals < 1000, "{:?}", log.generated);
    }
}

#[test]
fn a_guest_that_keeps_rewriting_itself_is_compiled_only_now_and_then() {
    const COPY: u16 = 0x3000;
    // The routine is: MOVE.W #10000,D2; 1: WORK; DBRA D2,1b; RTS
    let routine = [&[0x343C, 10_000], &WORK[..], &[0x51CA, 0xFFF6, RTS]].concat();
    // It is called once in each new place.
    // MOVEM.L $2000,D3-D7; MOVEM.L D3-D7,(A0); JSR (A0); LEA 32(A0),A0
    let body = [0x4CF8, 0x00F8, 0x2000, 0x48D0, 0x00F8, 0x4E90, 0x41E8, 32];
    // LEA COPY,A0, and then the body for ever.
    let mut image = Image::new(&[&[0x41F8, COPY], &body, &[0x60EE]]);
    image.put(0x2000, &routine);
    let log = run(&image, &Model::Ideal.hardware(), 2000);
    let (compiled, instructions) =
        (log.generated.instructions_compiled, log.last().counters.instructions);
    let calls = log.counts[&(MAIN + 14)].executions;
    // With no limit, each copy's four instructions would be compiled.
    assert!(calls > 200 && (1..2 * calls).contains(&compiled), "{compiled} in {calls} calls");
    assert!(compiled < 200 + instructions / 40_000, "{compiled} of {instructions}");
}

#[test]
fn counts_survive_when_the_tables_of_wait_states_are_full() {
    // Each MULU D0,D1 needs a table, and 16 MiB hold about 4,000. Then ADDQ.W #1,D0; JMP MAIN
    let image = Image::new(&[&[0xC2C0; 5000], &[0x5240, 0x4EF8, MAIN as u16]]);
    let log = compare(&image, &Model::Plus.hardware(), 4, quiet, "", &[Compilation::After(0)]);
    assert!(log.generated.instructions_compiled > 5100, "{:?}", log.generated);
}

#[test]
fn counts_survive_when_a_68030_has_too_many_patterns_to_remember() {
    // LEA $10000,A0; MOVEQ #1,D0; 1: MULU.L #69069,D0; ADDQ.L #1,D0; MOVE.L D0,D1
    let mut program = vec![0x41F9, 1, 0, 0x7001, 0x4C3C, 0, 1, 0x0DCD, 0x5280, 0x2200];
    // ROR.L #3,D1; MOVEQ #0,D2; MOVE.B D1,D2; TST.L (A0,D2.W), at any alignment.
    program.extend([0xE699, 0x7400, 0x1401, 0x4AB0, 0x2000].repeat(10));
    // BRA.S 1b
    program.push(0x6000 | u16::from((6 - 2 * program.len() as i16) as u8));
    let (image, [_, hardware]) = (Image::new(&[&program]), machines());
    let log = run(&image, &hardware, 300);
    assert!(log.counts[&(MAIN + 8)].executions > 110_000 && share_generated(&log) > 0.9);
}

/// Any instruction that leaves the address registers near where they point, and control on its way.
fn tame_instruction(rng: &mut Rng, set: InstructionSet) -> Vec<u16> {
    use Instruction::*;
    loop {
        let decoded = set.decode(Address::new(0), |at| match (at.get(), rng.u8(..3)) {
            (0, _) => rng.u16(..0xF000),
            (_, 0) if set != InstructionSet::MC68000 => rng.u16(..),
            (_, 0) => 0x3000 | rng.u16(..0x100) & !1,
            _ => rng.u16(..4) * 2,
        });
        let is_wild = match decoded.instruction {
            MoveAddress(..) | LoadAddress(..) | LoadMultiple(..) | Exchange(..) | ToAddress(..) => {
                true
            }
            Quick(.., Operand::Address(_)) | Link(..) | LinkLong(..) | Unlink(_) | Check(..) => {
                true
            }
            Jump(_) | JumpToSubroutine(_) | Return | ReturnAndRestore | Trap(_) | Stop(_) => true,
            Illegal(_) | LineA(_) | MoveToStatus(..) | CheckLong(..) | CallModule(..) => true,
            other => other.target().is_some(),
        };
        if !is_wild {
            return decoded.words().to_vec();
        }
    }
}

/// Runs one random body from many random states, and keeps each result.
fn tame_program(rng: &mut Rng, set: InstructionSet) -> Image {
    const STATES: u32 = 0x4_0000;
    /// Where the address of the next state is kept.
    const NEXT: u16 = 0x700;
    let mut body = Vec::new();
    for _ in 0..rng.u8(2..24) {
        let words = tame_instruction(rng, set);
        if rng.u8(..4) == 0 {
            // Bcc.S over it.
            body.push(0x6000 | rng.u16(2..16) << 8 | (2 * words.len() as u16));
        }
        body.extend(words);
    }
    // LEA $7F00,SP; MOVEA.L NEXT,A6; ADDI.W #64,NEXT+2; MOVEM.L (A6),D0-A6; MOVE D7,CCR
    let before = [0x4FF8, 0x7F00, 0x2C78, NEXT, 0x0678, 64, NEXT + 2, 0x4CD6, 0x7FFF, 0x44C7];
    // A call shows the registers and flags to the log. BSR.W *+4; JMP MAIN
    let mut image = Image::new(&[&before, &body, &[0x6100, 2, 0x4EF8, MAIN as u16]]);
    set_fault_handler(&mut image, MAIN);
    image.put_long(NEXT.into(), STATES);
    let unaligned = u32::from(set != InstructionSet::MC68000);
    for (address, slot) in (STATES..STATES + 0x1_0000).step_by(4).zip((0..16).cycle()) {
        let value = match (slot, rng.u8(..8)) {
            (0..8, 0) => (1_u32 << rng.u32(..32)).wrapping_sub(rng.u32(..2)),
            (0..8, 1..3) => (rng.i32(..) >> rng.u32(..32)) as u32,
            (0..8, 3) => rng.u32(..),
            (0..8, _) => 2 * rng.u32(..40),
            (_, 0) if unaligned == 1 => VIDEO + 0x100 + rng.u32(..0x100),
            _ => 0x1_0100 + (rng.u32(..0x100) & (!1 | unaligned)),
        };
        image.put_long(address, value);
    }
    (0x1_0000..0x1_0400).step_by(4).for_each(|address| image.put_long(address, rng.u32(..)));
    image
}

#[test]
fn random_stretches_run_alike_from_many_states() {
    let (mut generated, mut instructions) = (0, 0);
    for seed in 0..2 * seeds() {
        let rng = &mut Rng::with_seed(seed);
        let hardware = match rng.usize(..6) {
            model @ 0..3 => MODELS[model].hardware().with_ram("512K".parse().unwrap()).unwrap(),
            3 => later_machine("68020", (16 << rng.u32(..2), rng.u32(..3)), (16, 5)),
            _ => later_machine("68030", (16 << rng.u32(..2), rng.u32(..3)), (32, rng.u32(..9))),
        };
        let image = tame_program(rng, InstructionSet::of(&hardware));
        let timer = rng.bool().then(|| Cycles(rng.u64(500..20_000))).map(|period| (period, period));
        let log = || Log { branches: Branches::None, timer, ..Log::default() };
        let ways = [Compilation::After(0), Compilation::After(5)];
        let log = compare(&image, &hardware, 2, log, &format!("seed {seed}"), &ways);
        generated += log.generated.instructions_run;
        instructions += log.last().counters.instructions;
    }
    assert!(generated > instructions / 3, "{generated} of {instructions}");
}
