//! Where each line and character of a record lies in its port.

use std::ops::Range;

use super::record::{JUST_CENTER, JUST_RIGHT, TeRec};
use crate::prelude::*;
use crate::text::Ruler;

pub(super) struct Layout<'a> {
    pub record: TeRec,
    pub text: &'a [u8],
    pub starts: &'a [usize],
    pub ruler: &'a Ruler,
}

/// A long text reaches past the edge of the coordinate plane.
pub(super) fn coordinate(value: i32) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

impl Layout<'_> {
    /// The lines that the caret can reach. After a final Return there is one more than `nLines`.
    pub fn line_count(&self) -> usize {
        self.starts.len() - 1 + usize::from(self.text.last().is_none_or(|&last| last == b'\r'))
    }

    pub fn line_height(&self) -> i32 {
        self.record.line_height.max(1).into()
    }

    pub fn span(&self, line: usize) -> Range<usize> {
        let start = |line: usize| self.starts.get(line).copied().unwrap_or(self.text.len());
        start(line)..start(line + 1)
    }

    /// A line without its Return.
    pub fn characters(&self, line: usize) -> &[u8] {
        let characters = &self.text[self.span(line)];
        characters.strip_suffix(b"\r").unwrap_or(characters)
    }

    pub fn line_of(&self, offset: usize) -> usize {
        (self.starts.partition_point(|&start| start <= offset) - 1).min(self.line_count() - 1)
    }

    /// The line that shows a caret at `offset`.
    pub fn caret_line(&self, offset: usize) -> usize {
        let trails = self.record.caret_trails != 0 && offset > 0 && self.text[offset - 1] != b'\r';
        self.line_of(offset - usize::from(trails))
    }

    pub fn top(&self, line: usize) -> i32 {
        i32::from(self.record.dest_rect.top) + line as i32 * self.line_height()
    }

    fn line_at(&self, v: i16) -> i32 {
        (i32::from(v) - self.top(0)).div_euclid(self.line_height())
    }

    /// The lines that cross `area`, with blank ones past the end of the text.
    pub fn lines_in(&self, area: Rect) -> Range<usize> {
        if area.is_empty() {
            return 0..0;
        }
        self.line_at(area.top).max(0) as usize..(self.line_at(area.bottom - 1) + 1).max(0) as usize
    }

    /// The pen's place before the character at `offset`, which is held to `line`.
    pub fn pen(&self, line: usize, offset: usize) -> i32 {
        let (characters, dest) = (self.characters(line), self.record.dest_rect);
        let slack = || i32::from(dest.width()) - 1 - self.ruler.width(characters.trim_ascii_end());
        let indent = match self.record.just {
            JUST_CENTER => slack() / 2,
            JUST_RIGHT => slack(),
            _ => 0,
        };
        let before = offset.saturating_sub(self.span(line).start).min(characters.len());
        i32::from(dest.left) + 1 + indent + self.ruler.width(&characters[..before])
    }

    /// Part of the band that `lines` take.
    pub fn band(&self, lines: Range<usize>, across: Range<i32>) -> Rect {
        let [left, top, right, bottom] =
            [across.start, self.top(lines.start), across.end, self.top(lines.end)].map(coordinate);
        Rect { top, left, bottom, right }
    }

    pub fn full_width(&self) -> Range<i32> {
        self.record.dest_rect.left.into()..self.record.dest_rect.right.into()
    }

    pub fn caret(&self, offset: usize) -> Rect {
        let line = self.caret_line(offset);
        let mut pen = self.pen(line, offset);
        if self.record.cr_only >= 0 {
            // It stays in sight among the spaces that hang past the edge.
            pen = pen.min(self.full_width().end);
        }
        self.band(line..line + 1, pen - 1..pen)
    }

    /// The rectangles that show a range as selected. Those of two ranges that meet do not overlap.
    pub fn highlight(&self, range: Range<usize>) -> Vec<Rect> {
        if range.is_empty() {
            return Vec::new();
        }
        let Range { start: left, end: right } = self.full_width();
        let edge = |offset| {
            let line = self.line_of(offset);
            (line, if offset == self.span(line).start { left } else { self.pen(line, offset) })
        };
        let ((first, from), (last, to)) = (edge(range.start), edge(range.end));
        // With no wrapping, lines run on past the destination rectangle.
        let right = if self.record.cr_only < 0 {
            right.max(self.record.view_rect.right.into())
        } else {
            right
        };
        let (from, to) = (from.min(right), to.min(right));
        let mut parts = if first == last {
            vec![self.band(first..first + 1, from..to)]
        } else {
            let (head, body) =
                (self.band(first..first + 1, from..right), self.band(first + 1..last, left..right));
            vec![head, body, self.band(last..last + 1, left..to)]
        };
        parts.retain(|part| !part.is_empty());
        parts
    }

    /// The gap between characters that is nearest a point, and whether it is at a line's end.
    pub fn offset_at(&self, point: Point) -> (usize, bool) {
        match usize::try_from(self.line_at(point.v)) {
            Err(_) => (0, false),
            Ok(line) if line >= self.line_count() => (self.text.len(), false),
            Ok(line) => self.offset_in(line, point.h.into()),
        }
    }

    pub fn offset_in(&self, line: usize, h: i32) -> (usize, bool) {
        let (characters, start) = (self.characters(line), self.span(line).start);
        let h = h - self.pen(line, start);
        let cells = self.ruler.edges(characters).zip(self.ruler.edges(characters).skip(1));
        let passed = cells.take_while(|&(left, right)| h >= left.midpoint(right)).count();
        (start + passed, passed > 0 && passed == characters.len())
    }
}
