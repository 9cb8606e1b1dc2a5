//! Copies the guest's changes to the save folder.
//!
//! A failure is reported to the user and not to the guest, so that no profile depends on the host's
//! disk.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::catalog::Catalog;
use super::host_names::DELETED_LIST;
use super::{Item, Node, node};
use crate::Mac;

/// What a run did with its save folder. Paths start at that folder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SaveReport {
    /// The files that were there before the run, and that the guest opened.
    pub read: BTreeSet<PathBuf>,
    /// The files that the guest made or changed, and that are there now.
    pub written: BTreeSet<PathBuf>,
    /// A message for each file that the host could not read or write.
    pub errors: BTreeSet<String>,
    /// A message for each file that was set aside.
    pub warnings: Vec<String>,
}

type Failure = (PathBuf, io::Error);

#[derive(Default)]
pub(super) struct SaveFolder {
    top: Option<PathBuf>,
    /// The run's inputs and what could not be read, which are never replaced or removed.
    protected: BTreeSet<PathBuf>,
    /// How many paths the list of deletions has on the host.
    pub listed_deletions: usize,
    pub report: SaveReport,
}

pub(super) fn note_opened(mac: &mut Mac, file: Item) {
    if let Some(path) = node(mac, file).ok().and_then(|node| node.found_at.clone()) {
        mac.state.files.save_folder.report.read.insert(path);
    }
}

/// Saves what has changed. What fails is reported only if it still fails at the end.
pub(crate) fn save(mac: &mut Mac) {
    let state = &mut mac.state.files;
    state.save_folder.save(&mut state.catalog);
}

/// Saves what is left, files that are still open included.
pub(crate) fn finish(mac: &mut Mac) -> SaveReport {
    let super::State { catalog, save_folder, .. } = &mut mac.state.files;
    for (path, error) in save_folder.save(catalog) {
        save_folder.complain("save", &path, &error);
    }
    std::mem::take(&mut save_folder.report)
}

/// The AppleDouble file of a path, in one of the conventions.
pub(super) fn companion_of(path: &Path, prefix: &str) -> PathBuf {
    let mut name = OsString::from(prefix);
    name.push(path.file_name().unwrap_or_default());
    path.with_file_name(name)
}

impl SaveFolder {
    pub(super) fn new(top: &Path, inputs: &[PathBuf]) -> Self {
        let real_top = fs::canonicalize(top).unwrap_or_else(|_| top.to_owned());
        let inside =
            |input| Some(fs::canonicalize(input).ok()?.strip_prefix(&real_top).ok()?.to_owned());
        let mut protected: BTreeSet<PathBuf> = inputs.iter().filter_map(inside).collect();
        // An input may have been named by its AppleDouble half.
        for input in protected.clone() {
            let name = input.file_name().unwrap_or_default().to_string_lossy();
            let owner = name.strip_prefix("._").or(name.strip_prefix('%'));
            protected.extend(owner.map(|owner| input.with_file_name(owner)));
        }
        Self { top: Some(top.to_owned()), protected, ..Self::default() }
    }

    /// From now on nothing is saved.
    pub(super) fn detach(&mut self) {
        self.top = None;
    }

    pub(super) fn protect(&mut self, path: &Path) {
        self.protected.insert(path.to_owned());
    }

    pub(super) fn is_protected(&self, path: &Path) -> bool {
        path.ancestors().any(|around| self.protected.contains(around))
    }

    pub(super) fn complain(&mut self, verb: &str, path: &Path, error: &io::Error) {
        let path = self.top.clone().unwrap_or_default().join(path);
        self.report.errors.insert(format!("cannot {verb} {}: {error}", path.display()));
    }

    /// Where a path is on the host, provided that no link leads there.
    pub(super) fn reach(&self, path: &Path) -> io::Result<PathBuf> {
        let mut host_path = self.top.clone().unwrap_or_default();
        for component in path {
            host_path.push(component);
            if host_path.is_symlink() {
                return Err(io::Error::other("links in the save folder are not followed"));
            }
        }
        Ok(host_path)
    }

    /// Gives what could not be done, which is tried again the next time.
    fn save(&mut self, catalog: &mut Catalog) -> Vec<Failure> {
        if self.top.is_none() {
            return Vec::new();
        }
        catalog.changes.arrived.clear();
        let written = std::mem::take(&mut catalog.changes.written);
        let written: BTreeMap<_, _> =
            written.into_iter().map(|item| (catalog.saved_path(item), item)).collect();
        let mut failures = self.match_cases(written.keys(), &mut catalog.changes.stale);
        let (blocked, free) = written.into_iter().partition(|(path, item)| {
            self.is_blocked(path, catalog.is_folder(*item), &catalog.changes.stale)
        });
        failures.extend(self.write_all(free, catalog));
        // Until a moved file is safe under its new name, the old one is all there is.
        if failures.is_empty() {
            if let Err(error) = self.list_deletions(&catalog.changes.deleted) {
                failures.push((DELETED_LIST.into(), error));
            }
            for path in std::mem::take(&mut catalog.changes.stale).into_iter().rev() {
                failures.extend(self.remove(&path).err().map(|error| (path, error)));
            }
        }
        failures.extend(self.write_all(blocked, catalog));
        failures
    }

    /// Renames each old copy whose path differs from a new one only in case. To some hosts the two
    /// are one file, which removing the old copy would lose. Folders must come before their contents.
    fn match_cases<'a>(
        &mut self,
        paths: impl Iterator<Item = &'a PathBuf>,
        stale: &mut BTreeSet<PathBuf>,
    ) -> Vec<Failure> {
        let mut names = BTreeMap::<String, Vec<OsString>>::new();
        for path in stale.iter() {
            names.entry(fold_case(path)).or_default().extend(path.file_name().map(Into::into));
        }
        let mut failures = Vec::new();
        for path in paths {
            for name in names.remove(&fold_case(path)).unwrap_or_default() {
                let twin = path.with_file_name(name);
                if twin != *path && stale.contains(&twin) {
                    let outcome = self.rename(&twin, path, stale);
                    failures.extend(outcome.err().map(|error| (path.clone(), error)));
                }
            }
        }
        failures
    }

    /// Moves an old copy, which stays on the stale list with all that is in it.
    fn rename(&mut self, from: &Path, to: &Path, stale: &mut BTreeSet<PathBuf>) -> io::Result<()> {
        let Ok(source) = self.writable(from) else { return Ok(()) };
        let target = self.writable(to)?;
        unless_absent(fs::rename(&source, &target))?;
        unless_absent(fs::rename(companion_of(&source, "._"), companion_of(&target, "._")))?;
        let moved = stale.range(from.to_owned()..).take_while(|old| old.starts_with(from));
        for old in moved.cloned().collect::<Vec<_>>() {
            stale.remove(&old);
            stale.insert(to.iter().chain(old.iter().skip(from.iter().count())).collect());
            self.report.written.remove(&old);
        }
        Ok(())
    }

    /// Whether an old file stands where a folder must go, or an old folder where a file must.
    fn is_blocked(&self, path: &Path, is_folder: bool, stale: &BTreeSet<PathBuf>) -> bool {
        path.ancestors().filter(|&around| stale.contains(around)).any(|around| {
            let needs_folder = is_folder || around != path;
            self.reach(around).is_ok_and(|old| old.exists() && old.is_dir() != needs_folder)
        })
    }

    fn write_all(&mut self, items: BTreeMap<PathBuf, Item>, catalog: &mut Catalog) -> Vec<Failure> {
        let mut failures = Vec::new();
        for (path, item) in items {
            let Ok(node) = catalog.node(item) else { continue };
            if let Err(error) = self.write(&path, node) {
                catalog.changes.written.insert(item);
                failures.push((path, error));
            } else {
                catalog.changes.stale.remove(&path);
            }
        }
        failures
    }

    fn writable(&self, path: &Path) -> io::Result<PathBuf> {
        if self.is_protected(path) {
            return Err(io::Error::other(
                "an input, or something that was not read, is in its place",
            ));
        }
        self.reach(path)
    }

    fn write(&mut self, path: &Path, node: &Node) -> io::Result<()> {
        let target = self.writable(path)?;
        if node.is_folder() {
            return fs::create_dir_all(target);
        }
        if target.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // Both halves are whole before either replaces the old one.
        let (data, rest) =
            (staged(&target, &node.file.data)?, staged(&target, &node.file.to_apple_double())?);
        rest.persist(companion_of(&target, "._"))?;
        data.persist(&target)?;
        self.report.written.insert(path.to_owned());
        Ok(())
    }

    fn list_deletions(&mut self, deleted: &BTreeSet<PathBuf>) -> io::Result<()> {
        if deleted.len() != self.listed_deletions {
            let target = self.writable(DELETED_LIST.as_ref())?;
            let lines: String =
                deleted.iter().map(|path| format!("{}\n", path.display())).collect();
            staged(&target, lines.as_bytes())?.persist(&target)?;
            self.listed_deletions = deleted.len();
        }
        Ok(())
    }

    fn remove(&mut self, path: &Path) -> io::Result<()> {
        let Ok(target) = self.writable(path) else { return Ok(()) };
        self.report.written.remove(path);
        let outcome = if target.is_dir() {
            fs::remove_dir(&target)
        } else {
            fs::remove_file(&target).and_then(|()| fs::remove_file(companion_of(&target, "._")))
        };
        match outcome {
            // A folder stays if the user has hidden files in it.
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => Ok(()),
            outcome => unless_absent(outcome),
        }
    }
}

/// What the guest moves or deletes may never have had a copy on the host.
fn unless_absent(outcome: io::Result<()>) -> io::Result<()> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match outcome {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(()),
        outcome => outcome,
    }
}

fn fold_case(path: &Path) -> String {
    path.to_string_lossy().to_uppercase()
}

/// A hidden file beside `target` that holds `bytes`.
fn staged(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    // Made like any file, since a temporary one would be for its owner alone.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file)
}
