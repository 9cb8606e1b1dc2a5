//! The warning that samples and exact cycles disagree.
//!
//! A program that waits for the vertical blank is always at the same point when the next one comes.

use std::collections::BTreeMap;

use crate::recording::{Kind, Recording, Warning};

pub(crate) const CODE: &str = "vbl-lockstep";

/// The odds against a warning about a program that is not in step.
const ODDS: f64 = 1e6;
/// A smaller difference between two shares misleads nobody.
const LEAST_DIFFERENCE: f64 = 0.02;
const MOST_NAMES: usize = 3;

/// `hits` has, by node, the samples of the whole measured span.
pub(crate) fn check(recording: &Recording, hits: &[u64]) -> Option<Warning> {
    // By the classic report's rows. No vertical blank can fall in its own handler.
    let mut rows = BTreeMap::<_, (u64, u64)>::new();
    for (index, (node, row)) in recording.nodes.iter().zip(recording.classic_rows()).enumerate() {
        if recording[node.routine].kind != Kind::Interrupt {
            let row = rows.entry(row.map(|row| recording[recording[row].routine].name.as_str()));
            let (cycles, samples) = row.or_default();
            *cycles += node.own.cycles;
            *samples += hits.get(index).unwrap_or(&0);
        }
    }
    let cycles = rows.values().map(|row| row.0).sum::<u64>() as f64;
    let samples = rows.values().map(|row| row.1).sum::<u64>() as f64;

    // Chernoff's bound on the chance of so great a difference, for either tail of any row.
    let surprising = (2.0 * rows.len() as f64 * ODDS).ln();
    let shares = rows
        .iter()
        .filter_map(|(name, row)| Some(((*name)?, row.0 as f64 / cycles, row.1 as f64 / samples)));
    let mut wrong: Vec<_> = shares
        .filter(|&(_, exact, sampled)| {
            (exact - sampled).abs() >= LEAST_DIFFERENCE
                && samples * divergence(sampled, exact) > surprising
        })
        .collect();
    wrong.sort_by(|a, b| (b.1 - b.2).abs().total_cmp(&(a.1 - a.2).abs()));

    let clauses = wrong.iter().take(MOST_NAMES).map(|(name, exact, sampled)| {
        format!(
            "{name} has {:.1}% of the cycles and {:.1}% of the samples",
            100.0 * exact,
            100.0 * sampled
        )
    });
    let clauses = clauses.collect::<Vec<_>>().join("; ");
    let (clock, remedy) = match recording.run.options.sample_hz {
        None => ("vertical blank", "--sample-hz 1000"),
        Some(_) => ("sampling timer", "another --sample-hz"),
    };
    let message = format!(
        "the program runs in step with the {clock}, so samples mislead: {clauses}. \
         Use {remedy}, or the exact figures of --format flat."
    );
    (!wrong.is_empty()).then(|| Warning::new(CODE, message))
}

/// The Kullback-Leibler divergence of one share from another.
fn divergence(seen: f64, expected: f64) -> f64 {
    let term =
        |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
    term(seen, expected) + term(1.0 - seen, 1.0 - expected)
}
