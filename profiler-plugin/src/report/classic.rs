//! The report of the 1987 profiler.

use std::io::{self, Write};

use crate::recording::Samples;

/// The 1987 code began its total at 1, so as never to divide by zero.
pub(super) fn write(samples: &Samples, first_total: u64, out: &mut dyn Write) -> io::Result<()> {
    let total = first_total + samples.profiled();
    let grand_total = total + samples.unprofiled;
    let row = |name: &str, entries: u64, shares: &[(u64, u64)]| {
        let shares = shares.iter().map(|&(part, whole)| format!("{:10.1}", percent(part, whole)));
        format!("{name:<20}{entries:9}{}", shares.collect::<String>())
    };

    writeln!(out, "Routine Name          Entries   Profile %  Grand %")?;
    writeln!(out, "------------          -------   ---------  -------")?;
    for (name, entries) in samples.ranking().into_iter().chain([("Unprofiled", samples.unprofiled)])
    {
        writeln!(out, "{}", row(name, entries, &[(entries, total), (entries, grand_total)]))?;
    }
    writeln!(out, "{:-<52}", "")?;
    writeln!(out, "{}", row("Total", total, &[(total, total)]))?;
    let shares = [(total, grand_total), (grand_total, grand_total)];
    writeln!(out, "{}", row("Grand Total", grand_total, &shares))?;
    writeln!(out, "\nGreatest depth: {}", samples.greatest_depth.map_or(-1, i64::from))
}

fn percent(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * part as f64 / whole as f64 }
}
