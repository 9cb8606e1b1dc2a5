//! Formats that we know by their signatures but do not read.

use crate::bytes::BigEndian;
use crate::{FinderInfo, MacFile, OpenError};

pub(super) const UNAR: &str =
    "Unpack it with `unar -k hidden`, which keeps resource forks, and name the application.";
const DECOMPRESS: &str = "Decompress it first, and name the result.";
const COPY: &str =
    "Copy the application to an HFS image or a MacBinary file, in an emulator or on a Mac.";

/// The error for a file in such a format.
pub(crate) fn lacking(file: &MacFile) -> Option<OpenError> {
    let (format, advice) = identify(&file.data, &file.info)?;
    Some(OpenError::Unsupported { name: file.name.clone(), format: format.to_owned(), advice })
}

fn identify(bytes: &[u8], info: &FinderInfo) -> Option<(&'static str, &'static str)> {
    let file_type = &info.file_type.0;
    let at = |offset, signature: &[u8]| bytes.holds_at(offset, signature);
    Some(match () {
        () if at(0, b"StuffIt!") || at(0, b"StuffIt?") => ("a StuffIt X archive", UNAR),
        () if at(0, b"\xAB\xCD\x00\x54") || at(0, b"DDAR") || at(0, b"DDA2") => {
            ("a DiskDoubler file", UNAR)
        }
        () if file_type == b"PACT" || is_compact_pro(bytes) => ("a Compact Pro archive", UNAR),
        () if at(0, b"PMag") || at(0, b"PMa4") => ("a PackIt archive", UNAR),
        () if at(2, b"-lh") && at(6, b"-") => ("an LHA archive", UNAR),
        () if at(0, b"7z\xBC\xAF\x27\x1C") => ("a 7-Zip archive", UNAR),
        () if at(0, b"Rar!\x1A\x07") => ("a RAR archive", UNAR),
        () if at(257, b"ustar") => ("a tar archive", UNAR),
        () if at(0, b"\xB0\x56\0") => (
            "one segment of a StuffIt archive",
            "Join the segments with StuffIt, in an emulator or on a Mac.",
        ),
        () if at(0, b"begin 6") && at(9, b" ") => {
            ("a uuencoded file", "Decode it with `uudecode`, and name the result.")
        }
        () if at(0, b"\x1F\x9D") => ("a Unix compress file", DECOMPRESS),
        () if at(0, b"BZh") && at(4, b"1AY&SY") => ("a bzip2 file", DECOMPRESS),
        () if at(0, b"\xFD7zXZ\0") => ("an xz file", DECOMPRESS),
        () if at(0, b"version https://git-lfs") => {
            ("a Git LFS pointer", "Run `git lfs pull` to fetch the file itself.")
        }
        () if at(1024, b"H+\0\x04") || at(1024, b"HX\0\x05") => ("an HFS Plus disk image", COPY),
        () if bytes.len().checked_sub(512).is_some_and(|end| at(end, b"koly")) => {
            ("a macOS disk image", COPY)
        }
        () if matches!(file_type, b"rohd" | b"dimg") => ("a Disk Copy 6 image", COPY),
        () if info.creator.0 == *b"oneb" => ("a self-mounting Disk Copy 6 image", COPY),
        () if info.creator.0 == *b"DART" && file_type.starts_with(b"DMd") => {
            ("a DART disk image", COPY)
        }
        () if at(0, b"MOOF\xFF") => ("a MOOF disk image", COPY),
        () if at(0x8001, b"CD001") => ("an ISO 9660 CD image with no HFS volume", UNAR),
        () => return None,
    })
}

/// Two bytes of 1, then the offset of a directory that lies at the end.
fn is_compact_pro(bytes: &[u8]) -> bool {
    bytes.starts_with(&[1, 1])
        && bytes.size32_at(4).is_some_and(|directory| (8..bytes.len()).contains(&directory))
}
