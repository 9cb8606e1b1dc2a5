//! The sentences and tables that text, Markdown and HTML share.

use emu_core::Cycles;

use crate::Recording;
use crate::compare::Comparison;
use crate::compare::changes::{Change, Presence};
use crate::compare::delta::Delta;
use crate::recording::Split;
use crate::report::heading;
use crate::report::study::Selection;
use crate::report::table::{MODELLED, Table, count, counted, marked};

/// The answer, in a sentence.
pub(super) fn headline(comparison: &Comparison) -> String {
    let busy = comparison.busy();
    let [base, new] = [busy.base, busy.new].map(|cycles| Cycles(cycles).as_seconds());
    match busy.size() {
        0 => format!("Busy time did not change from {base:.3} s."),
        _ => format!("Busy time {}, from {base:.3} s to {new:.3} s.", busy.in_words()),
    }
}

/// What was run on each side, and what of it counts.
pub(super) fn setting(comparison: &Comparison) -> Vec<String> {
    let sides = ["Base", "New"].into_iter().zip(&comparison.studies);
    let lines = sides.map(|(side, study)| {
        let span = heading::span(study).map(|span| format!(" {span}")).unwrap_or_default();
        format!("{side}: {}.{span}", heading::title(study))
    });
    let overhead = "The cycles of the guest's profiling trampolines are taken out.";
    lines.chain(comparison.options.subtract_overhead.then(|| overhead.into())).collect()
}

pub(super) fn legend() -> String {
    format!("Times are in cycles. {MODELLED} marks modelled time, and the rest is exact.")
}

/// A figure of the run as a whole.
pub(super) struct Total {
    pub name: &'static str,
    pub delta: Delta,
    pub is_modelled: bool,
}

pub(super) fn summary(comparison: &Comparison) -> Table {
    let mut table = Table::new(["Base", "New", "Change", "%", "Whole run"]);
    for Total { name, delta, is_modelled } in totals(comparison) {
        let mark = |figure| if is_modelled { format!("{MODELLED}{figure}") } else { figure };
        let [base, new, change] = [count(delta.base), count(delta.new), delta.difference()].map(mark);
        table.row([base, new, change, delta.signed_share(), name.into()]);
    }
    table
}

pub(super) fn totals(comparison: &Comparison) -> Vec<Total> {
    let mut totals = Vec::new();
    let mut row = |name, delta, is_modelled| totals.push(Total { name, delta, is_modelled });
    let part = |figure: fn(Split) -> u64| Delta::of(comparison.splits(), figure);
    let is_any = |delta: Delta| delta != Delta::default();
    let (toolbox, interrupt) = (part(|split| split.toolbox), part(|split| split.interrupt));
    row("Busy", comparison.busy(), is_any(toolbox) || is_any(interrupt));
    row("  Program", part(|split| split.program), false);
    row("  Toolbox", toolbox, is_any(toolbox));
    row("  Interrupts", interrupt, is_any(interrupt));
    row("Idle", part(|split| split.idle), false);

    let of_runs = |figure: fn(&Recording) -> u64| Delta::of(comparison.recordings(), figure);
    row("Frames", of_runs(|run| run.frames), false);
    if comparison.recordings().iter().all(|run| !run.laps.is_empty()) {
        row("Laps", of_runs(|run| run.laps.len() as u64), false);
        row("Late laps", of_runs(late_laps), false);
        row("Mean lap", of_runs(mean_lap), laps_are_modelled(comparison));
        row("Worst lap", of_runs(worst_lap), laps_are_modelled(comparison));
    }
    totals
}

pub(super) fn late_laps(run: &Recording) -> u64 {
    run.laps.iter().filter(|lap| lap.late).count() as u64
}

pub(super) fn worst_lap(run: &Recording) -> u64 {
    run.laps.iter().map(|lap| lap.cycles).max().unwrap_or_default()
}

fn mean_lap(run: &Recording) -> u64 {
    run.laps.iter().map(|lap| lap.cycles).sum::<u64>() / run.laps.len().max(1) as u64
}

/// Whether a lap routine ever called the Toolbox.
fn laps_are_modelled(comparison: &Comparison) -> bool {
    comparison.recordings().iter().any(|run| {
        let (totals, profiles) = (run.node_totals(), run.lap_profiles.iter());
        profiles.flat_map(|lap| &lap.profile).any(|cost| totals[cost.node.index()].toolbox > 0)
    })
}

pub(super) fn routines(rows: &Selection<&Change>) -> Table {
    let mut table = Table::new([
        "Self change",
        "%",
        "Base self",
        "New self",
        "Total change",
        "Base calls",
        "New calls",
        "Routine",
    ]);
    for change in &rows.shown {
        let own = |figure, cycles| marked(figure, Split::of(change.kind, cycles));
        let Delta { base, new } = change.own;
        table.row([
            own(change.own.difference(), base + new),
            relative(change),
            own(count(base), base),
            own(count(new), new),
            marked(change.total().difference(), change.totals.into_iter().sum()),
            count(change.calls.base),
            count(change.calls.new),
            change.name.clone(),
        ]);
    }
    if !rows.hidden.is_empty() {
        let sum = |side: fn(Delta) -> u64| -> Split {
            rows.hidden.iter().map(|change| Split::of(change.kind, side(change.own))).sum()
        };
        let sums = [sum(|own| own.base), sum(|own| own.new)];
        let change = marked(Delta::of(sums, Split::total).difference(), sums.into_iter().sum());
        table.short_row([change], counted(rows.hidden.len(), "more routine"));
    }
    table
}

/// The change in its own cycles as a share, or why it has none.
fn relative(change: &Change) -> String {
    match change.presence {
        Presence::Both => change.own.signed_share(),
        Presence::New => "new".into(),
        Presence::Vanished => "vanished".into(),
    }
}
