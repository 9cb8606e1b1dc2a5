//! The program that the user has named.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use mac_files::{Application, Volume};
use profiler_plugin::Program;
use profiler_plugin::symbols::{self, Symbols};

use crate::samples::{self, Sample};
use crate::sources::Sources;
use crate::{input_file, terminal, text_file};

/// What Retro68 puts after an application's name for its ELF file.
const ELF_SUFFIX: &str = ".code.bin.gdb";

pub struct Subject {
    pub name: String,
    pub code: Code,
    /// The files that it was read from.
    pub inputs: Vec<PathBuf>,
    origin: Origin,
}

pub enum Code {
    Application { volume: Volume, path: String },
    Bare(Vec<u8>),
}

enum Origin {
    File(PathBuf),
    Sample(&'static Sample),
}

impl Origin {
    fn of(file: &Path) -> Result<Self> {
        match file.to_str().and_then(|text| text.strip_prefix(samples::PREFIX)) {
            Some(name) => samples::named(name).map(Self::Sample),
            None => Ok(Self::File(file.to_owned())),
        }
    }

    fn volume(&self) -> Result<Volume> {
        Ok(match self {
            Self::File(path) if path.is_dir() => Volume::open_folder(path)?,
            Self::File(path) if input_file::is_recording(path) => bail!(
                "{0} is a recording, and holds no application\n  `vblprof report {0}` reads it.",
                path.display()
            ),
            Self::File(path) => Volume::open(path)?,
            Self::Sample(sample) => Volume::from_bytes(sample.name, sample.application)?,
        })
    }
}

/// Reads a folder, or unpacks a file or a `sample:NAME`.
pub fn volume(file: &Path) -> Result<Volume> {
    Origin::of(file)?.volume()
}

/// What the profiler needs to know of an application.
pub fn program_of(application: &Application) -> Program {
    let resources = toolbox::expanded_resources(&application.resources);
    let resources = resources.iter().map(|one| (one.kind.0, one.id, &one.data[..]));
    Program::application(&application.file.name, resources)
}

impl Subject {
    pub fn application(file: &Path, wanted: Option<&str>) -> Result<Self> {
        let origin = Origin::of(file)?;
        let volume = origin.volume()?;
        let application = volume.application(wanted)?;
        let (name, path) = (application.file.name.clone(), application.path.to_owned());
        Ok(Self {
            name,
            code: Code::Application { volume, path },
            inputs: vec![file.to_owned()],
            origin,
        })
    }

    pub fn bare(file: &Path) -> Result<Self> {
        Ok(Self {
            name: name_of(file),
            code: Code::Bare(input_file::read(file)?),
            inputs: vec![file.to_owned()],
            origin: Origin::File(file.to_owned()),
        })
    }

    pub fn sources(&self) -> Sources {
        match self.origin {
            Origin::Sample(_) => Sources::Samples,
            Origin::File(_) => Sources::Near(self.inputs.clone()),
        }
    }

    /// The program, with names from `symbols` or else from an ELF file that came with it.
    pub fn program(&mut self, symbols: Option<&Path>) -> Result<Program> {
        let mut program = match &self.code {
            Code::Application { volume, path } => program_of(&volume.application(Some(path))?),
            Code::Bare(file) => Program::bare(&self.name, file),
        };
        if let Some(path) = symbols {
            self.inputs.push(path.to_owned());
            load_symbols(&mut program.symbols, path)?;
            return Ok(program);
        }
        match (&self.code, &self.origin) {
            // A stripped program runs as well without names.
            (Code::Bare(file), _) => _ = program.symbols.load_elf(&self.name, file),
            (_, Origin::Sample(Sample { name, elf: Some(elf), .. })) => {
                program.symbols.load_elf(&format!("{name}{ELF_SUFFIX}"), elf)?;
            }
            (_, Origin::Sample(_)) => {}
            (_, Origin::File(file)) => {
                if let Some(path) = elf_beside(file, &self.name) {
                    if let Err(error) = load_symbols(&mut program.symbols, &path) {
                        terminal::warning(format_args!("{error:#}"));
                    }
                    self.inputs.push(path);
                }
            }
        }
        Ok(program)
    }
}

/// Retro68 gives the ELF file the application's name, which the disk image or archive usually has
/// too.
pub fn elf_beside(file: &Path, application: &str) -> Option<PathBuf> {
    let stems = [Path::new(application).file_name()?, file.file_stem()?];
    let paths =
        stems.map(|stem| file.with_file_name(format!("{}{ELF_SUFFIX}", stem.to_string_lossy())));
    paths.into_iter().find(|path| path.is_file())
}

pub fn load_symbols(symbols: &mut Symbols, path: &Path) -> Result<()> {
    let (name, bytes) = (name_of(path), input_file::read(path)?);
    let outcome = if symbols::is_elf(&bytes) {
        symbols.load_elf(&name, &bytes)
    } else {
        symbols.load_text(&name, &text_file::decode(path, &bytes)?)
    };
    outcome.with_context(|| format!("cannot take names from {}", path.display()))
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
