//! Lines like `CODE2+0x1A4 Name`, which a person writes while studying a program.

use super::{Symbol, SymbolError, Symbols};
use crate::recording::{Container, Place};

pub(super) fn read(program: &Symbols, text: &str) -> Result<Vec<(Container, Symbol)>, SymbolError> {
    let mut symbols = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (place, name) = entry(line).ok_or(SymbolError::Line(number))?;
        let length = program.code(place.container).map(<[u8]>::len);
        let problem = match length {
            None => format!("the program has no {}", place.container),
            Some(length) if place.offset as usize >= length => {
                format!("{} has only {length} bytes", place.container)
            }
            Some(_) if place.offset % 2 == 1 => "no instruction starts at an odd offset".into(),
            Some(_) => {
                symbols.push((place.container, Symbol::new(name, place.offset..place.offset)));
                continue;
            }
        };
        return Err(SymbolError::OtherBuild(format!(
            "line {number} has {name} at {place}, and {problem}"
        )));
    }
    Ok(symbols)
}

/// A spreadsheet puts a comma or a semicolon between the two, and may quote the name.
fn entry(line: &str) -> Option<(Place, &str)> {
    let is_separator = |character: char| character.is_whitespace() || ",;".contains(character);
    let plus = line.find('+')?;
    let (place, name) = line.split_at(plus + line[plus..].find(is_separator)?);
    let place = place.trim_matches('"');
    // Resource types are case-sensitive, but no program keeps its code in 'code'.
    let place = match place.split_at_checked(4)? {
        (kind, rest) if kind.eq_ignore_ascii_case("CODE") => format!("CODE{rest}").parse(),
        _ => place.parse(),
    };
    let name = name.trim_matches(is_separator).trim_matches('"');
    Some((place.ok()?, name)).filter(|_| !name.is_empty())
}
