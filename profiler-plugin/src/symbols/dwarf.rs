//! Source lines and inlined calls, from DWARF.
//!
//! The linker keeps the DWARF of the functions that it discards, and moves it to address 0, where it
//! lies over live code. A lookup by address alone would mix the two, so we read the tables ourselves
//! and keep, of all that starts at 0, only what belongs to the function that is really there.

use std::ops::Range;
use std::sync::Arc;

use gimli::{AttributeValue, BigEndian, DebuggingInformationEntry, EndianSlice, UnitRef};
use object::read::elf::ElfFile32;
use object::{Object, ObjectSection, ObjectSymbol};

use super::demangle;
use crate::recording::SourceLine;

type Reader<'a> = EndianSlice<'a, BigEndian>;
type Unit<'a, 'b> = UnitRef<'b, Reader<'a>>;
type Entry<'a> = DebuggingInformationEntry<Reader<'a>>;

/// A name is seldom more than two references away; a longer chain is a circle.
const LONGEST_REFERENCE_CHAIN: usize = 8;

#[derive(Default)]
pub(super) struct DebugInfo {
    files: Vec<String>,
    /// In order.
    rows: Vec<(Range<u64>, Line)>,
    /// By their first address.
    functions: Vec<Function>,
}

#[derive(Clone, Copy)]
struct Line {
    file: usize,
    number: u32,
}

struct Function {
    addresses: Range<u64>,
    name: Option<String>,
    /// Each after the one that holds it. The pieces of a function share them.
    inlined: Arc<[InlinedCall]>,
}

struct InlinedCall {
    addresses: Vec<Range<u64>>,
    name: Option<String>,
    site: Option<Line>,
}

impl DebugInfo {
    pub(super) fn read(file: &ElfFile32) -> gimli::Result<Self> {
        let dwarf = gimli::Dwarf::load(|id| -> gimli::Result<_> {
            let data = file.section_by_name(id.name()).and_then(|section| section.data().ok());
            Ok(Reader::new(data.unwrap_or_default(), BigEndian))
        })?;
        let at_zero = file
            .symbols()
            .filter(|symbol| symbol.address() == 0 && symbol.section_index().is_some());
        let at_zero: Vec<_> =
            at_zero.filter_map(|symbol| symbol.name().ok().map(demangle)).collect();

        let (mut debug, mut headers) = (Self::default(), dwarf.units());
        while let Some(header) = headers.next()? {
            let unit = dwarf.unit(header)?;
            debug.add_unit(unit.unit_ref(&dwarf), &at_zero)?;
        }
        debug.rows.sort_by_key(|(addresses, _)| addresses.start);
        debug.functions.sort_by_key(|function| function.addresses.start);
        Ok(debug)
    }

    pub(super) fn has_lines(&self) -> bool {
        !self.rows.is_empty()
    }

    /// The source of the function that holds `address`.
    pub(super) fn file_at(&self, address: u64) -> Option<String> {
        self.lines_at(address).pop().map(|line| line.file)
    }

    /// The line at `address`, then those of the inlined calls that hold it.
    pub(super) fn lines_at(&self, address: u64) -> Vec<SourceLine> {
        let function = holding(&self.functions, address, |function| &function.addresses);
        let calls = function.iter().flat_map(|function| function.inlined.iter().rev());
        let calls: Vec<_> = calls
            .filter(|call| call.addresses.iter().any(|range| range.contains(&address)))
            .collect();

        let own_line = holding(&self.rows, address, |row| &row.0).map(|row| row.1);
        let lines = [own_line].into_iter().chain(calls.iter().map(|call| call.site));
        let names = calls
            .iter()
            .map(|call| call.name.clone())
            .chain([function.and_then(|f| f.name.clone())]);
        let source_line = |(line, function): (Option<Line>, _)| {
            line.map(|line| SourceLine {
                file: self.files[line.file].clone(),
                line: line.number,
                function,
            })
        };
        lines.zip(names).map_while(source_line).collect()
    }

    fn add_unit(&mut self, unit: Unit, at_zero: &[String]) -> gimli::Result<()> {
        let Some(program) = unit.line_program.clone() else { return Ok(()) };
        let (first_file, header) = (self.files.len(), program.header());
        // Files are numbered from 0 in DWARF 5, and from 1 before it.
        for index in 0..=header.file_names().len() as u64 {
            self.files.push(
                header
                    .file(index)
                    .map(|file| path(unit, header, file))
                    .transpose()?
                    .unwrap_or_default(),
            );
        }
        let file_count = (self.files.len() - first_file) as u64;
        let line = |file: u64, number: u64| {
            (file < file_count && number > 0)
                .then(|| Line { file: first_file + file as usize, number: number as u32 })
        };

        let functions = functions(unit, at_zero, line)?;
        let end_of_first =
            functions.iter().map(|function| &function.addresses).find(|range| range.start == 0);
        let mut sequences = sequences(program, line)?;
        let end_of = |rows: &Vec<(Range<u64>, Line)>| rows.last().map_or(0, |row| row.0.end);
        let (from_zero, others): (Vec<_>, Vec<_>) =
            sequences.drain(..).partition(|(start, _)| *start == 0);
        let live = end_of_first.and_then(|first| {
            let long_enough = from_zero.into_iter().filter(|(_, rows)| end_of(rows) >= first.end);
            long_enough.min_by_key(|(_, rows)| end_of(rows))
        });
        self.rows.extend(others.into_iter().chain(live).flat_map(|(_, rows)| rows));
        self.functions.extend(functions);
        Ok(())
    }
}

fn holding<T>(sorted: &[T], address: u64, range: impl Fn(&T) -> &Range<u64>) -> Option<&T> {
    let before = &sorted[..sorted.partition_point(|item| range(item).start <= address)];
    before.last().filter(|item| range(item).contains(&address))
}

/// Rows of adjoining code, with the address that they start at.
type Sequence = (u64, Vec<(Range<u64>, Line)>);

fn sequences(
    program: gimli::IncompleteLineProgram<Reader>,
    line: impl Fn(u64, u64) -> Option<Line>,
) -> gimli::Result<Vec<Sequence>> {
    let (mut sequences, mut rows) = (Vec::<Sequence>::new(), program.rows());
    let mut previous: Option<(u64, Option<Line>)> = None;
    while let Some((_, row)) = rows.next_row()? {
        match (previous, sequences.last_mut()) {
            (Some((start, Some(line))), Some((_, sequence))) if start < row.address() => {
                sequence.push((start..row.address(), line));
            }
            (None, _) => sequences.push((row.address(), Vec::new())),
            _ => {}
        }
        let here = (row.address(), line(row.file_index(), row.line().map_or(0, u64::from)));
        previous = (!row.end_sequence()).then_some(here);
    }
    Ok(sequences)
}

/// The live functions of a unit. One in several pieces appears once for each.
fn functions(
    unit: Unit,
    at_zero: &[String],
    line: impl Fn(u64, u64) -> Option<Line>,
) -> gimli::Result<Vec<Function>> {
    let mut found = Vec::<(_, _, Vec<InlinedCall>)>::new();
    // The functions around the entry, as their depth and index: a lambda lies within its maker.
    let mut open = Vec::<(isize, usize)>::new();
    let mut entries = unit.entries();
    while let Some(entry) = entries.next_dfs()? {
        while open.pop_if(|(depth, _)| *depth >= entry.depth()).is_some() {}
        match (entry.tag(), open.last()) {
            (gimli::DW_TAG_subprogram, _) => {
                let addresses = ranges(unit, entry)?;
                if !addresses.is_empty() {
                    open.push((entry.depth(), found.len()));
                    found.push((addresses, name(unit, entry)?, Vec::new()));
                }
            }
            (gimli::DW_TAG_inlined_subroutine, Some(&(_, function))) => {
                let file = match entry.attr_value(gimli::DW_AT_call_file) {
                    Some(AttributeValue::FileIndex(index)) => Some(index),
                    _ => None,
                };
                let number =
                    entry.attr(gimli::DW_AT_call_line).and_then(|number| number.udata_value());
                let site = file.zip(number).and_then(|(file, number)| line(file, number));
                let (.., inlined) = &mut found[function];
                inlined.push(InlinedCall {
                    addresses: ranges(unit, entry)?,
                    name: name(unit, entry)?,
                    site,
                });
            }
            _ => {}
        }
    }
    found.retain(|(addresses, name, _)| {
        addresses.iter().all(|range| range.start != 0)
            || name.as_ref().is_some_and(|name| at_zero.contains(name))
    });
    let pieces = found.into_iter().flat_map(|(addresses, name, inlined)| {
        let inlined = Arc::<[_]>::from(inlined);
        addresses.into_iter().map(move |addresses| Function {
            addresses,
            name: name.clone(),
            inlined: inlined.clone(),
        })
    });
    Ok(pieces.collect())
}

fn ranges<'a>(unit: Unit<'a, '_>, entry: &Entry<'a>) -> gimli::Result<Vec<Range<u64>>> {
    let (mut ranges, mut listed) = (Vec::new(), unit.die_ranges(entry)?);
    while let Some(range) = listed.next()? {
        ranges.push(range.begin..range.end);
    }
    Ok(ranges)
}

fn name<'a>(unit: Unit<'a, '_>, entry: &Entry<'a>) -> gimli::Result<Option<String>> {
    let mut entry = entry.clone();
    for _ in 0..LONGEST_REFERENCE_CHAIN {
        let first_of =
            |names: [gimli::DwAt; 2]| names.into_iter().find_map(|name| entry.attr_value(name));
        if let Some(name) = first_of([gimli::DW_AT_linkage_name, gimli::DW_AT_name]) {
            return Ok(Some(demangle(&unit.attr_string(name)?.to_string_lossy())));
        }
        match first_of([gimli::DW_AT_abstract_origin, gimli::DW_AT_specification]) {
            Some(AttributeValue::UnitRef(offset)) => entry = unit.entry(offset)?,
            _ => break,
        }
    }
    Ok(None)
}

fn path<'a>(
    unit: Unit<'a, '_>,
    header: &gimli::LineProgramHeader<Reader<'a>>,
    file: &gimli::FileEntry<Reader<'a>>,
) -> gimli::Result<String> {
    let folder = file.directory(header).filter(|_| file.directory_index() != 0);
    let mut path =
        unit.comp_dir.map(|folder| folder.to_string_lossy().into_owned()).unwrap_or_default();
    for part in folder.into_iter().chain([file.path_name()]) {
        let part = unit.attr_string(part)?.to_string_lossy().into_owned();
        let is_absolute = part.starts_with('/') || part.get(1..2) == Some(":");
        path = if is_absolute || path.is_empty() { part } else { format!("{path}/{part}") };
    }
    Ok(path.trim_start_matches("./").to_owned())
}

#[cfg(test)]
mod tests {
    use gimli::SectionId;

    use super::*;

    #[test]
    fn a_call_inlined_after_a_nested_function_belongs_to_the_outer_one() {
        // A unit, a function and an inlined call. The last two have a first address and a length.
        let abbreviations = [
            &[1, 0x11, 1, 0, 0][..],
            &[2, 0x2E, 1, 0x11, 0x01, 0x12, 0x0B, 0, 0],
            &[3, 0x1D, 0, 0x11, 0x01, 0x12, 0x0B, 0, 0, 0],
        ]
        .concat();
        let entry = |code, start, length| [code, 0, 0, 0, start, length];
        let (outer, nested, inlined) = (entry(2, 0x20, 0x20), entry(2, 0x10, 8), entry(3, 0x24, 4));
        let header = [0, 0, 0, 29, 0, 4, 0, 0, 0, 0, 4];
        let info = [&header[..], &[1], &outer, &nested, &[0], &inlined, &[0, 0]].concat();

        let dwarf = gimli::Dwarf::load(|id| match id {
            SectionId::DebugAbbrev => gimli::Result::Ok(Reader::new(&abbreviations, BigEndian)),
            SectionId::DebugInfo => Ok(Reader::new(&info, BigEndian)),
            _ => Ok(Reader::new(&[], BigEndian)),
        })
        .unwrap();
        let unit = dwarf.unit(dwarf.units().next().unwrap().unwrap()).unwrap();
        let functions = functions(unit.unit_ref(&dwarf), &[], |_, _| None).unwrap();
        let calls = functions.iter().map(|one| (one.addresses.start, one.inlined.len()));
        assert_eq!(calls.collect::<Vec<_>>(), [(0x20, 1), (0x10, 0)]);
    }
}
