//! Reports and exports. Each is a pure function of a [`Recording`].

mod classic;
mod json;

use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use crate::Recording;

/// A kind of output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Samples by routine, in the layout of 1987.
    #[default]
    Classic,
    /// The same with the 1987 code's total, which is one too many.
    Classic1987,
    /// The figures as JSON.
    Json,
    /// The recording itself.
    Recording,
}

/// Each format's name, and its extension unless it is a text report.
const FORMATS: &[(Format, &str, Option<&str>)] = &[
    (Format::Classic, "classic", None),
    (Format::Classic1987, "classic-1987", None),
    (Format::Json, "json", Some(".json")),
    (Format::Recording, "vblp", Some(".vblp")),
];

/// A name or an extension that is no [`Format`]'s.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownFormat(String);

impl Format {
    /// The format that a file's extension asks for. `.txt` and `-` ask for `text`.
    pub fn for_path(path: &Path, text: Self) -> Result<Self, UnknownFormat> {
        let name = path.to_string_lossy().to_lowercase();
        if name == "-" || name.ends_with(".txt") {
            return Ok(text);
        }
        let known = || FORMATS.iter().filter_map(|&(format, _, ending)| Some((format, ending?)));
        let longest = known().filter(|(_, ending)| name.ends_with(ending));
        longest.max_by_key(|(_, ending)| ending.len()).map(|(format, _)| format).ok_or_else(|| {
            let endings: Vec<_> = known().map(|(_, ending)| ending).collect();
            UnknownFormat(format!("an output's name must end in .txt, {}", endings.join(", ")))
        })
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(text: &str) -> Result<Self, UnknownFormat> {
        let found = FORMATS.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(text));
        found.map(|&(format, ..)| format).ok_or_else(|| {
            let names: Vec<_> = FORMATS.iter().map(|&(_, name, _)| name).collect();
            UnknownFormat(format!("the formats are {}", names.join(", ")))
        })
    }
}

/// The choices that can be made after a run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportOptions {}

/// Writes `recording` in `format`.
pub fn write(
    recording: &Recording,
    format: Format,
    _options: &ReportOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Classic => classic::write(&recording.samples, 0, out),
        Format::Classic1987 => classic::write(&recording.samples, 1, out),
        Format::Json => json::write(recording, out),
        Format::Recording => recording.write(out),
    }
}
