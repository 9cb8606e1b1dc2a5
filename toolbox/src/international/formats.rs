//! Dates and times as text, and the resources that say how they look.

use mac_files::Resource;

use super::numbers;
use crate::memory;
use crate::prelude::*;
use crate::resources::get_resource;
use crate::utilities::dates::DateTime;

traps! {
    0xA9ED/0x00 IUDateString(seconds: u32, form: u8, result: Ptr<Str255>)
        => |mac, seconds: u32, form, result| date_string(mac, seconds.into(), form, result, Handle::NIL);
    0xA9ED/0x0E IUDatePString(seconds: u32, form: u8, result: Ptr<Str255>, format: Handle)
        => |mac, seconds: u32, form, result, format| date_string(mac, seconds.into(), form, result, format);
    0xA9ED/0x14 IULDateString(seconds: i64, form: u8, result: Ptr<Str255>, format: Handle) => date_string;
    0xA9ED/0x02 IUTimeString(seconds: u32, with_seconds: bool, result: Ptr<Str255>)
        => |mac, time: u32, with_seconds, result| time_string(mac, time.into(), with_seconds, result, Handle::NIL);
    0xA9ED/0x10 IUTimePString(seconds: u32, with_seconds: bool, result: Ptr<Str255>, format: Handle)
        => |mac, time: u32, with_seconds, result, format| time_string(mac, time.into(), with_seconds, result, format);
    0xA9ED/0x16 IULTimeString(seconds: i64, with_seconds: bool, result: Ptr<Str255>, format: Handle) => time_string;
    0xA9ED/0x04 IUMetric() -> bool => |mac| format::<Numeric>(mac, Handle::NIL, 0).map(|format| format.is_metric);
    0xA9ED/0x06 IUGetIntl(id: i16) -> Handle => get_intl;
    0xA9ED/0x08 IUSetIntl(file: i16, id: i16, format: Handle) => set_intl;
    0xA9ED/0x24 IUGetItlTable(script: i16, table: i16, resource: Ptr<Handle>, offset: Ptr<u32>, length: Ptr<u32>)
        => |mac, _, table, resource, offset, length| get_table(mac, table, resource, offset, length);
    0xA9ED/0x18 IUClearCache() => |_| ();

    0xA8B5/0x8008FFF0 LongSecs2Date(seconds: i64, date: Ptr<LongDate>) => long_secs_to_date;
    0xA8B5/0x8008FFF2 LongDate2Secs(date: LongDate, seconds: Ptr<i64>) => long_date_to_secs;
}

/// Up to four characters, padded with zeros.
type Affix = [u8; 4];

record! {
    /// `itl0`.
    struct Numeric: 32 {
        numbers_and_currency: [u8; 7],
        date_order: u8,
        /// From the top bit: the century, a zero before the month, and one before the day.
        date_flags: u8,
        date_separator: u8,
        /// 0 counts to 23, 1 to 11 and 255 to 12.
        time_cycle: u8,
        /// From the top bit: a zero before the hour, the minute and the second.
        time_flags: u8,
        halves_of_day: [Affix; 2],
        time_separator: u8,
        suffixes_of_24_hours: [Affix; 2],
        is_metric: bool,
        version: u16,
    }

    /// `itl1`.
    struct Names: 332 {
        days: [PString<15>; 7],
        months: [PString<15>; 12],
        /// All ones drops the day's name. Otherwise a bit each drops the day, its name, the month
        /// and the year.
        suppressed: u8,
        /// 0 has the day before the month, and 255 after. Otherwise it is four fields of two bits.
        order: u8,
        pads_day: bool,
        abbreviation_length: u8,
        separators: [Affix; 5],
        version: u16,
        sorting_hook: u16,
    }

    struct LongDate: 28 {
        /// 0, or -1 before Christ.
        era: i16,
        date: DateTime,
        day_of_year: i16,
        week_of_year: i16,
        is_afternoon: i16,
        reserved: [i16; 3],
    }
}

const SHORT_DATE: u8 = 0;
const ABBREVIATED_DATE: u8 = 2;

pub(crate) fn system_resources() -> Vec<Resource> {
    const NAMES: &str = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday January February \
        March April May June July August September October November December";
    const RTS: &[u8] = b"\x4E\x75";

    let numeric =
        [&b".,;$\0\0\xF0"[..], b"\0\0/", b"\xFF\x60 AM\0 PM\0:", &[0; 9], &[0, 1]].concat();
    let padded = |name| Str255::new(name).to_bytes().into_iter().chain([0; 16]).take(16);
    let mut names: Vec<u8> = NAMES.split(' ').flat_map(padded).collect();
    names.extend(
        [&[0, 255, 0, 3][..], b"\0\0\0\0, \0\0 \0\0\0, \0\0\0\0\0\0", &[0, 1], RTS].concat(),
    );
    let tokens = numbers::tokens_resource();
    [
        (b"itl0", 0, &numeric),
        (b"INTL", 0, &numeric),
        (b"itl1", 0, &names),
        (b"INTL", 1, &names),
        (b"itl4", 0, &tokens),
    ]
    .map(|(kind, id, data)| Resource::new(ResType(*kind), id, data.clone()))
    .into()
}

fn get_intl(mac: &mut Mac, id: i16) -> Trap<Handle> {
    let kind = ResType([b'i', b't', b'l', b'0'.wrapping_add(id as u8)]);
    Ok(get_resource(mac, kind, 0).catch()?.unwrap_or_default())
}

/// The number parts are the only table, and nil is the answer for one that is missing.
fn get_table(
    mac: &mut Mac,
    table: i16,
    resource: Ptr<Handle>,
    offset: Ptr<u32>,
    length: Ptr<u32>,
) -> Trap {
    const NUMBER_PARTS: i16 = 2;
    let found = match table {
        NUMBER_PARTS => (get_intl(mac, 4)?, numbers::PARTS_OFFSET, numbers::PARTS_BYTES),
        _ => (Handle::NIL, 0, 0),
    };
    mac.write(resource, found.0);
    mac.write(offset, found.1);
    mac.write(length, found.2);
    Ok(())
}

/// The change lasts for the run.
fn set_intl(mac: &mut Mac, _file: i16, id: i16, format: Handle) -> Trap {
    let current = get_intl(mac, id)?;
    memory::set_handle_bytes(mac, current, &memory::handle_bytes(mac, format)?)
}

pub(super) fn format<T: Stored>(mac: &mut Mac, given: Handle, id: i16) -> Trap<T> {
    let handle = if given.is_nil() { get_intl(mac, id)? } else { given };
    Ok(mac.read(mac.deref(handle).cast()))
}

fn number(value: i16, is_padded: bool) -> Vec<u8> {
    format!("{value:0width$}", width = if is_padded { 2 } else { 1 }).into()
}

fn affix(affix: &Affix) -> &[u8] {
    affix.split(|&character| character == 0).next().unwrap_or_default()
}

fn date_string(mac: &mut Mac, seconds: i64, form: u8, result: Ptr<Str255>, given: Handle) -> Trap {
    let date = DateTime::at(seconds);
    let text = match form {
        SHORT_DATE => short_date(date, &format(mac, given, 0)?),
        _ => long_date(date, &format(mac, given, 1)?, form == ABBREVIATED_DATE),
    };
    mac.write(result, Str255::new(text));
    Ok(())
}

fn short_date(date: DateTime, format: &Numeric) -> Vec<u8> {
    let flag = |bit: u8| format.date_flags >> bit & 1 != 0;
    let year = number(if flag(7) { date.year } else { date.year % 100 }, true);
    let (month, day) = (number(date.month, flag(6)), number(date.day, flag(5)));
    let fields = match format.date_order {
        1 => [day, month, year],
        2 => [year, month, day],
        3 => [month, year, day],
        4 => [day, year, month],
        5 => [year, day, month],
        _ => [month, day, year],
    };
    fields.join(&format.date_separator)
}

fn long_date(date: DateTime, format: &Names, is_abbreviated: bool) -> Vec<u8> {
    let longest = if is_abbreviated { format.abbreviation_length.into() } else { usize::MAX };
    let name = |names: &[PString<15>], index: i16| {
        names[index as usize - 1].iter().copied().take(longest).collect()
    };
    let fields: [Vec<u8>; 4] = [
        number(date.day, format.pads_day),
        name(&format.days, date.day_of_week),
        name(&format.months, date.month),
        number(date.year, false),
    ];
    let order = match format.order {
        0 => [1, 0, 2, 3],
        255 => [1, 2, 0, 3],
        packed => [0, 2, 4, 6].map(|shift| packed >> shift & 3),
    };
    let suppressed = if format.suppressed == u8::MAX { 0b10 } else { format.suppressed };
    let mut text = affix(&format.separators[0]).to_vec();
    for (field, separator) in order.into_iter().zip(&format.separators[1..]) {
        if suppressed >> field & 1 == 0 {
            text.extend([&fields[usize::from(field)], affix(separator)].concat());
        }
    }
    text
}

fn time_string(
    mac: &mut Mac,
    seconds: i64,
    with_seconds: bool,
    result: Ptr<Str255>,
    given: Handle,
) -> Trap {
    let (time, format) = (DateTime::at(seconds), format::<Numeric>(mac, given, 0)?);
    let (hour, suffixes) = match format.time_cycle {
        0 => (time.hour, format.suffixes_of_24_hours),
        1 => (time.hour % 12, format.halves_of_day),
        _ => ((time.hour + 11) % 12 + 1, format.halves_of_day),
    };
    let fields = [(hour, 7), (time.minute, 6), (time.second, 5)]
        .map(|(value, bit)| number(value, format.time_flags >> bit & 1 != 0));
    let clock = fields[..2 + usize::from(with_seconds)].join(&format.time_separator);
    mac.write(
        result,
        Str255::new([&clock, affix(&suffixes[usize::from(time.hour >= 12)])].concat()),
    );
    Ok(())
}

fn long_secs_to_date(mac: &mut Mac, seconds: i64, result: Ptr<LongDate>) {
    let date = DateTime::at(seconds);
    let new_year = DateTime { month: 1, day: 1, ..date };
    let day =
        ((date.seconds() - new_year.seconds()) / crate::utilities::dates::SECONDS_PER_DAY) as i16;
    let (era, year) =
        if date.year > 0 { (0, date.year) } else { (-1, 1_i16.wrapping_sub(date.year)) };
    let long_date = LongDate {
        era,
        date: DateTime { year, ..date },
        day_of_year: day + 1,
        week_of_year: (day + 7 - date.day_of_week) / 7 + 1,
        is_afternoon: (date.hour >= 12).into(),
        reserved: [0; 3],
    };
    mac.write(result, long_date);
}

fn long_date_to_secs(mac: &mut Mac, LongDate { era, date, .. }: LongDate, seconds: Ptr<i64>) {
    let year = if era < 0 { 1_i16.wrapping_sub(date.year) } else { date.year };
    mac.write(seconds, DateTime { year, ..date }.seconds());
}
