use std::io;
use std::path::PathBuf;

/// Why an input could not be opened. A message's second line says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum OpenError {
    /// The host would not give us the file.
    #[error("cannot read {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A container whose structure is broken.
    #[error(
        "{name} is a damaged {format} file: {problem}\n  Fetch it again, as binary and not as text."
    )]
    Damaged { name: String, format: &'static str, problem: String },
    /// A format, or a feature of one, that we recognise but do not read.
    #[error("{name} is {format}, which vblprof cannot read\n  {advice}")]
    Unsupported { name: String, format: String, advice: &'static str },
    /// One of the [`limits`](crate::limits) was passed.
    #[error(
        "{name} {excess}\n  Copy the application and its files to a smaller archive or disk image."
    )]
    OverLimit { name: String, excess: String },
}
