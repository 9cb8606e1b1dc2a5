//! Whatever the guest asks for, the host goes on, and nothing outside the clip changes.

use super::pictures::record_scene;
use super::*;
use crate::memory;

const CLIP: Rect = Rect::new(8, 8, 200, 100);

fn clipped_screen() -> Mac {
    let mut mac = blank_screen();
    clip_rect(&mut mac, CLIP).unwrap();
    mac
}

fn assert_drew_only_in_the_clip(mac: &Mac) {
    let drawn = screen_bits(mac).image(mac.memory(), SCREEN_BOUNDS).to_region();
    assert!(drawn.difference(&CLIP.into()).is_empty(), "drew in {:?}", drawn.bounds());
}

fn extreme(rng: &mut Rng) -> i16 {
    let choices = [i16::MIN, -i16::MAX, i16::MAX, rng.i16(-2..3), rng.i16(0..300), rng.i16(..)];
    rng.choice(choices).unwrap()
}

fn extreme_rect(rng: &mut Rng) -> Rect {
    Rect::new(extreme(rng), extreme(rng), extreme(rng), extreme(rng))
}

#[test]
fn extreme_coordinates_draw_only_in_the_clip() {
    let mut rng = Rng::with_seed(10);
    for _ in 0..30 {
        let mac = &mut clipped_screen();
        let region = Region::round_rect(CLIP, 30, 30).to_handle(mac).unwrap();
        for _ in 0..10 {
            let [rect, other, bounds] = [(); 3].map(|()| extreme_rect(&mut rng));
            let [a, b, c, d] = [(); 4].map(|()| extreme(&mut rng));
            let source = BitMap { base_addr: Ptr::at(rng.u32(..)), row_bytes: a, bounds };
            pen_size(mac, c, d);
            line_to(mac, a, b).unwrap();
            frame_round_rect(mac, rect, a, b).unwrap();
            frame_arc(mac, rect, a, b).unwrap();
            invert_oval(mac, rect).unwrap();
            scroll_rect(mac, rect, a, b, Handle::NIL).unwrap();
            let copy = Region::load(mac, region).to_handle(mac).unwrap();
            map_rgn(mac, copy, rect, other).and_then(|()| inset_rgn(mac, copy, a, b)).unwrap();
            frame_rgn(mac, copy).unwrap();
            copy_bits(mac, source, screen_bits(mac), other, rect, b, region).unwrap();
            copy_mask(mac, source, source, screen_bits(mac), other, bounds, rect);
        }
        assert_drew_only_in_the_clip(mac);
    }
}

#[test]
fn damaged_pictures_draw_only_in_the_clip() {
    let (mac, mut rng) = (&mut blank_screen(), Rng::with_seed(11));
    let sound = [false, true].map(|is_version_2| {
        let picture = record_scene(mac, is_version_2);
        memory::handle_bytes(mac, picture).unwrap()
    });
    for _ in 0..300 {
        let (mac, mut bytes) = (&mut clipped_screen(), sound[rng.usize(..2)].clone());
        for _ in 0..4 {
            let at = rng.usize(..bytes.len());
            bytes[at] = extreme(&mut rng).to_be_bytes()[rng.usize(..2)];
        }
        let picture = memory::handle_with_bytes(mac, &bytes).unwrap();
        // It may take so long that the run ends first.
        _ = draw_picture(mac, picture, if rng.bool() { CLIP } else { extreme_rect(&mut rng) });
        assert_drew_only_in_the_clip(mac);
    }
}
