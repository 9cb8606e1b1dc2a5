//! Where a routine's code came from.

use crate::recording::{Routine, SourceLine};

/// The file that the routine itself is in.
pub(super) fn file(routine: &Routine) -> Option<&str> {
    let line = routine.instructions.iter().find_map(|one| one.source.last());
    line.map(|line| line.file.as_str()).or(routine.file.as_deref())
}

/// The lines of the instruction at `offset`, innermost first.
pub(super) fn lines_at(routine: &Routine, offset: u32) -> &[SourceLine] {
    let index = routine.instructions.binary_search_by_key(&offset, |one| one.offset);
    index.map_or(&[], |index| &routine.instructions[index].source)
}
