//! The guest's date, as people write it.

use jiff::civil::{DateTime, date};

const EPOCH: DateTime = date(1904, 1, 1).at(0, 0, 0, 0);

/// Seconds since 1904 began.
pub fn parse(text: &str) -> Result<u32, String> {
    let moment: DateTime = (text.trim().parse())
        .map_err(|_| "write a date as 1992-06-01, or with a time as 1992-06-01T12:00:00")?;
    u32::try_from(moment.duration_since(EPOCH).as_secs())
        .map_err(|_| "a Mac's clock runs from 1904-01-01 to 2040-02-06".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_count_from_1904() {
        assert_eq!(parse("1970-01-01"), Ok(2_082_844_800));
        assert_eq!(parse("1904-01-02 00:01"), Ok(86_460));
        assert_eq!(parse("2040-02-06T06:28:15"), Ok(u32::MAX));
    }

    #[test]
    fn ambiguous_and_unreachable_dates_are_refused() {
        for text in ["01/02/1992", "1903-12-31", "2040-02-07", "1992-02-30"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
