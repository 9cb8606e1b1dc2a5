//! The reports of a single run, where options and recursion make the arithmetic hard.

use profiler_plugin::Recording;
use profiler_plugin::recording::{Instruction, Mark, SampledFrame, Snapshot, SourceLine};
use profiler_plugin::report::{self, Format, ReportOptions};

use crate::support::{line, run};

fn report(recording: &Recording, format: Format, choose: fn(&mut ReportOptions)) -> String {
    let (mut options, mut bytes) = (ReportOptions::default(), Vec::new());
    choose(&mut options);
    report::write(recording, format, &options, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Gives each routine one instruction, which has all its own cycles.
fn with_instructions(mut recording: Recording) -> Recording {
    for row in recording.routine_totals(recording.costs()) {
        let routine = &mut recording.routines[row.routine.index()];
        if let Some(place) = routine.place {
            let mut instruction = Instruction::default();
            (instruction.offset, instruction.cycles) = (place.offset, row.own.cycles);
            routine.instructions.push(instruction);
        }
    }
    recording
}

#[test]
fn what_a_trampoline_calls_is_taken_out_of_the_instructions_too() {
    let mut recording =
        with_instructions(run(&[("Main", 100), ("Main/Hook", 10), ("Main/Hook/Push", 50)]));
    recording.routines[1].is_overhead = true;
    let text = report(&recording, Format::Hotspots, |options| options.subtract_overhead = true);
    assert_eq!(line(&text, "Main"), "0 0 100 100.0% Main");
    assert!(!text.contains("Push"), "{text}");
}

#[test]
fn a_cutoff_among_traps_is_a_share_of_the_run_as_their_column_is() {
    let recording = run(&[("Main", 9700), ("Main/_Line", 250), ("Main/_Move", 50)]);
    let text = report(&recording, Format::Traps, |options| options.cutoff = "1%".parse().ok());
    assert_eq!(line(&text, "_Line"), "1 ~250 2.5% ~250 0 _Line");
    assert_eq!(line(&text, "trap"), "1 ~50 0.5% ~50 0 1 more trap");
}

#[test]
fn the_samples_of_a_trap_that_waits_leave_its_callers_row() {
    let mut recording = run(&[("Main", 1), ("Main/_Dialog", 1), ("Main/_Dialog/Filter", 1)]);
    recording.nodes.iter_mut().zip([2, 5, 1]).for_each(|(node, samples)| node.samples = samples);
    for (parent, name, entries) in [(None, "Main", 2 + 5), (Some(0), "Filter", 1)] {
        let mut frame = SampledFrame::default();
        (frame.parent, frame.name, frame.entries) = (parent, name.into(), entries);
        recording.samples.frames.push(frame);
    }
    let text = report(&recording, Format::Classic, |options| options.idle = vec!["_Dialog".into()]);
    let rows: Vec<_> = text.lines().skip(2).take(2).map(|row| line(row, "")).collect();
    assert_eq!(rows, ["Main 2 100.0 25.0", "Unprofiled 6 300.0 75.0"]);
}

#[test]
fn a_caller_does_not_inherit_the_polling_loop_or_the_call_sites_of_an_unprofiled_routine() {
    let stacks = [("Main", 10), ("Main/Wait", 5), ("Main/Wait/idle", 80), ("Main/Wait/_Line", 5)];
    let mut recording = with_instructions(run(&stacks));
    recording.nodes[3].call_site = Some(0x1234);
    let without_wait = |options: &mut ReportOptions| options.exclude = vec!["Wait".into()];
    assert!(report(&recording, Format::Hotspots, |_| {}).contains("Wait (with its waiting)"));
    assert!(!report(&recording, Format::Hotspots, without_wait).contains("waiting"));
    assert!(report(&recording, Format::Callgrind, |_| {}).contains("\n0x1234 "));
    assert!(!report(&recording, Format::Callgrind, without_wait).contains("\n0x1234 "));
}

#[test]
fn stretches_of_waiting_are_no_calls() {
    let mut recording = run(&[("Main", 10), ("Main/idle", 80)]);
    recording.nodes[1].calls = 77;
    assert!(report(&recording, Format::Callgrind, |_| {}).contains("calls=1 "));
    let page = report(&recording, Format::Html, |_| {});
    assert!(page.contains(r#""calls":[[0,1,0,80,0]],"tree":[[0,0,1,10,""],[1,1,0,80,""]]"#));
}

#[test]
fn a_line_counts_a_cycle_once_where_a_routine_is_inlined_into_itself() {
    let mut recording = with_instructions(run(&[("Fibonacci", 100)]));
    recording.routines[0].instructions[0].source = Vec::from([3, 4, 4, 4].map(|number| {
        let mut source = SourceLine::default();
        (source.file, source.line) = ("f.c".into(), number);
        source
    }));
    let text = report(&recording, Format::Lines, |_| {});
    assert_eq!([line(&text, " 3"), line(&text, " 4")], ["100 100.0% 3", "100 4"]);
}

#[test]
fn lines_do_not_blame_the_elf_file_for_a_log_with_no_instructions() {
    let mut recording = run(&[("Main", 10)]);
    recording.run.symbols = "Game.code.bin.gdb".into();
    assert!(report(&recording, Format::Lines, |_| {}).contains("no counts by instruction"));
}

#[test]
fn a_mark_at_the_very_end_is_in_the_last_interval() {
    let (mut recording, mut snapshot, mut mark) =
        (run(&[("Main", 10)]), Snapshot::default(), Mark::default());
    (snapshot.clock, mark.clock, mark.name) = (10, 10, "done".into());
    (recording.snapshots, recording.marks) = (vec![snapshot], vec![mark]);
    assert!(report(&recording, Format::Intervals, |_| {}).contains("Mark done"));
}

#[test]
fn a_run_too_long_for_the_firefox_profiler_is_refused() {
    const GUEST_YEAR: u64 = 7_833_600 * 3600 * 24 * 365;
    let (recording, options) = (run(&[("Main", GUEST_YEAR)]), ReportOptions::default());
    let error = report::write(&recording, Format::Firefox, &options, &mut std::io::sink());
    assert!(error.unwrap_err().to_string().contains("60 guest days"));
}
