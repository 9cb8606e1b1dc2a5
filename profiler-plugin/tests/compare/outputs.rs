//! What is written.

use profiler_plugin::Recording;
use profiler_plugin::compare::Comparison;
use profiler_plugin::recording::SampledFrame;
use profiler_plugin::report::{Format, ReportOptions};

use crate::support::{line, run, written};

fn pair() -> [Recording; 2] {
    [
        run(&[("Main", 10), ("Main/Draw", 4000), ("Main/Draw/_Line", 500), ("Main/Old", 70)]),
        run(&[("Main", 10), ("Main/Draw", 3000), ("Main/Draw/_Line", 600), ("Main/idle", 9)]),
    ]
}

fn plain([base, new]: &[Recording; 2], format: Format) -> String {
    written(base, new, format, &ReportOptions::default())
}

#[test]
fn the_text_leads_with_busy_time_and_marks_what_is_modelled() {
    let text = plain(&pair(), Format::Flat);
    assert!(text.starts_with("Busy time fell by 970 cycles (21.18%)"), "{text}");
    assert_eq!(line(&text, "Program"), "4,080 3,010 -1,070 -26.23% Program");
    assert_eq!(line(&text, "Toolbox"), "~500 ~600 +~100 +20.00% Toolbox");
    assert_eq!(line(&text, "Draw"), "-1,000 -25.00% 4,000 3,000 -~900 1 1 Draw");
    assert_eq!(line(&text, "Old"), "-70 vanished 70 0 -70 1 0 Old");
}

#[test]
fn rows_that_are_left_out_are_summed_and_unchanged_ones_show_on_request() {
    let ([base, new], mut options) = (pair(), ReportOptions::default());
    assert!(written(&base, &base, Format::Flat, &options).contains("No routine changed."));
    options.all = true;
    assert_eq!(
        line(&written(&base, &base, Format::Flat, &options), "Old"),
        "0 0.00% 70 70 0 1 1 Old"
    );
    options.top = Some(1);
    assert_eq!(
        line(&written(&base, &new, Format::Flat, &options), "routines"),
        "+~30 3 more routines"
    );
}

#[test]
fn the_classic_columns_stand_side_by_side() {
    let mut pair = pair();
    let samples = [([("Draw", 30), ("Main", 10)], 60), ([("Draw.isra.0", 5), ("Main", 15)], 0)];
    for (recording, (rows, unprofiled)) in pair.iter_mut().zip(samples) {
        recording.samples.unprofiled = unprofiled;
        for (name, entries) in rows {
            let mut frame = SampledFrame::default();
            (frame.name, frame.entries) = (name.into(), entries);
            recording.samples.frames.push(frame);
        }
    }
    assert_eq!(line(&plain(&pair, Format::Classic), "Draw"), "30 75.0 30.0 5 25.0 25.0 -25 Draw");
}

#[test]
fn folded_stacks_have_both_sides_and_no_waiting() {
    assert_eq!(
        plain(&pair(), Format::Folded),
        "Main 10 10\nMain;Draw 4000 3000\nMain;Draw;_Line 500 600\nMain;Old 70 0\n"
    );
    let graph = plain(&pair(), Format::FlameGraph);
    assert!(graph.contains("total_samples=\"3610\"") && graph.contains("~_Line (600 cycles"));
}

#[test]
fn csv_has_the_rows_of_json() {
    let csv = plain(&pair(), Format::Csv);
    assert!(csv.starts_with(
        "name,kind,presence,base_cycles,new_cycles,base_total_cycles,new_total_cycles,base_calls,new_calls\n\
         Draw,code,both,4000,3000,4500,3600,1,1\n"
    ));
}

#[test]
fn names_stay_text_in_every_format() {
    const NAME: &str = "=<img src=x>|a;b [c](d)\u{1B}[2J\nforged 1 2";
    let mut pair = pair();
    for recording in &mut pair {
        recording.routines[1].name = NAME.into();
        recording.samples.frames.push(SampledFrame::default());
        (recording.samples.frames[0].name, recording.samples.frames[0].entries) = (NAME.into(), 1);
    }
    (pair[0].run.program, pair[0].run.machine) = (NAME.into(), NAME.into());
    pair[1].run.options.within = Some(NAME.into());

    for format in Comparison::formats() {
        let text = plain(&pair, format);
        assert!(text.contains("forged") && !text.contains("\nforged") && !text.contains('\u{1B}'));
        let markup: &[&str] = match format {
            Format::Html | Format::FlameGraph => &["<img"],
            Format::Markdown => &["=<img", ">|a", " [c]"],
            Format::Csv => &["\n="],
            Format::Folded => &["a;b", " 2 4000"],
            _ => &[],
        };
        assert!(!markup.iter().any(|markup| text.contains(markup)), "{format:?}: {text}");
    }
}

#[test]
fn every_format_takes_runs_that_measured_nothing() {
    let nothing = [Recording::default(), Recording::default()];
    for format in Comparison::formats().filter(|&format| format != Format::Folded) {
        assert!(!plain(&nothing, format).is_empty(), "{format:?}");
    }
}
