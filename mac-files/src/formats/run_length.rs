//! The run-length code that BinHex and StuffIt share.

/// Followed by a count: of none for this byte itself, or else of the byte before it.
const MARKER: u8 = 0x90;

/// The bytes that `packed` stands for.
pub(super) fn expand(mut packed: impl Iterator<Item = u8>) -> impl Iterator<Item = u8> {
    let mut last = 0;
    let runs = std::iter::from_fn(move || {
        let byte = packed.next()?;
        let count = if byte == MARKER { packed.next()? } else { 0 };
        if count == 0 {
            last = byte;
        }
        Some(std::iter::repeat_n(last, count.checked_sub(1).map_or(1, usize::from)))
    });
    runs.flatten()
}
