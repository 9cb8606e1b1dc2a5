//! Recordings from a line for each stack.

use profiler_plugin::Recording;
use profiler_plugin::compare::{Comparison, Gate, Verdict};
use profiler_plugin::recording::{
    Ending, Kind, Node, NodeId, Routine, RoutineId, Thread, ThreadId,
};
use profiler_plugin::report::{Format, ReportOptions};
use serde_json::Value;

/// Each stack comes after its caller's, is called once, and has these cycles of its own. Its frames
/// have `/` between them. A frame is `NAME`, `NAME@PLACE` or `NAME@PLACE@FILE`; or a place; or a
/// `_Trap`; or `idle`. A routine's code is one byte, 0.
pub fn run(stacks: &[(&str, u64)]) -> Recording {
    let (mut recording, mut frames) = (Recording::default(), Vec::new());
    for &(stack, cycles) in stacks {
        let (caller, frame) = stack.rsplit_once('/').map_or((None, stack), |(a, b)| (Some(a), b));
        let index = frames.iter().position(|&known| known == frame).unwrap_or_else(|| {
            recording.routines.push(routine(frame, frames.len()));
            frames.push(frame);
            frames.len() - 1
        });
        let mut node = Node::default();
        node.parent = stacks.iter().position(|&(other, _)| Some(other) == caller).map(NodeId::at);
        (node.routine, node.thread) = (RoutineId::at(index), Some(ThreadId(0)));
        (node.calls, node.own.cycles) = (1, cycles);
        recording.nodes.push(node);
    }
    recording.threads.push(Thread::default());
    recording.ending = ending("exit");
    recording
}

fn routine(frame: &str, number: usize) -> Routine {
    let (mut routine, mut parts) = (Routine::default(), frame.split('@'));
    routine.name = parts.next().unwrap().into();
    match frame {
        "idle" => routine.kind = Kind::Idle,
        _ if frame.starts_with('_') => routine.kind = Kind::Trap,
        _ => {
            let place = parts.next().unwrap_or(frame).parse();
            routine.place = place.or(format!("CODE9+${number:X}0").parse()).ok();
            (routine.file, routine.code) = (parts.next().map(str::to_owned), vec![0]);
        }
    }
    routine
}

pub fn ending(reason: &str) -> Option<Ending> {
    let mut ending = Ending::default();
    ending.reason = reason.into();
    Some(ending)
}

pub fn written(
    base: &Recording,
    new: &Recording,
    format: Format,
    options: &ReportOptions,
) -> String {
    let mut bytes = Vec::new();
    Comparison::new(base, new, options, &[]).write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn json(base: &Recording, new: &Recording) -> Value {
    serde_json::from_str(&written(base, new, Format::Json, &ReportOptions::default())).unwrap()
}

/// Each row as its name, then its own cycles on each side.
pub fn rows(base: &Recording, new: &Recording) -> Vec<String> {
    let line = |row: &Value| {
        format!("{} {} {}", row["name"].as_str().unwrap(), row["base_cycles"], row["new_cycles"])
    };
    json(base, new)["routines"].as_array().unwrap().iter().map(line).collect()
}

pub fn warning_codes(base: &Recording, new: &Recording) -> Vec<String> {
    let options = ReportOptions::default();
    Comparison::new(base, new, &options, &[]).warnings().map(|one| one.code.clone()).collect()
}

pub fn verdict(base: &Recording, new: &Recording, gate: &str) -> Verdict {
    let gate: Gate = gate.parse().unwrap();
    Comparison::new(base, new, &ReportOptions::default(), &[gate]).verdicts()[0].clone()
}

/// The line that ends in `name`, with single spaces.
pub fn line(text: &str, name: &str) -> String {
    let line = text.lines().find(|line| line.ends_with(name)).unwrap_or_else(|| panic!("{text}"));
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}
