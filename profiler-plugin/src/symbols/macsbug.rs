//! The names that compilers leave after each routine, for the MacsBug debugger.

use std::ops::Range;

const RTS: [u8; 2] = [0x4E, 0x75];
const JMP_A0: [u8; 2] = [0x4E, 0xD0];
const RTD: [u8; 2] = [0x4E, 0x74];
const FLAG: u8 = 0x80;

/// A name, which marks the end of its routine.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Name {
    pub text: String,
    /// The name itself and the constants after it, none of which is code.
    pub bytes: Range<u32>,
}

/// Every name in `code`, in order.
pub(super) fn find(code: &[u8]) -> Vec<Name> {
    let mut names = Vec::new();
    let mut at = 0;
    while let Some(&word) = code.get(at..).and_then(<[u8]>::first_chunk) {
        at += 2;
        let start = match word {
            RTS | JMP_A0 => at,
            RTD => at + 2,
            _ => continue,
        };
        let rest = code.get(start..).unwrap_or_default();
        if let Some((text, length)) = variable(rest).or_else(|| fixed(rest)) {
            // Padding to a whole word may reach past the end.
            at = (start + length).min(code.len());
            names.push(Name { text, bytes: start as u32..at as u32 });
        }
    }
    names
}

/// A length, the characters, padding, and a counted pool of constants.
fn variable(bytes: &[u8]) -> Option<(String, usize)> {
    let (header, length) = match *bytes {
        [FLAG, length, ..] => (2, length),
        [first @ 0x81..=0x9F, ..] => (1, first - FLAG),
        _ => return None,
    };
    let end = header + usize::from(length);
    let text = text(bytes.get(header..end)?)?;
    let end = end.next_multiple_of(2).min(bytes.len());
    // Some assemblers leave the pool's length out, and then this word is the next routine's first.
    let pool = bytes[end..].first_chunk().map(|&word| 2 + usize::from(u16::from_be_bytes(word)));
    let is_plausible = |&pool: &usize| pool < 0x2000 && end + pool <= bytes.len();
    Some((text, end + pool.filter(is_plausible).unwrap_or(0).next_multiple_of(2)))
}

/// Eight characters, or a method's eight and its class's.
fn fixed(bytes: &[u8]) -> Option<(String, usize)> {
    let mut first: [u8; 8] = *bytes.first_chunk()?;
    let (is_flagged, has_class) = (first[0] & FLAG != 0, first[1] & FLAG != 0);
    first[0] &= !FLAG;
    first[1] &= !FLAG;
    let name = text(&first)?;
    if has_class {
        return Some((format!("{}.{name}", text(bytes.get(8..16)?)?), 16));
    }
    // With no flag, only its looks tell a name from code: " _ _ _Nu" pops three registers.
    let looks_like_code = || first.as_chunks().0.iter().any(|word| [RTS, *b"NV"].contains(word));
    let is_one_word = !name.contains(' ') && !name.starts_with(|c: char| c.is_ascii_digit());
    (is_flagged || is_one_word && !looks_like_code()).then_some((name, 8))
}

fn text(bytes: &[u8]) -> Option<String> {
    // THINK C++ and CodeWarrior go beyond the characters that MacsBug documents.
    let is_allowed = |&byte: &u8| byte.is_ascii_alphanumeric() || b" _%.$:~<>,".contains(&byte);
    let name = str::from_utf8(bytes).ok()?.trim_end_matches(' ');
    (bytes.iter().all(is_allowed) && !name.is_empty() && !name.starts_with(' '))
        .then(|| name.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(code: &[u8]) -> Vec<(String, u32)> {
        find(code).into_iter().map(|name| (name.text, name.bytes.end)).collect()
    }

    #[test]
    fn every_format_is_read_after_every_return() {
        let cases: [(&[u8], &str); 6] = [
            (b"Nu\x84Draw\0\0\0", "Draw"),
            (b"N\xD0\x83Pop\0\x04data", "Pop"),
            (b"Nt\0\x08\x80\x05Large\0\0\0", "Large"),
            (b"NuMAIN    ", "MAIN"),
            (b"Nu\xC4OEVENT ", "DOEVENT"),
            (b"Nu\xC4\xD2AW    TWINDOW ", "TWINDOW.DRAW"),
        ];
        for (code, name) in cases {
            assert_eq!(names(code), [(name.into(), code.len() as u32)]);
        }
    }

    #[test]
    fn code_that_happens_to_be_letters_is_no_name() {
        assert_eq!(names(b"Nu _0_0_Nu"), []);
        assert_eq!(names(b"NuBaBbBcNu"), []);
    }

    #[test]
    fn a_name_with_no_pool_length_leaves_the_next_routine_whole() {
        assert_eq!(names(b"Nu\x83OneNV\0\0Nu\x83Two"), [("One".into(), 6), ("Two".into(), 16)]);
    }

    #[test]
    fn an_odd_pool_at_the_very_end_stays_within_the_code() {
        assert_eq!(names(b"Nu\x83End\0\x01x"), [("End".into(), 9)]);
    }

    #[test]
    fn a_name_cut_short_is_ignored() {
        assert_eq!(names(b"Nu\x88Dra"), []);
        assert_eq!(names(b"Nt"), []);
    }
}
