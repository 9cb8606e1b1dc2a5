//! Text files that people write, from any editor on any system.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use profiler_plugin::Recording;

/// The size of the largest script, cost table, symbol file, recording or bare image.
const LARGEST_FILE: u64 = 256 << 20;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let (name, limit) = (path.display(), LARGEST_FILE >> 20);
    let check = |size: u64| {
        ensure!(size <= LARGEST_FILE, "{name} is larger than the limit of {limit} MiB");
        Ok(())
    };
    check(path.metadata().map_or(0, |file| file.len()))?;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    // A pipe shows its size only as it is read.
    check(bytes.len() as u64)?;
    Ok(bytes)
}

pub fn read_recording(path: &Path) -> Result<Recording> {
    Recording::read(&read_bytes(path)?).with_context(|| format!("cannot read {}", path.display()))
}

/// The file's text, with no byte-order mark and with `\n` for every line end.
pub fn read(path: &Path) -> Result<String> {
    decode(path, &read_bytes(path)?)
}

/// The same, from bytes already read.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_malformed {
        let sound = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
        bail!(
            "{}:{}: this line is not UTF-8\n  Save the file as UTF-8.",
            path.display(),
            sound.count() + 1
        );
    }
    Ok(text)
}
