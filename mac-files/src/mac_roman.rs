//! The Mac Roman character set.

use encoding_rs::MACINTOSH;
use unicode_normalization::UnicodeNormalization;

/// Turns Mac Roman into text. Every byte has a character, so [`encode`] undoes it.
pub fn decode(bytes: &[u8]) -> String {
    MACINTOSH.decode_without_bom_handling(bytes).0.into_owned()
}

/// Turns text into Mac Roman, with `?` for each character that it lacks.
pub fn encode(text: &str) -> Vec<u8> {
    // macOS spells "é" in file names as a letter and a combining accent.
    let encode_char = |c: char| match MACINTOSH.encode(c.encode_utf8(&mut [0; 4])) {
        (bytes, _, false) => bytes[0],
        _ => b'?',
    };
    text.nfc().map(encode_char).collect()
}

/// The form in which a Mac compares names: case is ignored, and accents are not.
pub fn fold_case(name: &str) -> String {
    let upper = |c: char| {
        let mut upper = c.to_uppercase();
        // "ß" and the ligatures would become two letters, and so equal to another name.
        upper.next().filter(|_| upper.len() == 0).unwrap_or(c)
    };
    name.nfc().map(upper).collect()
}
