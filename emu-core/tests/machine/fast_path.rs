//! The fast path and generated code against the precise path: every event, register, counter and byte must agree.

use emu_core::cpu::{Instruction, InstructionSet};
use emu_core::{Address, Compilation, Cycles, FrameLimit, Hardware, Machine, Model, RamSize, Stop};
use fastrand::Rng;

use crate::random::{self, set_fault_handler};
use crate::support::*;

/// Runs `image` in every way, and gives the log that they agree on.
fn run_both(
    image: &Image,
    model: Model,
    ram: RamSize,
    frames: u64,
    log: impl Fn() -> Log,
    name: &str,
) -> Log {
    let hardware = model.hardware().with_ram(ram).unwrap();
    run_both_on(image, &hardware, frames, log, &format!("{name} on {model}"))
}

pub fn run_both_on(
    image: &Image,
    hardware: &Hardware,
    frames: u64,
    log: impl Fn() -> Log,
    name: &str,
) -> Log {
    // The later compilation sees more of the program at once, so its regions are larger.
    let ways = [Compilation::Never, Compilation::After(0), Compilation::After(3)];
    compare(image, hardware, frames, log, name, &ways)
}

/// Holds each of these `ways` of the fast path to the precise path, and gives the log of the last.
pub fn compare(
    image: &Image,
    hardware: &Hardware,
    frames: u64,
    log: impl Fn() -> Log,
    name: &str,
    ways: &[Compilation],
) -> Log {
    let run = |compilation: Option<Compilation>| {
        let mut machine = Machine::with_hardware(hardware.clone(), FrameLimit(frames));
        machine.set_precise(compilation.is_none());
        machine.set_compilation(compilation.unwrap_or_default());
        image.run_on(machine, log())
    };
    let precise = run(None);
    let logs = ways.iter().map(|&way| {
        let (fast, name) = (run(Some(way)), format!("{name}, {way:?}"));
        for (number, (precise, fast)) in precise.entries.iter().zip(&fast.entries).enumerate() {
            assert!(precise == fast, "{name}, event {number}:\n{precise:x?}\n{fast:x?}");
        }
        assert_eq!(precise.entries.len(), fast.entries.len(), "{name}");
        for (precise, fast) in precise.counts.iter().zip(&fast.counts) {
            assert!(precise == fast, "{name}, counts:\n{precise:x?}\n{fast:x?}");
        }
        assert_eq!(precise.counts.len(), fast.counts.len(), "{name}");
        let is_memory_alike = (&precise.ram, &precise.video) == (&fast.ram, &fast.video);
        assert!(is_memory_alike, "{name}: memory differs");
        fast
    });
    logs.fold(Log::default(), |_, last| last)
}

/// `SEEDS=10000` makes a longer search.
pub fn seeds() -> u64 {
    std::env::var("SEEDS").map_or(60, |count| count.parse().unwrap())
}

#[test]
fn random_programs_run_alike() {
    let (mut instructions, mut generated, mut interrupts, mut patched) = (0, 0, 0, 0);
    for seed in 0..seeds() {
        let rng = &mut Rng::with_seed(seed);
        let image = random::program(rng, InstructionSet::MC68000);
        let period = rng.bool().then(|| Cycles(rng.u64(50..20_000)));
        let branches = [Branches::All, Branches::None, Branches::Fickle][rng.usize(..3)];
        let (timer, is_brief) = (period.map(|period| (period, period)), rng.bool());
        let log = || Log { timer, branches, is_brief, ..Log::default() };
        for model in MODELS {
            let log = run_both(
                &image,
                model,
                random::RAM.parse().unwrap(),
                4,
                log,
                &format!("seed {seed}"),
            );
            instructions += log.last().counters.instructions;
            generated += log.generated.instructions_run;
            interrupts += log.times(&Event::Interrupt).len() as u64;
            patched += u64::from(log.ram[random::CODE] != image.0[random::CODE]);
        }
    }
    // Programs that died early would agree about nothing much.
    let runs = 3 * seeds();
    assert!(instructions > 10_000 * runs, "{instructions} instructions");
    assert!(generated > instructions / 5 || !HOST_HAS_GENERATOR, "{generated} of {instructions}");
    assert!(interrupts > 10 * runs, "{interrupts} interrupts");
    assert!(patched > runs / 2, "{patched} programs changed their code");
}

/// A machine with any of the timings that a description may have. Its frame is seldom whole lines.
fn random_hardware(rng: &mut Rng) -> Hardware {
    let changes = [
        format!("clock_hz = {}", rng.u32(4_000_000..=50_000_000)),
        format!("size = {:?}", random::RAM),
        format!("wait_states = {}", 2 * rng.u32(..=4)),
        format!("video_takes_one_slot_in = {}", rng.u32(2..6)),
        format!("width = {}", 16 * rng.u32(20..50)),
        format!("height = {}", rng.u32(200..600)),
        format!("blank_lines = {}", rng.u32(2..100)),
    ];
    let text = described(&changes.each_ref().map(String::as_str));
    let text = if rng.bool() { text } else { text.replace("video_takes", "# ") };
    Hardware::parse(&text).unwrap()
}

#[test]
fn random_programs_run_alike_on_described_machines() {
    for seed in 0..seeds() / 3 {
        let rng = &mut Rng::with_seed(seed);
        let (image, hardware) =
            (random::program(rng, InstructionSet::MC68000), random_hardware(rng));
        let log = || Log { branches: Branches::None, ..Log::default() };
        run_both_on(&image, &hardware, 2, log, &format!("seed {seed}"));
    }
}

#[test]
fn polling_loops_are_skipped_exactly_on_described_machines() {
    // TST.L Ticks; and BTST #6,vBufB, which is the horizontal blank.
    let bodies: [&[u16]; 2] = [&[0x4AB8, TICKS], &[0x0839, 6, 0x00EF, 0xE1FE, 0x7000]];
    for seed in 0..seeds() / 3 {
        let hardware = random_hardware(&mut Rng::with_seed(seed));
        let log = || Log { branches: Branches::None, ..Log::default() };
        for body in bodies {
            let log =
                run_both_on(&Image::looping(body), &hardware, 3, log, &format!("seed {seed}"));
            assert!(log.idle_cycles() > log.busy_cycles(), "seed {seed}");
        }
    }
}

#[test]
fn every_opcode_runs_alike() {
    MODELS.iter().for_each(|model| compare_every_opcode(&model.hardware(), &model.to_string()));
}

/// Compiling is slow, so that is done to a sample of the opcodes. `SEEDS=3000` takes them all.
pub fn compare_every_opcode(hardware: &Hardware, name: &str) {
    let sample = (3000 / seeds() as usize) | 1;
    for (stride, way) in [(1, Compilation::Never), (sample, Compilation::After(0))] {
        let (image, end) = every_opcode(InstructionSet::of(hardware), stride);
        let log = compare(&image, hardware, 1000, Log::default, name, &[way]);
        assert_eq!((&log.last().event, log.last().pc), (&Event::Finish(Stop::Exit), end));
    }
}

/// A program with one in every `stride` opcodes, and where it ends. With all, it has more instructions
/// than the cache of blocks holds, so that is also emptied several times.
fn every_opcode(set: InstructionSet, stride: usize) -> (Image, Address) {
    const CASES: u32 = 0x10_0000;
    const CASE_BYTES: u16 = 32;
    const DATA: std::ops::Range<u32> = 0x1_0000..0x3_0000;
    /// Where the address of the current case is kept.
    const CURRENT: u16 = 0x700;
    /// MOVEA.L SP,A6; LEA $7FF0,SP; ILLEGAL. The log takes the registers at the exception.
    const END_OF_CASE: [u16; 4] = [0x2C4F, 0x4FF8, 0x7FF0, 0x4AFC];

    let rng = &mut Rng::with_seed(1);
    // LEA $7FF0,SP; ADDI.L #CASE_BYTES,CURRENT; MOVEA.L CURRENT,A0; JMP (A0)
    let next_case = [0x4FF8, 0x7FF0, 0x06B8, 0, CASE_BYTES, CURRENT, 0x2078, CURRENT, 0x4ED0];
    let mut image = Image::new(&[&next_case]);
    set_fault_handler(&mut image, MAIN);
    image.put_long(CURRENT.into(), CASES - u32::from(CASE_BYTES));
    // Any of these may end up as an index, or as both a base and an index.
    for address in DATA.step_by(4) {
        image.put_long(
            address,
            rng.u32(..) & 0xFF00_0000 | rng.u32(0x2_0000..0x4_0000) & !u32::from(rng.u8(..) > 8),
        );
    }

    let mut case = CASES;
    for opcode in 0..=u16::MAX {
        // As a long's high half, each word leads into the free RAM around the data.
        let mut words = [opcode; 11];
        words[1..].fill_with(|| rng.u16(..) & 0xFF00 | rng.u16(2..8) & !1);
        let decoded = set.decode(Address::new(0), |at| words[at.get() as usize / 2]);
        let absolute_short_is_next = |word: &u16| word & 0x3F == 0x38 || word & 0xFC0 == 0x1C0;
        if absolute_short_is_next(&opcode) {
            words[1..].iter_mut().for_each(|word| *word = *word & 0x3FFF | 0x4000);
        }
        if leaves_the_case(decoded.instruction) || decoded.words().len() > 6 {
            continue;
        }
        let registers = rng.u32(DATA) & !3;
        // MOVEM.L registers,D0-A6; MOVE #flags,CCR
        let set_up =
            [0x4CF9, 0x7FFF, (registers >> 16) as u16, registers as u16, 0x44FC, rng.u16(..32)];
        // A module's call or return goes anywhere, and only the whole program has cases everywhere.
        let is_module = matches!(opcode, 0x06C0..=0x06FF);
        if stride == 1 || usize::from(opcode) % stride == 0 && !is_module {
            image.put(case, &[&set_up, &words[..decoded.words().len()], &END_OF_CASE].concat());
            case += u32::from(CASE_BYTES);
        }
    }
    image.put(case, &EXIT);
    (image, Address::new(case + 4))
}

/// The random programs cover these.
fn leaves_the_case(instruction: Instruction) -> bool {
    use Instruction::*;
    instruction.target().is_some()
        || matches!(
            instruction,
            Jump(_)
                | JumpToSubroutine(_)
                | Return
                | ReturnAndRestore
                | ReturnAndDeallocate(_)
                | ReturnFromException
                | Stop(_)
        )
}

pub const POLLING_LOOPS: [(&str, &[u16]); 6] = [
    ("an empty loop", &[]),
    ("a wait for each tick", &[0x2038, TICKS, 0xB0B8, TICKS, 0x67FA]),
    ("a test of the VIA's flags", &[0x0839, 6, 0x00EF, 0xFBFE]),
    ("a wait for the horizontal blank", &[0x0839, 6, 0x00EF, 0xE1FE, 0x67F6]),
    ("a wait for a timer's high byte", &[0x4A39, 0x00EF, 0xF3FE, 0x6BF8]),
    ("an inner loop that multiplies", &[0x7203, 0xC0C1, 0x51C9, 0xFFFC]),
];

#[test]
fn skipped_passes_count_as_if_they_had_run() {
    for (name, body) in POLLING_LOOPS {
        for model in MODELS {
            let timer = Some((Cycles(70_001), Cycles(70_001)));
            let log = || Log { branches: Branches::None, timer, ..Log::default() };
            let log = run_both(&Image::looping(body), model, RamSize::default(), 8, log, name);
            assert!(log.idle_cycles() > 0, "{name} on {model}");
        }
    }
}

#[test]
fn a_wait_that_counts_below_the_stack_pointer_runs_every_pass() {
    // ADDQ.L #1,-100(SP)
    let image = Image::looping(&[0x52AF, 0xFF9C]);
    let machine = Machine::new(Model::Ideal, RamSize::default(), FrameLimit(3));
    let log = image.run_on(machine, Log { branches: Branches::None, ..Log::default() });
    let count = u32::from_be_bytes(*log.ram[STACK as usize - 100..].first_chunk().unwrap());
    assert_eq!(u64::from(count), log.counts[&(MAIN + 12)].executions);
}

#[test]
fn a_write_to_the_next_instruction_is_too_late_for_the_prefetch() {
    // MOVE.W #$7002,1f; 1: MOVEQ #1,D0
    let image = Image::new(&[&[0x31FC, 0x7002, MAIN as u16 + 6, 0x7001], &EXIT]);
    let log = run_both(&image, Model::Ideal, RamSize::default(), 1, Log::default, "a patch");
    assert_eq!(log.last().registers.d[0], 1);
}

#[test]
fn a_call_to_its_own_return_address_runs_the_word_that_was_there() {
    // MOVE.W #$7005,-4(SP); JSR -4(SP). The return address's low half is then ILLEGAL.
    let mut image = Image::new(&[&[0x4EF8, 0x4AF2]]);
    image.put(0x4AF2, &[0x3F7C, 0x7005, 0xFFFC, 0x4EAF, 0xFFFC]);
    image.put(0x900, &EXIT);
    set_fault_handler(&mut image, 0x900);
    let log = run_both(&image, Model::Ideal, RamSize::default(), 1, Log::default, "a call");
    assert_eq!(log.last().registers.d[0], 5);
}

#[test]
fn code_that_is_patched_on_every_pass_sums_what_it_was_given() {
    // MOVEQ #99,D1; 1: MOVE.W D1,2f+2; NOP; NOP; 2: ADDI.W #0,D0; DBRA D1,1b
    let patch = [0x7263, 0x31C1, MAIN as u16 + 12, NOP, NOP, 0x0640, 0, 0x51C9, 0xFFF2];
    let log = run_both(
        &Image::new(&[&patch, &EXIT]),
        Model::Plus,
        RamSize::default(),
        1,
        Log::default,
        "a sum",
    );
    assert_eq!(log.last().registers.d[0], 99 * 100 / 2);
}
