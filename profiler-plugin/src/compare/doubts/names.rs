//! Doubts about which routine is which.

use crate::Recording;
use crate::compare::matching::{Matching, has_names};
use crate::recording::{Place, Warning};
use crate::report::Limit;
use crate::report::study::Study;
use crate::report::table::share;
use crate::symbols::MACSBUG_ORIGIN;

pub(super) fn poorly_matched(recordings: [&Recording; 2], matching: &Matching) -> Option<Warning> {
    const STILL_COMPARED: &str = "Busy time, each Toolbox call and the sum of each segment can \
                                  still be compared. A file of symbols would give the routines";
    let unmatched = matching.trees.each_ref().map(|tree| {
        let sums = tree.nodes.iter().filter(|node| matching.sums.contains(&node.routine));
        (sums.map(|node| node.own.cycles).sum::<u64>(), tree.split().program)
    });
    let is_notable =
        |&(part, whole): &_| part > 0 && Limit::ONE_PER_CENT.compare(part, whole).is_ge();
    let problem = match recordings.map(has_names) {
        _ if !unmatched.iter().any(is_notable) => return different_spelling(recordings),
        [false, false] => "neither build has names for its routines".into(),
        [false, true] => "the base has no names for its routines".into(),
        [true, false] => "the new build has no names for its routines".into(),
        [true, true] => {
            let [base, new] = unmatched.map(|(part, whole)| share(part, whole));
            format!(
                "{base} of the base's program time and {new} of the new run's is in routines with no name"
            )
        }
    };
    Some(Warning::new("no-names", format!("{problem}. {STILL_COMPARED}")))
}

fn different_spelling(recordings: [&Recording; 2]) -> Option<Warning> {
    let [base, new] = recordings.map(|recording| recording.run.symbols.as_str());
    let message = format!(
        "the base has its names from {base} and the new run from {new}, so a routine that is \
         spelled in two ways shows as vanished and new"
    );
    let is_mixed = (base == MACSBUG_ORIGIN) != (new == MACSBUG_ORIGIN);
    (is_mixed && recordings.into_iter().all(has_names))
        .then(|| Warning::new("different-names", message))
}

/// The same option or script means other work in a build that has other code at a place it names.
pub(super) fn shifted_place(studies: &[Study; 2], matching: &Matching) -> Option<Warning> {
    let run = &studies[0].whole.run;
    let steps = run.script.iter().flat_map(|script| script.lines());
    let words = steps
        .filter_map(|line| line.split('#').next())
        .flat_map(|step| step.split([' ', '\t', '"']));
    let options =
        [&run.options.within, &run.options.lap].into_iter().flatten().map(|name| name.trim());
    let is_shifted = |&place: &Place| {
        let [base, new] = [0, 1].map(|side| {
            let index =
                studies[side].whole.routines.iter().position(|one| one.place == Some(place));
            index.map(|index| matching.rows[side][index])
        });
        base != new || base.is_some_and(|row| matching.sums.contains(&row))
    };
    let place = words.chain(options).filter_map(|word| word.parse().ok()).find(is_shifted)?;
    let message =
        format!("the runs go by the place {place}, which may be another routine in each build");
    Some(Warning::new("different-place", message))
}
