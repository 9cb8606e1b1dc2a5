//! Puts the source lines that ran into a recording, so that its reports need no other file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use profiler_plugin::Recording;

use crate::{input_file, samples};

/// How many lines around one that ran are kept too.
const CONTEXT: u32 = 2;
/// Debugging information may name any file, and a recording may be passed on.
const SOURCE_EXTENSIONS: &[&str] = &[
    "c", "h", "cc", "cp", "cpp", "cxx", "hh", "hpp", "tcc", "inc", "inl", "s", "asm", "p", "pas",
    "rs", "zig",
];

/// Where a program's source may be.
pub enum Sources {
    Samples,
    /// Anywhere above one of these files.
    Near(Vec<PathBuf>),
}

impl Sources {
    pub fn add_to(&self, recording: &mut Recording) {
        let mut wanted = BTreeMap::<_, BTreeSet<_>>::new();
        for line in recording
            .routines
            .iter()
            .flat_map(|routine| &routine.instructions)
            .flat_map(|one| &one.source)
        {
            wanted.entry(&line.file).or_default().insert(line.line);
        }
        let excerpt = |(file, numbers): (&String, BTreeSet<u32>)| {
            // A file that is too short has changed since the build.
            let text = self
                .find(file)
                .filter(|text| Some(&(text.lines().count() as u32)) >= numbers.last())?;
            let is_near = |number: u32| {
                numbers.range(number.saturating_sub(CONTEXT)..=number + CONTEXT).next().is_some()
            };
            let lines = (1..).zip(text.lines()).filter(|&(number, _)| is_near(number));
            Some((
                file.clone(),
                lines
                    .map(|(number, line)| (number, line.trim_end().replace('\t', "    ")))
                    .collect(),
            ))
        };
        recording.sources = wanted.into_iter().filter_map(excerpt).collect();
    }

    /// A project that was built elsewhere keeps the ends of its paths, so the longest end wins.
    fn find(&self, recorded: &str) -> Option<String> {
        let Self::Near(files) = self else { return samples::source(recorded).map(str::to_owned) };
        let extension = Path::new(recorded).extension()?.to_str()?.to_lowercase();
        SOURCE_EXTENSIONS.contains(&extension.as_str()).then_some(())?;

        let files: Vec<_> = files.iter().filter_map(|file| file.canonicalize().ok()).collect();
        let folders =
            || files.iter().flat_map(|file| file.ancestors().skip(1)).chain([Path::new(".")]);
        let ends =
            std::iter::successors(Some(recorded), |path| Some(path.split_once(['/', '\\'])?.1));
        let path = ends
            .flat_map(|end| folders().map(move |folder| folder.join(end)))
            .find(|path| path.is_file())?;
        let bytes = input_file::read(&path).ok()?;
        Some(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
    }
}
