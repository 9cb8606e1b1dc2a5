//! The `.vblp` file.

use std::io::{self, Write};

use super::Recording;

/// Why some bytes are no recording.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It is a recording, and something in it is wrong.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

const SIGNATURE: &str = "vblprof recording ";

impl Recording {
    /// Whether a file that starts with these bytes is meant to be a recording.
    pub fn is_recording(bytes: &[u8]) -> bool {
        bytes.starts_with(SIGNATURE.as_bytes())
    }

    /// Writes it as a `.vblp` file.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{SIGNATURE}1\n{}", serde_json::to_string(self)?)
    }

    /// Reads a `.vblp` file.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let body = bytes.get(SIGNATURE.len() + 1..).unwrap_or_default();
        serde_json::from_slice(body).map_err(|error| ReadError::Damaged(error.to_string()))
    }
}
