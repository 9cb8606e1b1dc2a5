//! The two maps that MPW's linker prints.
//!
//! ```text
//! Segment "Main" size=$0001A4 rsrcid=1 JTindex=$0000 #JTEnts=$0002      (Link -map)
//! DrawBoard      $000076  size=$00012E  extern JT=$00002A(A5)  file="Board.c.o"
//!
//! DrawBoard      Main 1,76  @2A                                         (Link -l)
//! ```

use std::collections::BTreeMap;

use super::segment::segment_header_bytes;
use super::{Symbol, SymbolError, Symbols};
use crate::recording::Container;

/// None if the text is no link map.
pub(super) fn read(
    program: &Symbols,
    text: &str,
) -> Result<Option<Vec<(Container, Symbol)>>, SymbolError> {
    let mut segments = BTreeMap::<i16, Vec<Symbol>>::new();
    let mut current = None;
    // A name list's comment may look like a line of `-l`.
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        if line.starts_with("Segment \"") {
            current = field(line, "rsrcid=").and_then(|id| id.parse().ok());
        } else if let Some((segment, symbol)) = current.zip(module(line)).or_else(|| location(line))
        {
            segments.entry(segment).or_default().push(symbol);
        }
    }
    let mut symbols = Vec::new();
    for (&id, modules) in &segments {
        let shift = shift(program, id, modules).map_err(SymbolError::OtherBuild)?;
        symbols.extend(modules.iter().cloned().map(|mut symbol| {
            symbol.bytes = symbol.bytes.start + shift..symbol.bytes.end.saturating_add(shift);
            (Container::segment(id), symbol)
        }));
    }
    Ok(Some(symbols).filter(|_| !segments.is_empty()))
}

fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let value = line.split_once(key)?.1;
    match value.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => value.split_whitespace().next(),
    }
}

fn hex(text: &str) -> Option<u32> {
    u32::from_str_radix(text.strip_prefix('$').unwrap_or(text), 16).ok()
}

/// A line of `-map`. Globals have offsets from A5, which do not parse.
fn module(line: &str) -> Option<Symbol> {
    let mut words = line.split_whitespace();
    let (name, offset) = (words.next()?, words.next().filter(|word| word.starts_with('$'))?);
    let (offset, size) = (hex(offset)?, field(line, "size=").and_then(hex).unwrap_or(0));
    let mut symbol = Symbol::new(name.trim_matches('"'), offset..offset.checked_add(size)?);
    symbol.file = field(line, "file=").map(str::to_owned);
    Some(symbol)
}

/// A line of `-l`.
fn location(line: &str) -> Option<(i16, Symbol)> {
    let mut words = line.split_whitespace();
    let (name, _segment_name) = (words.next().filter(|name| !name.contains('+'))?, words.next()?);
    let (segment, offset) = words.next()?.split_once(',')?;
    let offset = hex(offset)?;
    Some((segment.parse().ok()?, Symbol::new(name, offset..offset)))
}

/// What to add to the map's offsets: the segment's header, or nothing if they count it already.
/// The jump table decides, since each of its entries must lead to a routine of the map.
fn shift(program: &Symbols, id: i16, modules: &[Symbol]) -> Result<u32, String> {
    let code =
        program.code(Container::segment(id)).ok_or(format!("the application has no CODE {id}"))?;
    let header = segment_header_bytes(code);
    let mut starts: Vec<_> = modules.iter().map(|module| u64::from(module.bytes.start)).collect();
    starts.sort_unstable();
    let last = modules
        .iter()
        .map(|module| module.bytes.end.max(module.bytes.start.saturating_add(2)))
        .max();

    let shift = if starts[0] < header.into() { header } else { 0 };
    if u64::from(last.unwrap_or(0)) + u64::from(shift) > code.len() as u64 {
        return Err(format!("its routines reach past the {} bytes of CODE {id}", code.len()));
    }
    let is_listed = |entry: u32| {
        entry.checked_sub(shift).is_some_and(|at| starts.binary_search(&at.into()).is_ok())
    };
    match program.entries(Container::segment(id)).iter().find(|&&entry| !is_listed(entry)) {
        Some(entry) => {
            Err(format!("the jump table enters CODE {id} at 0x{entry:X}, where it has no routine"))
        }
        None => Ok(shift),
    }
}
