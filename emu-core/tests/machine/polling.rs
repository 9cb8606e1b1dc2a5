//! Which loops are idle time.

use emu_core::timing::CYCLES_PER_FRAME;
use emu_core::{Model, Notice};

use crate::support::*;

/// MOVE.L Ticks,D0; 1: CMP.L Ticks,D0; BEQ 1b
const WAIT_FOR_TICK: [u16; 5] = [0x2038, TICKS, 0xB0B8, TICKS, 0x67FA];

/// Runs `body` for ever, with a routine at $900 for it to call.
fn run_loop(body: &[u16], model: Model, frames: u64) -> Log {
    let mut image = Image::looping(body);
    image.put(0x900, &[RTS]);
    image.run(model, frames)
}

#[test]
fn a_spin_on_ticks_is_idle_from_its_third_pass_to_its_last_branch() {
    let log = Image::new(&[&ENABLE_VERTICAL_BLANK, &WAIT_FOR_TICK, &EXIT]).run(Model::Ideal, 5);
    // The two instructions that enable the interrupt, MOVE.L, and two passes of CMP.L and BEQ.
    assert_eq!(log.times(&Event::Notice(Notice::IdleBegin))[0], 20 + 16 + 16 + 2 * (18 + 10));
    // Besides those: the interrupt, its handler's MOVE.B, ADDQ.L and RTE, and the STOP.
    assert_eq!(log.busy_cycles(), 108 + 44 + 20 + 24 + 20 + 4);
}

#[test]
fn busy_time_does_not_depend_on_the_length_of_the_wait() {
    // 1: MOVE.L Ticks,D0; CMP.L #ticks,D0; BCS 1b. Each tick changes D0 and the loop goes on.
    let busy = |ticks: u16| {
        let wait = [0x2038, TICKS, 0xB0BC, 0, ticks, 0x65F4];
        Image::new(&[&ENABLE_VERTICAL_BLANK, &wait, &EXIT]).run(Model::Ideal, 20).busy_cycles()
    };
    const INTERRUPT: u64 = 44 + 20 + 24 + 20;
    assert_eq!(busy(9) - busy(2), 7 * INTERRUPT);
}

#[test]
fn loops_that_change_nothing_are_idle() {
    let bodies: [(&str, &[u16]); 5] = [
        ("an empty loop", &[]),
        ("a wait for each tick", &WAIT_FOR_TICK),
        ("a test of the VIA's flags", &[0x0839, 6, 0x00EF, 0xFBFE]),
        ("a push and a pop", &[0x42A7, 0x5297, 0x201F]),
        ("an inner loop that counts", &[0x7203, NOP, 0x51C9, 0xFFFC]),
    ];
    for (name, body) in bodies {
        for model in MODELS {
            let busy = run_loop(body, model, 10).busy_cycles();
            assert!(busy < CYCLES_PER_FRAME.0 / 20, "{name} on {model}: {busy}");
        }
    }
}

#[test]
fn loops_that_count_or_call_are_busy() {
    let bodies: [(&str, &[u16]); 3] = [
        ("a count in a register", &[0x5280]),
        ("a count in memory", &[0x5278, 0x2000, 0x7000]),
        ("a call", &[0x4EB8, 0x900]),
    ];
    for (name, body) in bodies {
        assert_eq!(run_loop(body, Model::Plus, 3).idle_cycles(), 0, "{name}");
    }
}

#[test]
fn a_loop_that_starts_to_count_stops_being_idle() {
    // ADD.L Ticks,D0 changes nothing until the first tick.
    let idle = run_loop(&[0xD0B8, TICKS], Model::Ideal, 5).idle_cycles();
    assert!(idle.abs_diff(CYCLES_PER_FRAME.0) < 200, "{idle}");
}
