//! A program's code, and what its routines are called.
//!
//! Names start as the MacsBug names in the code. [`Symbols::load_elf`] and
//! [`Symbols::load_text`] check a file against that code, and put its names in their place.

mod demangle;
mod dwarf;
mod elf;
mod file;
mod link_map;
mod macsbug;
mod name_list;
mod segment;
pub(crate) mod starts;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use file::{SymbolError, is_elf};
pub use segment::segment_header_bytes;

use crate::recording::{Container, Place, SourceLine};
use demangle::demangle;
use elf::LineTable;

pub(crate) const MACSBUG_ORIGIN: &str = "MacsBug names";

/// The resources whose names are read before the run. Any other is read once it runs.
const CODE_TYPES: [&[u8; 4]; 12] = [
    b"CODE", b"CDEF", b"DRVR", b"FKEY", b"LDEF", b"MBDF", b"MDEF", b"PACK", b"PROC", b"WDEF",
    b"XCMD", b"XFCN",
];

/// A named routine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its name, as people read it.
    pub name: String,
    /// Its offsets in its container.
    pub bytes: Range<u32>,
    /// The source or object file that it came from.
    pub file: Option<String>,
}

impl Symbol {
    /// A routine whose name may be mangled. An empty range reaches to the next symbol.
    fn new(name: &str, bytes: Range<u32>) -> Self {
        Self { name: demangle(name), bytes, file: None }
    }
}

/// The code and the names of one program.
#[derive(Default)]
pub struct Symbols {
    code: BTreeMap<Container, Vec<u8>>,
    /// Where the jump table enters each segment.
    entries: BTreeMap<Container, Vec<u32>>,
    /// In order, and never overlapping.
    symbols: BTreeMap<Container, Vec<Symbol>>,
    /// The file that the names came from, unless they are MacsBug names.
    file: Option<String>,
    /// The containers that it covers.
    in_file: BTreeSet<Container>,
    lines: Option<LineTable>,
}

impl Symbols {
    pub(crate) fn of_resources<'a>(
        resources: impl IntoIterator<Item = ([u8; 4], i16, &'a [u8])>,
    ) -> Self {
        let code = resources.into_iter().filter(|(kind, ..)| CODE_TYPES.contains(&kind));
        Self::of(code.map(|(kind, id, bytes)| (Container::Resource { kind, id }, bytes.into())))
    }

    pub(crate) fn of_image(file: &[u8]) -> Self {
        Self::of([(Container::Memory, emu_core::flat_image(file).unwrap_or_default())])
    }

    fn of(code: impl IntoIterator<Item = (Container, Vec<u8>)>) -> Self {
        let mut symbols = Self { code: code.into_iter().collect(), ..Self::default() };
        symbols.entries = segment::entries(symbols.code(Container::segment(0)).unwrap_or_default());
        for (&container, code) in &symbols.code {
            let named = starts::Survey::of(container, code, symbols.entries(container)).named;
            if !named.is_empty() {
                symbols.symbols.insert(container, named);
            }
        }
        symbols
    }

    /// The bytes of a resource, or for a bare program those of memory from address 0.
    pub fn code(&self, container: Container) -> Option<&[u8]> {
        self.code.get(&container).map(Vec::as_slice)
    }

    /// The offsets at which the jump table enters a container.
    pub(crate) fn entries(&self, container: Container) -> &[u32] {
        self.entries.get(&container).map_or(&[], Vec::as_slice)
    }

    /// Every named routine, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Container, &Symbol)> {
        let containers = self.symbols.iter();
        containers.flat_map(|(&container, all)| all.iter().map(move |symbol| (container, symbol)))
    }

    /// A container's routines, if a symbol file gave them.
    pub(crate) fn in_file(&self, container: Container) -> Option<&[Symbol]> {
        self.symbols
            .get(&container)
            .filter(|_| self.in_file.contains(&container))
            .map(Vec::as_slice)
    }

    /// The named routine that holds `place`.
    pub fn holding(&self, place: Place) -> Option<&Symbol> {
        let symbols = self.symbols.get(&place.container)?;
        let after = symbols.partition_point(|symbol| symbol.bytes.end <= place.offset);
        symbols.get(after).filter(|symbol| symbol.bytes.contains(&place.offset))
    }

    /// The source line at `place`, then those of the inlined calls that hold it.
    pub fn lines_at(&self, place: Place) -> Vec<SourceLine> {
        self.lines.as_ref().map(|lines| lines.at(place)).unwrap_or_default()
    }

    /// Where the names came from: a file's name, `MacsBug names`, or nothing.
    pub fn origin(&self) -> &str {
        self.file.as_deref().unwrap_or(if self.symbols.is_empty() { "" } else { MACSBUG_ORIGIN })
    }

    /// Takes the names from `file`, in place of those of each container that it covers. Of symbols
    /// that start together the first is kept, and each is cut short at the next.
    fn replace(&mut self, file: &str, symbols: impl IntoIterator<Item = (Container, Symbol)>) {
        let mut by_container = BTreeMap::<_, Vec<_>>::new();
        for (container, symbol) in symbols {
            by_container.entry(container).or_default().push(symbol);
        }
        for (container, mut symbols) in by_container {
            let mut limit = self.code(container).map_or(0, |code| code.len() as u32);
            symbols.retain(|symbol| symbol.bytes.start < limit);
            symbols.sort_by_key(|symbol| symbol.bytes.start);
            symbols.dedup_by_key(|symbol| symbol.bytes.start);
            for Symbol { bytes, .. } in symbols.iter_mut().rev() {
                bytes.end = if bytes.start < bytes.end { bytes.end.min(limit) } else { limit };
                limit = bytes.start;
            }
            self.symbols.insert(container, symbols);
            self.in_file.insert(container);
        }
        self.file = Some(file.into());
    }
}

/// The word at an offset, or 0 past the end.
fn word(code: &[u8], at: u32) -> u16 {
    let bytes = code.get(at as usize..).and_then(<[u8]>::first_chunk);
    bytes.map_or(0, |&bytes| u16::from_be_bytes(bytes))
}
