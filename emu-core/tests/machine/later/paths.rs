//! The fast path against the precise one.

use emu_core::cpu::InstructionSet;
use emu_core::{Counters, Cycles};
use fastrand::Rng;

use super::*;
use crate::fast_path::{POLLING_LOOPS, compare_every_opcode, run_both_on, seeds};
use crate::random;

fn random_hardware(rng: &mut Rng) -> Hardware {
    let model = ["68020", "68020+68881", "68030", "68030+68882"][rng.usize(..4)];
    let mut port = |most_waits| (16 << rng.u32(..2), rng.u32(..=most_waits));
    later_machine(model, port(3), port(12))
}

#[test]
fn random_programs_run_alike() {
    let (mut sum, mut generated) = (Counters::default(), 0);
    for seed in 0..seeds() {
        let rng = &mut Rng::with_seed(seed);
        let hardware = random_hardware(rng);
        let image = random::program(rng, InstructionSet::of(&hardware));
        let period = rng.bool().then(|| Cycles(rng.u64(50..20_000)));
        let branches = [Branches::All, Branches::None, Branches::Fickle][rng.usize(..3)];
        let (timer, is_brief) = (period.map(|period| (period, period)), rng.bool());
        let log = || Log { timer, branches, is_brief, ..Log::default() };
        let log = run_both_on(&image, &hardware, 4, log, &format!("seed {seed}"));
        let unaligned: u64 = log.counts.values().map(|count| count.unaligned_accesses).sum();
        assert!(unaligned <= log.last().counters.unaligned_accesses, "seed {seed}");
        sum += log.last().counters;
        generated += log.generated.instructions_run;
    }
    // Programs that died early would agree about nothing much.
    assert!(sum.instructions > 10_000 * seeds(), "{sum:?}");
    assert!(generated > sum.instructions / 5 || !HOST_HAS_GENERATOR, "{generated} of {sum:?}");
    let stalls = [sum.cache_misses, sum.unaligned_accesses, sum.video_waits];
    assert!(stalls.iter().all(|&count| count > 100 * seeds()), "{sum:?}");
}

#[test]
fn every_opcode_runs_alike() {
    for model in ["68020", "68030+68882"] {
        let hardware =
            later_machine(model, (32, 1), (16, 5)).with_ram("4M".parse().unwrap()).unwrap();
        compare_every_opcode(&hardware, model);
    }
}

#[test]
fn polling_is_idle_and_its_skipped_passes_count_as_if_they_had_run() {
    let others: [(&str, &[u16]); 3] = [
        ("reads that drive each other from the cache", &[0x4AB8, 0x4000, 0x4AB8, 0x4102]),
        ("a write that outlasts its pass", &[0x42B9, (VIDEO >> 16) as u16, 0]),
        ("a wait with the FPU at work", &[0xF200, 0x0080]),
    ];
    for seed in 0..seeds() / 6 {
        let hardware = random_hardware(&mut Rng::with_seed(seed));
        let count = if hardware.fpu().is_some() { 3 } else { 2 };
        for (name, body) in POLLING_LOOPS.iter().chain(&others[..count]) {
            let timer = Some((Cycles(70_001), Cycles(70_001)));
            let log = || Log { branches: Branches::None, timer, ..Log::default() };
            let name = format!("{name}, seed {seed}");
            let log = run_both_on(&Image::looping(body), &hardware, 4, log, &name);
            assert!(log.idle_cycles() > 0, "{name}");
        }
    }
}
