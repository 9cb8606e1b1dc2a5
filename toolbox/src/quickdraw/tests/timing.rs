//! The cost model beside the published timings. `docs/toolbox-time.md` gives the same figures.

use super::*;
use crate::trap::Arguments;

const COPY_BITS: u16 = 0xA8EC;
const PAINT_RECT: u16 = 0xA8A2;
const LINE_TO: u16 = 0xA891;

/// The least of a few calls, which leaves out the interrupts if each takes well under a frame.
fn cycles(mac: &mut Mac, word: u16, arguments: impl Arguments + Clone) -> f64 {
    let time = |_| {
        move_to(mac, 100, 100);
        mac.settle().unwrap();
        let start = mac.machine.view().clock();
        mac.trap::<()>(word, arguments.clone());
        (mac.machine.view().clock() - start).0
    };
    (0..5).map(time).min().unwrap() as f64
}

#[test]
fn lines_of_50_pixels_take_within_a_tenth_of_what_moen_measured() {
    let mac = &mut blank_screen();
    let bits = screen_bits(mac);
    for (width, height, published) in
        [(1, 50, [32_600., 21_900., 10_300.]), (50, 1, [10_900., 9_500., 9_000.])]
    {
        let (from, to) =
            (Rect::new(0, 0, width, height), Rect::new(100, 100, 100 + width, 100 + height));
        let modelled = [
            cycles(mac, COPY_BITS, (bits, bits, from, to, mode::SRC_COPY, RgnHandle::NIL)),
            cycles(mac, PAINT_RECT, (to,)),
            cycles(mac, LINE_TO, (to.right - 1, to.bottom - 1)),
        ];
        println!("{width} by {height}: {modelled:?}, published {published:?}");
        assert!(
            modelled
                .iter()
                .zip(published)
                .all(|(model, published)| (model / published - 1.0).abs() < 0.1)
        );
    }
}

#[test]
fn a_string_is_several_times_faster_than_its_characters() {
    const DRAW_CHAR: u16 = 0xA883;
    const DRAW_STRING: u16 = 0xA884;
    let (mac, string) = (&mut blank_screen(), Str255::new("The quick brown fox jumps over"));
    let apart: f64 = string.iter().map(|&code| cycles(mac, DRAW_CHAR, (u16::from(code),))).sum();
    let ratio = apart / cycles(mac, DRAW_STRING, (string,));
    println!("{ratio:.1} times faster, published 6");
    assert!((4.0..9.0).contains(&ratio));
}

#[test]
fn time_grows_with_what_is_drawn_and_not_with_what_is_clipped() {
    let mac = &mut blank_screen();
    let [one, two, three] =
        [20, 40, 60].map(|rows| cycles(mac, PAINT_RECT, (Rect::new(0, 0, 64, rows),)));
    assert!(two > one && (three - two - (two - one)).abs() < 2.0);
    clip_rect(mac, Rect::new(0, 0, 64, 20)).unwrap();
    assert_eq!(cycles(mac, PAINT_RECT, (WIDE_OPEN,)), one);
}

#[test]
fn copy_mask_takes_as_long_whatever_its_mask_holds() {
    const COPY_MASK: u16 = 0xA817;
    let mac = &mut blank_screen();
    let [white, black, gray] = [[0; 4], [0xFF; 4], [0xAA, 0x55, 0xAA, 0x55]].map(|rows| {
        let (mask, screen) = (narrow_bitmap(mac, rows), screen_bits(mac));
        cycles(mac, COPY_MASK, (screen, mask, screen, mask.bounds, mask.bounds, mask.bounds))
    });
    assert_eq!([white, gray], [black; 2]);
}
