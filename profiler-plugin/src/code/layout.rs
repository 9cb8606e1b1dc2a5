//! The routines of one container, which become clearer as they are called.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::recording::{Container, RoutineId};
use crate::symbols::starts::Survey;
use crate::symbols::{Symbol, Symbols};

/// The bytes from the start of one routine to its end, or to the start of the next.
#[derive(Default)]
pub(super) struct Piece {
    pub end: u32,
    pub symbol: Option<Symbol>,
    /// Given once control has been here.
    pub routine: Option<RoutineId>,
}

/// One container's pieces, by their starts. They cover its code with no gaps.
pub(super) struct Layout {
    pub pieces: BTreeMap<u32, Piece>,
    pub code: Vec<u8>,
    survey: Survey,
    /// A symbol file gives each routine's start, where a MacsBug name leaves it to be found.
    knows_starts: bool,
}

impl Layout {
    pub fn new(container: Container, code: Vec<u8>, symbols: &Symbols) -> Self {
        let mut survey = Survey::of(container, &code, symbols.entries(container));
        let from_file = symbols.in_file(container);
        let named = from_file.map_or(std::mem::take(&mut survey.named), <[_]>::to_vec);

        let mut pieces = BTreeMap::new();
        let ends = named.iter().map(|symbol| symbol.bytes.end);
        let unnamed = survey.starts.iter().copied().chain(ends).chain([0]);
        pieces.extend(unnamed.map(|start| (start, Piece::default())));
        for symbol in named {
            let inner = pieces.range(symbol.bytes.clone()).map(|(&start, _)| start);
            inner.collect::<Vec<_>>().iter().for_each(|start| _ = pieces.remove(start));
            pieces.insert(symbol.bytes.start, Piece { symbol: Some(symbol), ..Piece::default() });
        }
        let mut end = code.len() as u32;
        pieces.split_off(&end);
        for (&start, piece) in pieces.iter_mut().rev() {
            piece.end = std::mem::replace(&mut end, start);
        }
        Self { pieces, code, survey, knows_starts: from_file.is_some() }
    }

    /// The start of the piece that holds `offset`.
    pub fn start_of(&self, offset: u32) -> Option<u32> {
        let (&start, piece) = self.pieces.range(..=offset).next_back()?;
        (offset < piece.end).then_some(start)
    }

    /// Makes a piece for code that the program has made, reaching no further than `bytes` do.
    pub fn fill(&mut self, bytes: Range<u32>) {
        let next = self.pieces.range(bytes.clone()).next().map_or(bytes.end, |(&start, _)| start);
        self.pieces.insert(bytes.start, Piece { end: next, ..Piece::default() });
    }

    /// Whether the named piece at `start` turns out to begin at `offset`, where control has come as
    /// it would to a routine.
    pub fn name_starts_at(&self, start: u32, offset: u32) -> bool {
        // Headers differ in length, so the first name may have taken in part of one.
        let follows_header = || self.pieces.range(..start).all(|(&earlier, _)| earlier == 0);
        let has_run = self.pieces[&start].routine.is_some();
        !self.knows_starts
            && (!has_run && follows_header() || self.survey.can_part(&self.code, offset))
    }

    /// Cuts the piece at `start` in two. A MacsBug name marks an end, so it goes with the second.
    pub fn split(&mut self, start: u32, offset: u32, moves_name: bool) {
        let Some(first) = self.pieces.get_mut(&start) else { return };
        let end = std::mem::replace(&mut first.end, offset);
        let symbol = first.symbol.take_if(|_| moves_name);
        self.pieces.insert(offset, Piece { end, symbol, routine: None });
    }
}
