//! Small damage to sound input.

use crate::{Rng, pick};

/// `intact`, damaged in a few places.
pub fn mutate(random: &mut Rng, intact: &[u8]) -> Vec<u8> {
    let mut bytes = intact.to_vec();
    for _ in 0..random.u8(1..4) {
        // Headers and catalogs mostly come first, and tables of sections last.
        let span = bytes.len().min(1 << random.usize(6..18));
        let depth = random.usize(..span);
        let at = if random.u8(..4) == 0 { bytes.len() - 1 - depth } else { depth };
        match random.u8(..10) {
            0 => bytes.truncate(at + 1),
            1 => bytes.insert(at, random.u8(..)),
            2 | 3 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xFF),
            4 => bytes[at..].iter_mut().take(random.usize(..64)).for_each(|byte| *byte = 0),
            5 => bytes[at] = pick(random, &[0, 1, 0x7F, 0x80]),
            6 => {
                let length = random.usize(..32).min(bytes.len() - at);
                let to = random.usize(..=bytes.len() - length);
                bytes.copy_within(at..at + length, to);
            }
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
    }
    bytes
}

/// `intact`, with a few of its words or signs dropped, repeated, or replaced by awkward ones.
pub fn mutate_text(random: &mut Rng, intact: &str) -> String {
    const AWKWARD: &str = "0|1|-1|32768|4294967295|FFFFFFFF|0xFFFFFFFE|18446744073709551615|\
                           \"|“|'|\\|#|+|-|,|$|(|)|é|İ|漢|\0|\t|\n| ";
    let awkward: Vec<_> = AWKWARD.split('|').collect();
    let is_sign = |character: char| !character.is_alphanumeric();
    let mut pieces: Vec<_> = intact
        .split_inclusive(is_sign)
        .flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.trim_end_matches(is_sign).len())))
        .collect();
    for _ in 0..random.u8(1..5) {
        let (at, other) = (random.usize(..pieces.len()), pick(random, &pieces));
        match random.u8(..6) {
            0 => pieces[at] = "",
            1 => pieces[at] = other,
            2 => pieces.insert(at, other),
            3 => pieces.insert(at, pick(random, &awkward)),
            _ => pieces[at] = pick(random, &awkward),
        }
    }
    pieces.concat()
}
