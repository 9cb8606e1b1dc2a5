//! Samples and cycles by instruction.

use std::cmp::Reverse;
use std::io::{self, Write};

use crate::recording::{Instruction, RoutineId};
use crate::report::listing::Listing;
use crate::report::study::{self, Study};
use crate::report::table::{Table, count, counted, share};
use crate::report::{Sort, heading};

const USUAL_ROUTINES: usize = 10;
pub(super) const NO_INSTRUCTIONS: &str = "The recording has no counts by instruction.";

pub(crate) fn write(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    heading::write(study, out)?;
    let recording = &*study.recording;
    let mut routines: Vec<_> = (0..recording.routines.len())
        .map(RoutineId::at)
        .map(|id| (id, subtotal(study, id)))
        .collect();
    routines.retain(|&(id, _)| !recording[id].instructions.is_empty());
    if routines.is_empty() {
        return writeln!(out, "{NO_INSTRUCTIONS}");
    }
    let order = |sum: &Instruction| if study.options.sort == Sort::Name { 0 } else { sum.cycles };
    routines.sort_by_key(|(id, sum)| (Reverse(order(sum)), study.name(*id)));

    let (options, whole) = (study.options, study.split.total());
    let top = options.top.or((!options.all).then_some(USUAL_ROUTINES));
    let routines = study::select(routines, top, options.cutoff, whole, |(_, sum)| sum.cycles);
    let has_callers = recording.run.options.sample_depth > 0;
    let figures = |one: &Instruction| {
        let callers = has_callers.then(|| count(one.caller_samples));
        [count(one.samples)].into_iter().chain(callers).chain([
            count(one.executions),
            count(one.cycles),
            share(one.cycles, whole),
        ])
    };

    let callers = has_callers.then_some("As caller");
    let mut table = Table::new(["Samples"].into_iter().chain(callers).chain([
        "Executions",
        "Cycles",
        "Share",
        "Code",
    ]));
    let listing = Listing::new(study);
    for (id, sum) in &routines.shown {
        let waits = if listing.waits(*id) { " (with its waiting)" } else { "" };
        table.short_row(figures(sum), format!("{}{waits}", study.name(*id)));
        let instructions = recording[*id].instructions.iter().collect();
        for one in study::select(instructions, None, options.cutoff, whole, |one| one.cycles).shown
        {
            let (place, text) = listing.line(*id, one.offset);
            table.short_row(figures(one), format!("  {place:<13} {text}"));
        }
        table.blank();
    }
    table.write(out)?;
    if !routines.hidden.is_empty() {
        let cycles = routines.hidden.iter().map(|(_, sum)| sum.cycles).sum();
        let (more, share) = (counted(routines.hidden.len(), "more routine"), share(cycles, whole));
        writeln!(out, "Not shown: {more}, with {share} of the cycles. --top and --all show more.")?;
    }
    writeln!(
        out,
        "A trap's samples are at its instruction, and its cycles are in the traps report."
    )
}

fn subtotal(study: &Study, routine: RoutineId) -> Instruction {
    study.recording[routine].instructions.iter().fold(Instruction::default(), |sum, one| {
        Instruction {
            executions: sum.executions + one.executions,
            cycles: sum.cycles + one.cycles,
            samples: sum.samples + one.samples,
            caller_samples: sum.caller_samples + one.caller_samples,
            ..sum
        }
    })
}
