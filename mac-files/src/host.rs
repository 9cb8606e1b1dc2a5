//! Reads a file from the host, where its resource fork may lie in a second file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::formats::apple_double::{self, MACOSX_FOLDER, PREFIXES};
use crate::formats::{self, Budget};
use crate::limits::MAX_INPUT_BYTES;
use crate::{MacFile, OpenError, ResType, Volume, unpack};

impl Volume {
    /// Reads a file and unpacks it as [`from_bytes`](Self::from_bytes) does.
    ///
    /// A file with an AppleDouble companion is joined with it, whichever of the two is named. Its
    /// neighbours that have companions come along, since an application looks for its files there.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let (path, file) = read_either_half(path.as_ref())?;
        let is_container =
            formats::recognise(&file.data).is_some() || formats::lacking(&file).is_some();
        let is_application =
            file.info.file_type == ResType::APPL && !formats::is_self_extracting(&file);
        if file.resources.is_empty() || (is_container && !is_application) {
            return unpack::unpack(file);
        }
        let mut volume = Self::new(&file.name);
        volume.containers.push(apple_double::NAME);
        volume.named_file = Some(volume.add_file("", file));
        let mut budget = Budget::default();
        for neighbour in neighbours(&path) {
            match read_with_companion(&neighbour) {
                Ok(file) => {
                    budget.spend_on(&file).map_err(|problem| {
                        problem
                            .explain(&format!("the folder of {}", volume.name), apple_double::NAME)
                    })?;
                    volume.add_file("", file);
                }
                Err(error) => volume.unopened.push(error.to_string()),
            }
        }
        Ok(volume)
    }
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn read(path: &Path) -> Result<Vec<u8>, OpenError> {
    let mut bytes = Vec::new();
    // A pipe shows its size only as it is read.
    let is_too_large = path.metadata().is_ok_and(|file| file.len() > MAX_INPUT_BYTES as u64)
        || File::open(path)
            .and_then(|file| file.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| OpenError::Io { path: path.to_owned(), cause })?
            > MAX_INPUT_BYTES;
    if is_too_large {
        let excess = format!("is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20);
        return Err(OpenError::OverLimit { name: name_of(path), excess });
    }
    Ok(bytes)
}

/// The file that `path` is, or is the companion of, and the path of its data fork.
pub(crate) fn read_either_half(path: &Path) -> Result<(PathBuf, MacFile), OpenError> {
    let owner = apple_double::owner_name(&name_of(path)).map(|name| path.with_file_name(name));
    let path = match owner {
        Some(owner) if owner.is_file() && apple_double::is_double(&read(path)?) => owner,
        _ => path.to_owned(),
    };
    let file = read_with_companion(&path)?;
    Ok((path, file))
}

fn read_with_companion(path: &Path) -> Result<MacFile, OpenError> {
    let mut file = MacFile::plain(name_of(path), read(path)?);
    for companion in companions(path) {
        let bytes = read(&companion)?;
        if apple_double::is_double(&bytes) {
            file.merge_apple_double(&bytes)?;
            return Ok(file);
        }
    }
    // macOS keeps real forks.
    if cfg!(target_os = "macos") {
        file.resources = read(&path.join("..namedfork/rsrc")).unwrap_or_default();
    }
    Ok(file)
}

/// The files that may hold the rest of `path`: beside it, or where unzipping leaves them.
fn companions(path: &Path) -> Vec<PathBuf> {
    let name = name_of(path);
    let mut places = PREFIXES.map(|prefix| path.with_file_name(format!("{prefix}{name}"))).to_vec();
    if let Ok(path) = fs::canonicalize(path) {
        places.extend(path.ancestors().skip(1).filter_map(|top| {
            let twin = top.join(MACOSX_FOLDER).join(path.strip_prefix(top).ok()?);
            Some(twin.with_file_name(format!("._{name}")))
        }));
    }
    places.retain(|place| place.is_file() && !place.is_symlink());
    places
}

/// The other files of `path`'s folder that have companions, in order of name. Links are left out.
fn neighbours(path: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|other| {
            other.file_name() != path.file_name()
                && other.is_file()
                && !other.is_symlink()
                && !companions(other).is_empty()
        })
        .collect();
    paths.sort();
    paths
}
