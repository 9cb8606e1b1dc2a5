//! Names that tell every routine from the others.

use std::collections::{BTreeMap, BTreeSet};

use super::{Recording, Routine};

type Mark = fn(&Routine) -> Option<String>;

/// The most telling first.
const MARKS: [Mark; 3] = [Routine::file_name, Routine::segment_name, place];

fn place(routine: &Routine) -> Option<String> {
    Some(routine.place?.to_string())
}

impl Recording {
    /// The name of each routine. Those that share one get their file, their segment or their place
    /// after it, whichever first tells them apart.
    pub fn labels(&self) -> Vec<String> {
        let mut labels: Vec<_> = self.routines.iter().map(|routine| routine.name.clone()).collect();
        let mut namesakes = BTreeMap::<_, Vec<_>>::new();
        for (index, routine) in self.routines.iter().enumerate() {
            namesakes.entry(&routine.name).or_default().push((index, routine));
        }
        for group in namesakes.values().filter(|group| group.len() > 1) {
            let tells_apart = |mark: &Mark| {
                let marks = group.iter().map(|(_, routine)| mark(routine));
                marks.collect::<BTreeSet<_>>().len() == group.len()
            };
            let mark_of = MARKS.into_iter().find(tells_apart).unwrap_or(place);
            for &(index, routine) in group {
                if let Some(mark) = mark_of(routine) {
                    labels[index] = format!("{} ({mark})", routine.name);
                }
            }
        }
        labels
    }
}
