//! One-bit images in host memory.

use std::ops::Range;

use super::blit::Source;
use super::outline::size;
use super::{MAX_PIXELS, WORD_BYTES, WORD_PIXELS, set_span, word_from};
use crate::geometry::{Point, Rect};
use crate::quickdraw::Region;

/// A rectangle of pixels. All outside it is white.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Image {
    bounds: Rect,
    row_words: usize,
    /// The bits past the right edge are clear.
    words: Vec<u64>,
}

impl Image {
    /// All white. It is empty if no Macintosh could hold it.
    pub fn new(bounds: Rect) -> Self {
        let (width, height) = size(bounds);
        if !(1..=MAX_PIXELS).contains(&(width * height)) {
            return Self::default();
        }
        let row_words = (width as usize).div_ceil(WORD_PIXELS);
        Self { bounds, row_words, words: vec![0; row_words * height as usize] }
    }

    /// From the rows of a bitmap. Those that are missing are white.
    pub fn from_bytes(bounds: Rect, row_bytes: usize, bytes: &[u8]) -> Self {
        let mut image = Self::new(bounds);
        for (v, row) in (bounds.top..bounds.bottom).zip(bytes.chunks(row_bytes.max(1))) {
            image.set_row(v, row, 0);
        }
        image
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    fn width(&self) -> usize {
        size(self.bounds).0 as usize
    }

    /// Where row `v` lies in `words`.
    #[inline]
    fn row_range(&self, v: i16) -> Range<usize> {
        if !(self.bounds.top..self.bounds.bottom).contains(&v) {
            return 0..0;
        }
        let start = usize::from(v.abs_diff(self.bounds.top)) * self.row_words;
        start..start + self.row_words
    }

    /// Replaces row `v` with `bytes`, less their first `skipped` pixels, which are fewer than 8.
    pub fn set_row(&mut self, v: i16, bytes: &[u8], skipped: u32) {
        let (spare, range) = (self.row_words * WORD_PIXELS - self.width(), self.row_range(v));
        let (row, mut rest) = (&mut self.words[range], bytes);
        for word in row.iter_mut() {
            let next = rest.get(WORD_BYTES..).unwrap_or_default();
            *word = word_from(rest) << skipped
                | u64::from(next.first().copied().unwrap_or(0)) << skipped >> 8;
            rest = next;
        }
        if let Some(last) = row.last_mut() {
            *last &= u64::MAX << spare;
        }
    }

    /// The rows as a bitmap holds them, each cut or padded to `row_bytes`.
    pub fn to_bytes(&self, row_bytes: usize) -> Vec<u8> {
        let rows = self.words.chunks(self.row_words.max(1));
        rows.flat_map(|row| {
            row.iter()
                .flat_map(|word| word.to_be_bytes())
                .chain(std::iter::repeat(0))
                .take(row_bytes)
        })
        .collect()
    }

    /// A copy of any rectangle of the plane.
    pub fn part(&self, rect: Rect) -> Self {
        let mut part = Self::new(rect);
        let mut inside = vec![0; part.row_words];
        set_span(&mut inside, 0..part.width());
        for (v, row) in (rect.top..rect.bottom).zip(part.words.chunks_mut(part.row_words.max(1))) {
            for ((word, inside), h) in
                row.iter_mut().zip(&inside).zip((i32::from(rect.left)..).step_by(WORD_PIXELS))
            {
                *word = self.pixels(h, v) & inside;
            }
        }
        part
    }

    /// Whether the pixel is black.
    pub fn get(&self, point: Point) -> bool {
        self.pixels(point.h.into(), point.v).leading_ones() > 0
    }

    /// Blackens the part of a span of row `v` that lies in the image.
    pub fn set_span(&mut self, v: i16, span: Range<i16>) {
        let (Rect { left, right, .. }, range) = (self.bounds, self.row_range(v));
        if !range.is_empty() {
            let [start, end] =
                [span.start, span.end].map(|h| usize::from(h.clamp(left, right).abs_diff(left)));
            set_span(&mut self.words[range], start..end);
        }
    }

    /// The runs of black pixels in row `v`, from the left.
    pub fn spans(&self, v: i16) -> impl Iterator<Item = Range<i16>> {
        let (mut h, right) = (i32::from(self.bounds.left), i32::from(self.bounds.right));
        let mut skip = move |run_length: fn(u64) -> u32| {
            while h < right {
                let run = run_length(self.pixels(h, v));
                h = (h + run as i32).min(right);
                if run < u64::BITS {
                    break;
                }
            }
            h as i16
        };
        std::iter::from_fn(move || {
            Some(skip(u64::leading_zeros)..skip(u64::leading_ones)).filter(|run| !run.is_empty())
        })
    }

    /// The black pixels.
    pub fn to_region(&self) -> Region {
        let mut region = Region::default();
        for v in self.bounds.top..self.bounds.bottom {
            region.push_band(v..v + 1, self.spans(v));
        }
        region
    }

    pub fn invert(&mut self) {
        let mut black = vec![0; self.row_words];
        set_span(&mut black, 0..self.width());
        for (word, black) in self.words.iter_mut().zip(black.iter().cycle()) {
            *word ^= black;
        }
    }

    /// Where paint poured on `seeds` would flow: through black pixels, and never across a corner.
    pub fn flood(&self, seeds: impl IntoIterator<Item = Point>) -> Self {
        let Rect { top, left, bottom, right } = self.bounds;
        let mut painted = Self::new(self.bounds);
        let mut pending: Vec<Point> = seeds.into_iter().collect();
        let rows: Vec<Vec<Range<i16>>> = (top..bottom).map(|v| self.spans(v).collect()).collect();
        let touching = |v: i16, span: Range<i16>| {
            let row = rows
                .get(usize::from(v.abs_diff(top)))
                .filter(|_| v >= top)
                .map_or(&[][..], Vec::as_slice);
            let first = row.partition_point(|run| run.end <= span.start);
            row[first..].iter().take_while(move |run| run.start < span.end).cloned()
        };
        while let Some(seed) = pending.pop() {
            if !(left..right).contains(&seed.h) || painted.get(seed) {
                continue;
            }
            for run in touching(seed.v, seed.h..seed.h + 1) {
                painted.set_span(seed.v, run.clone());
                for v in [seed.v.saturating_sub(1), seed.v + 1] {
                    pending.extend(touching(v, run.clone()).map(|next| Point { v, h: next.start }));
                }
            }
        }
        painted
    }
}

impl Source for Image {
    #[inline]
    fn pixels(&self, h: i32, v: i16) -> u64 {
        let (row, column) = (&self.words[self.row_range(v)], h - i32::from(self.bounds.left));
        let word = |index: i32| u128::from(row.get(index as usize).copied().unwrap_or(0));
        ((word(column >> 6) << 64 | word((column >> 6) + 1)) << (column & 63) >> 64) as u64
    }
}

/// The map from one rectangle of pixels to another, neither of them empty.
///
/// Stretching repeats pixels. Shrinking merges them, and black wins, so that thin lines survive.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    rows: Axis,
    columns: Axis,
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    from_start: i64,
    from_length: i64,
    to_start: i64,
    to_length: i64,
}

impl Axis {
    fn new(from: Range<i16>, to: Range<i16>) -> Option<Self> {
        let (from_length, to_length) = (from.len() as i64, to.len() as i64);
        let axis = Self {
            from_start: from.start.into(),
            from_length,
            to_start: to.start.into(),
            to_length,
        };
        (from_length > 0 && to_length > 0).then_some(axis)
    }

    /// The source pixels that make the destination pixel `at`.
    fn sources(self, at: i16) -> Range<i16> {
        let index = i64::from(at) - self.to_start;
        let source = |half_pixels: i64| {
            (self.from_start + half_pixels * self.from_length / (2 * self.to_length)) as i16
        };
        if self.to_length >= self.from_length {
            let under_centre = source(2 * index + 1);
            under_centre..under_centre + 1
        } else {
            source(2 * index)..source(2 * index + 2)
        }
    }

    /// The first destination pixel at which `reached` holds of its sources, or the end.
    fn first_where(self, reached: impl Fn(Range<i16>) -> bool) -> i16 {
        let (mut low, mut high) = (self.to_start, self.to_start + self.to_length);
        while low < high {
            let middle = (low + high) >> 1;
            if reached(self.sources(middle as i16)) { high = middle } else { low = middle + 1 }
        }
        low as i16
    }
}

impl Stretch {
    pub fn new(from: Rect, to: Rect) -> Option<Self> {
        let rows = Axis::new(from.top..from.bottom, to.top..to.bottom)?;
        Some(Self { rows, columns: Axis::new(from.left..from.right, to.left..to.right)? })
    }

    pub fn changes_size(self) -> bool {
        [self.rows, self.columns].iter().any(|axis| axis.from_length != axis.to_length)
    }

    /// The source pixels behind `part` of the destination, which is not empty.
    pub fn sources(self, part: Rect) -> Rect {
        Rect {
            top: self.rows.sources(part.top).start,
            left: self.columns.sources(part.left).start,
            bottom: self.rows.sources(part.bottom - 1).end,
            right: self.columns.sources(part.right - 1).end,
        }
    }

    /// Makes `part` of the destination from an image of just its [`Self::sources`].
    pub fn apply(self, source: Image, part: Rect) -> Image {
        if source.words.is_empty() {
            return source;
        }
        if !self.changes_size() {
            return Image { bounds: part, ..source };
        }
        // For each source column, the destination columns that it blackens.
        let targets: Vec<Range<i16>> = (source.bounds.left..source.bounds.right)
            .map(|h| {
                self.columns.first_where(|from| from.end > h)
                    ..self.columns.first_where(|from| from.start > h)
            })
            .collect();
        let target = |h: i16| &targets[usize::from(h.abs_diff(source.bounds.left))];
        let mut result = Image::new(part);
        for v in result.bounds.top..result.bounds.bottom {
            let rows = self.rows.sources(v);
            if v > part.top && rows == self.rows.sources(v - 1) {
                let (above, start) = (result.row_range(v - 1), result.row_range(v).start);
                result.words.copy_within(above, start);
                continue;
            }
            for run in rows.flat_map(|row| source.spans(row)) {
                result.set_span(v, target(run.start).start..target(run.end - 1).end);
            }
        }
        result
    }
}
