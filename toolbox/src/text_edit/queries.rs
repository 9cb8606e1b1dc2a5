//! The calls that came with styled TextEdit, as they act on a record with one style.

use super::editing::{te_insert_trap, type_over_selection};
use super::editor::edit;
use super::layout::coordinate;
use super::record::TeHandle;
use crate::prelude::*;
use crate::scrap::get_scrap;

traps! {
    0xA83C TEGetOffset(point: Point, te: TeHandle) -> i16 => te_get_offset;
    0xA83D/0 TEStylePaste(te: TeHandle) => te_style_paste;
    0xA83D/3 TEGetStyle(offset: i16, style: Ptr<StyleRecord>, height: Ptr<i16>, ascent: Ptr<i16>, te: TeHandle)
        => te_get_style;
    0xA83D/4 TEGetStyleHandle(te: TeHandle) -> Handle => no_styles;
    0xA83D/6 TEGetStyleScrapHandle(te: TeHandle) -> Handle => no_styles;
    0xA83D/7 TEStyleInsert(text: Ptr, length: i32, styles: Handle, te: TeHandle)
        => |mac, text, length, _, te| te_insert_trap(mac, text, length, te);
    0xA83D/8 TEGetPoint(offset: i16, te: TeHandle) -> Point => te_get_point;
    0xA83D/9 TEGetHeight(last: i32, first: i32, te: TeHandle) -> i32 => te_get_height;
    0xA83D/10 TEContinuousStyle(mode: Ptr<i16>, style: Ptr<StyleRecord>, te: TeHandle) -> bool
        => te_continuous_style;
    0xA83D/14 TEFeatureFlag(feature: u16, action: i16, te: TeHandle) -> i16 => te_feature_flag;
}

record! {
    /// Inside Macintosh's `TextStyle`.
    struct StyleRecord: 12 {
        font: i16,
        face: u8,
        filler: u8,
        size: i16,
        color: [u16; 3],
    }
}

fn no_styles(_: &mut Mac, _: TeHandle) -> Handle {
    Handle::NIL
}

fn te_get_offset(mac: &mut Mac, point: Point, te: TeHandle) -> Trap<i16> {
    edit(mac, te, |mac, editor| Ok(editor.layout(mac).offset_at(point).0 as i16))
}

/// The bottom left of a character.
fn te_get_point(mac: &mut Mac, offset: i16, te: TeHandle) -> Trap<Point> {
    edit(mac, te, |mac, editor| {
        let (layout, offset) =
            (editor.layout(mac), (offset.max(0) as usize).min(editor.text.len()));
        let line = layout.line_of(offset);
        Ok(Point::new(coordinate(layout.pen(line, offset) - 1), coordinate(layout.top(line + 1))))
    })
}

/// Lines count from 1, and both ends are included.
fn te_get_height(mac: &mut Mac, last: i32, first: i32, te: TeHandle) -> i32 {
    let record = mac.read(mac.deref(te));
    let [first, last] = [first, last].map(|line| line.clamp(1, i32::from(record.n_lines.max(1))));
    ((last - first).abs() + 1) * i32::from(record.line_height)
}

/// Pastes from the Clipboard, not from TextEdit's own scrap.
fn te_style_paste(mac: &mut Mac, te: TeHandle) -> Trap {
    match get_scrap(mac, ResType(*b"TEXT")).catch()? {
        Ok((_, text)) => type_over_selection(mac, &text, te),
        Err(_) => Ok(()),
    }
}

fn te_get_style(
    mac: &mut Mac,
    _: i16,
    style: Ptr<StyleRecord>,
    height: Ptr<i16>,
    ascent: Ptr<i16>,
    te: TeHandle,
) {
    let record = mac.read(mac.deref(te));
    te_continuous_style(mac, Ptr::NIL, style, te);
    mac.write(height, record.line_height);
    mac.write(ascent, record.font_ascent);
}

fn te_continuous_style(mac: &mut Mac, _: Ptr<i16>, style: Ptr<StyleRecord>, te: TeHandle) -> bool {
    let record = mac.read(mac.deref(te));
    mac.write(
        style,
        StyleRecord {
            font: record.tx_font,
            face: record.tx_face,
            filler: 0,
            size: record.tx_size,
            color: [0; 3],
        },
    );
    true
}

/// Tests, clears or sets a feature, and says whether it was on.
fn te_feature_flag(mac: &mut Mac, feature: u16, action: i16, te: TeHandle) -> i16 {
    const CLEAR: i16 = 0;
    const SET: i16 = 1;
    let (features, bit) =
        (mac.deref(te).features(), 1_u16.checked_shl(feature.into()).unwrap_or(0));
    let before = mac.read(features);
    match action {
        CLEAR => mac.write(features, before & !bit),
        SET => mac.write(features, before | bit),
        _ => {}
    }
    (before & bit != 0).into()
}
