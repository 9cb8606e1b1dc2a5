//! Where all drawing ends up: clipped, coloured, and charged for.

use std::ops::Range;

use super::raster::blit::{Stencilled, Tiled, transfer};
use super::raster::outline::size;
use super::raster::rule::Rule;
use super::raster::stretch::Stretch;
use super::{BitMap, GrafPort, Image, Pattern, Region, RgnHandle, globals};
use crate::prelude::*;

/// How a 68000 would go about a shape, which decides what each of its rows costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Figure {
    Rect,
    /// The four sides of a rectangle, which are drawn one by one.
    Frame,
    /// An upright line one pixel wide.
    Hairline,
    Slanted,
    Curved,
    /// A region or polygon, which is drawn through a mask.
    Irregular,
}

/// The part of a bitmap that one operation may change, which is never empty.
#[derive(Clone)]
pub(super) struct Canvas {
    bits: BitMap,
    clip: Region,
    /// Copies reach only the pixels that are black here.
    stencil: Option<Image>,
    fore_is_black: bool,
    back_is_black: bool,
}

impl Canvas {
    /// What shows of `bounds` in a port, unless its pen is hidden.
    pub fn of_port(mac: &mut Mac, port: &GrafPort, bounds: Rect) -> Option<Self> {
        if port.pn_vis < 0 {
            return None;
        }
        Self::new(mac, port.port_bits, port, bounds, &[port.vis_rgn, port.clip_rgn])
    }

    /// The part of `bounds` that lies in a bitmap and in each of `clips` that is not nil.
    pub fn new(
        mac: &mut Mac,
        bits: BitMap,
        colors: &GrafPort,
        bounds: Rect,
        clips: &[RgnHandle],
    ) -> Option<Self> {
        mac.charge(Work::ClipSetup, 1);
        // Each colour has a bit for each plane of a device, and the screen's plane is the lowest.
        let is_black = |color: i32| color >> (colors.colr_bit & 31) & 1 != 0;
        let canvas = Self {
            bits,
            clip: Region::from(bounds.intersection(bits.drawable())),
            stencil: None,
            fore_is_black: is_black(colors.fg_color),
            back_is_black: is_black(colors.bk_color),
        };
        let canvas = Some(canvas).filter(|canvas| !canvas.clip.is_empty())?;
        clips.iter().try_fold(canvas, |canvas, &clip| canvas.masked(mac, clip))
    }

    /// What is left inside `mask`, which may be nil.
    pub fn masked(self, mac: &mut Mac, mask: RgnHandle) -> Option<Self> {
        if mask.is_nil() {
            return Some(self);
        }
        let mask = Region::load(mac, mask);
        if !mask.is_rect() {
            mac.charge(Work::RegionEdge, mask.edge_count());
        }
        self.within(&mask)
    }

    pub fn within(self, mask: &Region) -> Option<Self> {
        Some(Self { clip: self.clip.intersection(mask), ..self })
            .filter(|canvas| !canvas.clip.is_empty())
    }

    pub fn through(self, stencil: Image) -> Self {
        Self { stencil: Some(stencil), ..self }
    }

    /// The same pixels, in plain black on white.
    pub fn uncolored(&self) -> Self {
        Self { fore_is_black: true, back_is_black: false, ..self.clone() }
    }

    pub fn clip(&self) -> &Region {
        &self.clip
    }

    pub fn rows(&self) -> Range<i16> {
        self.clip.bounds().top..self.clip.bounds().bottom
    }

    fn rule(&self, mode: i16) -> Rule {
        Rule::new(mode, self.fore_is_black, self.back_is_black)
    }

    /// Draws a shape with a pattern. A negative mode draws nothing.
    pub fn fill(&self, mac: &mut Mac, shape: &Region, figure: Figure, mode: i16, pattern: Pattern) {
        if mode < 0 {
            return;
        }
        let (area, rule) = (shape.intersection(&self.clip), self.rule(mode));
        let tiled = Tiled { pattern, phase: mac.read(globals(mac).pat_align()) };
        transfer(mac.machine.memory_mut(), &self.bits, &area, &tiled, rule);

        mac.charge(Work::DrawSetup, 1);
        match figure {
            Figure::Hairline if self.clip.is_rect() => {
                return mac.charge(Work::HairlineRow, size(area.bounds()).1);
            }
            Figure::Frame => {
                let second_sides =
                    area.bands().map(|band| band.rows.len() * (band.spans().count() - 1));
                mac.charge(Work::DrawnRow, second_sides.sum::<usize>());
                mac.charge(Work::DrawSetup, if shape.is_rect() { 0 } else { 3 });
            }
            Figure::Slanted => mac.charge(Work::SlantedRow, size(shape.bounds()).1),
            Figure::Curved => mac.charge(Work::CurveStep, shape.edge_count() / 2),
            _ => {}
        }
        self.charge_words(
            mac,
            &area,
            rule,
            !self.clip.is_rect() || (figure == Figure::Irregular && !shape.is_rect()),
        );
    }

    /// Draws the rectangle `from` of a picture, scaled to `to`. `read` supplies any part of the
    /// picture. `grid` is a column at which one of its words starts.
    pub fn copy(
        &self,
        mac: &mut Mac,
        copy: Transfer,
        grid: i16,
        read: impl FnOnce(&Mac, Rect) -> Image,
    ) {
        let Some(stretch) = Stretch::new(copy.from, copy.to) else { return };
        let part = self.clip.bounds();
        let sources = stretch.sources(part);
        let image = stretch.apply(read(mac, sources), part);
        if stretch.changes_size() {
            let (width, height) = size(sources);
            let same_width = copy.from.width() == copy.to.width();
            mac.charge(
                Work::StretchedPixel,
                if same_width { 0 } else { width.max(size(part).0) * height },
            );
            mac.charge(Work::SourceRow, height);
        }
        let source_phase = copy.from.left.wrapping_sub(grid);
        let aligned =
            source_phase.wrapping_sub(copy.to.left.wrapping_sub(self.bits.bounds.left)) % 16 == 0;
        self.draw(mac, &image, copy.mode, aligned);
    }

    pub fn copy_from(&self, mac: &mut Mac, source: BitMap, transfer: Transfer) {
        mac.charge(Work::CopySetup, 1);
        self.copy(mac, transfer, source.bounds.left, |mac, rect| source.image(mac.memory(), rect));
    }

    fn draw(&self, mac: &mut Mac, image: &Image, mode: i16, aligned: bool) {
        let (rule, memory) = (self.rule(mode), mac.machine.memory_mut());
        match &self.stencil {
            None => transfer(memory, &self.bits, &self.clip, image, rule),
            Some(stencil) => {
                transfer(memory, &self.bits, &self.clip, &Stencilled { image, stencil }, rule)
            }
        }

        mac.charge(Work::DrawSetup, 1);
        let through_mask = self.stencil.is_some() || !self.clip.is_rect();
        let (rows, words) = self.charge_words(mac, &self.clip, rule, through_mask);
        mac.charge(Work::SourceRow, rows);
        mac.charge(if aligned { Work::AlignedSourceWord } else { Work::ShiftedSourceWord }, words);
    }

    /// Charges for writing `area` in 16-bit words, and counts its rows and words.
    fn charge_words(
        &self,
        mac: &mut Mac,
        area: &Region,
        rule: Rule,
        through_mask: bool,
    ) -> (usize, usize) {
        let word_of = |h: i16| usize::from(h.abs_diff(self.bits.bounds.left)) / 16;
        let words_in = |span: Range<i16>| word_of(span.end - 1) - word_of(span.start) + 1;
        let (mut rows, mut masked, mut whole) = (0, 0, 0);
        for band in area.bands() {
            let height = band.rows.len();
            rows += height;
            if through_mask {
                masked += height * words_in(band.extent());
                continue;
            }
            for words in band.spans().map(words_in) {
                masked += height * words.min(2);
                whole += height * words.saturating_sub(2);
            }
        }
        if through_mask {
            mac.charge(Work::RegionEdge, area.edge_count());
        }
        mac.charge(Work::DrawnRow, rows);
        mac.charge(Work::MaskedWord, masked);
        mac.charge(if rule.overwrites() { Work::StoredWord } else { Work::MixedWord }, whole);
        (rows, masked + whole)
    }
}

/// The arguments that every transfer of bits has.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub from: Rect,
    pub to: Rect,
    pub mode: i16,
}
