//! The reports that the user has asked for.

use std::path::{Path, PathBuf};

use anyhow::Result;
use profiler_plugin::Recording;
use profiler_plugin::report::{self, Format, ReportOptions};

use crate::cli::{Misuse, Reporting};
use crate::{destination, terminal};

#[derive(Clone)]
pub struct Outputs {
    paths: Vec<PathBuf>,
    text_format: Format,
    options: ReportOptions,
}

impl Outputs {
    /// Fails for any output that could not be written.
    pub fn new(reporting: &Reporting, inputs: &[PathBuf]) -> Result<Self> {
        let outputs = Self {
            paths: reporting.profile_out.clone(),
            text_format: reporting.format,
            options: reporting.options(),
        };
        outputs.paths.iter().try_for_each(|path| outputs.check(path, inputs))?;
        Ok(outputs)
    }

    pub fn check(&self, path: &Path, inputs: &[PathBuf]) -> Result<()> {
        destination::check(path, inputs)?;
        self.format_of(path).map(drop)
    }

    /// The files that will hold the recording itself.
    pub fn recordings(&self) -> impl Iterator<Item = &Path> {
        let paths = self.paths.iter().map(PathBuf::as_path);
        paths.filter(|path| matches!(self.format_of(path), Ok(Format::Recording)))
    }

    /// Tries every output, and says whether all were written.
    pub fn write_all(&self, recording: &Recording) -> bool {
        let slip = self.options.check(recording);
        let mut outputs = self.clone();
        if slip.is_err() {
            // A slip in a name must not cost the user the run.
            terminal::note("the reports are written without --only and --idle");
            (outputs.options.only, outputs.options.idle) = Default::default();
        }
        let written = self.paths.iter().map(|path| outputs.write(path, recording));
        terminal::all_succeed(written.chain([slip.map_err(Into::into)]))
    }

    pub fn write(&self, path: &Path, recording: &Recording) -> Result<()> {
        let format = self.format_of(path)?;
        destination::write(path, |out| Ok(report::write(recording, format, &self.options, out)?))
    }

    fn format_of(&self, path: &Path) -> Result<Format> {
        // A name such as /dev/null or `report` says nothing of its format.
        if path.extension().is_none() {
            return Ok(self.text_format);
        }
        let misuse = |error| Misuse(format!("{}: {error}", path.display())).into();
        Format::for_path(path, self.text_format).map_err(misuse)
    }
}
