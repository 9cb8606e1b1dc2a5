/* Rectangles, lines and CopyBits. A unit of work is the difference between two calls that differ in
   that work alone, and a set-up is what is left of a call once its work is taken out. */
#include "calibrate.h"

enum { PAINT_RECT = 0xA8A2, ERASE_RECT = 0xA8A3, INVERT_RECT = 0xA8A4, FILL_RECT = 0xA8A5 };
enum { COPY_BITS = 0xA8EC, LINE_TO = 0xA891, MOVE_TO = 0xA893 };

/* Widths are in 16-pixel words. No call is so large that it outlasts a frame. */
enum { WORD = 16, NARROW = 4, WIDE = 28, ROWS = 32, TOP = STATUS_BOTTOM + 8 };

static Time clip_setup, draw_setup, drawn_row, masked_word, stored_word, mixed_word;
static Time source_row, aligned_word;

static Rect Area(short words, short rows)
{
    return (Rect){TOP, WORD, TOP + rows, WORD + words * WORD};
}

/* What the model charges for a row: its two ends, and `inner` for each word between them. */
static Time Row(short words, Time inner)
{
    return drawn_row + 2 * masked_word + (words - 2) * inner;
}

Time TransferCost(short words, short rows)
{
    return clip_setup + draw_setup + rows * (Row(words, mixed_word) + source_row + words * aligned_word);
}

static Time TimeRect(unsigned short trap, short words, short rows)
{
    Rect rect = Area(words, rows);
    return TimeOne(PASCAL(trap, L(&rect)), 0);
}

static Time PerWord(unsigned short trap)
{
    return (TimeRect(trap, WIDE, ROWS) - TimeRect(trap, NARROW, ROWS)) / ((WIDE - NARROW) * ROWS);
}

/* Under a clip that lacks one pixel, every word goes through a mask. */
static Time PerMaskedWord(void)
{
    void *clip = NewRgn(), *notch = NewRgn();
    RectRgn(clip, &qd.screenBits.bounds);
    RectRgn(notch, &(Rect){TOP, WORD, TOP + 1, WORD + 1});
    DiffRgn(clip, notch, clip);
    SetClip(clip);
    Time time = PerWord(PAINT_RECT);
    ClipRect(&qd.screenBits.bounds);
    return time;
}

static void MeasureRects(void)
{
    stored_word = Work("StoredWord", PerWord(PAINT_RECT));
    mixed_word = Work("MixedWord", PerWord(INVERT_RECT));
    masked_word = Work("MaskedWord", PerMaskedWord());

    Time one_row = TimeRect(PAINT_RECT, NARROW, 1);
    Time per_row = (TimeRect(PAINT_RECT, NARROW, 1 + 4 * ROWS) - one_row) / (4 * ROWS);
    drawn_row = Work("DrawnRow", per_row - Row(NARROW, stored_word));

    HidePen();
    Time hidden = TimeRect(PAINT_RECT, NARROW, 1);
    ShowPen();
    ClipRect(&(Rect){0, 0, 1, 1});
    Time clipped = TimeRect(PAINT_RECT, NARROW, 1);
    ClipRect(&qd.screenBits.bounds);
    Time base = Base("PaintRect", hidden);
    clip_setup = Work("ClipSetup", clipped - base);
    draw_setup = Work("DrawSetup", one_row - base - clip_setup - Row(NARROW, stored_word));

    Rect rect = Area(NARROW, 1);
    Time setup = clip_setup + draw_setup, stored = setup + Row(NARROW, stored_word);
    Base("EraseRect", TimeRect(ERASE_RECT, NARROW, 1) - stored);
    Base("InverRect", TimeRect(INVERT_RECT, NARROW, 1) - setup - Row(NARROW, mixed_word));
    Base("FillRect", TimeOne(PASCAL(FILL_RECT, L(&rect), L(&qd.gray)), 0) - stored);
}

static Time TimeLine(short across, short down)
{
    return TimeOne(PASCAL(LINE_TO, WORD + across, TOP + down), PASCAL(MOVE_TO, WORD, TOP));
}

static void MeasureLines(void)
{
    enum { SHORT = 16, MORE = 128 };
    Time upright = TimeLine(0, SHORT);
    Time hairline_row = Work("HairlineRow", (TimeLine(0, SHORT + MORE) - upright) / MORE);
    Base("LineTo", upright - clip_setup - draw_setup - (SHORT + 1) * hairline_row);

    /* A diagonal has one pixel in each row, and so one masked word. */
    Time per_row = (TimeLine(SHORT + MORE, SHORT + MORE) - TimeLine(SHORT, SHORT)) / MORE;
    Work("SlantedRow", per_row - drawn_row - masked_word);
}

static Time TimeCopy(Rect from, Rect to)
{
    static short pixels[ROWS][WIDE + 1];
    BitMap source = {(Byte *)pixels, sizeof pixels[0], {0, 0, ROWS, (WIDE + 1) * WORD}};
    return TimeOne(PASCAL(COPY_BITS, L(&source), L(&qd.screenBits), L(&from), L(&to), 0, L(0)), 0);
}

static Time TimePlainCopy(short words, short rows, short shift)
{
    return TimeCopy((Rect){0, shift, rows, shift + words * WORD}, Area(words, rows));
}

static Time PerSourceWord(short shift)
{
    Time more = TimePlainCopy(WIDE, ROWS, shift) - TimePlainCopy(NARROW, ROWS, shift);
    return more / ((WIDE - NARROW) * ROWS) - stored_word;
}

static void MeasureCopies(void)
{
    aligned_word = Work("AlignedSourceWord", PerSourceWord(0));
    Work("ShiftedSourceWord", PerSourceWord(WORD / 2));

    Time one_row = TimePlainCopy(NARROW, 1, 0), row = Row(NARROW, stored_word) + NARROW * aligned_word;
    source_row = Work("SourceRow", (TimePlainCopy(NARROW, ROWS, 0) - one_row) / (ROWS - 1) - row);

    HidePen();
    Time hidden = TimePlainCopy(NARROW, 1, 0);
    ShowPen();
    Time base = Base("CopyBits", hidden);
    Work("CopySetup", one_row - base - clip_setup - draw_setup - row - source_row);

    /* An awkward ratio, which can have no short cut. */
    enum { FROM = 7, TO = 9, HEIGHT = 8 };
    Time stretched = TimeCopy((Rect){0, 0, HEIGHT, FROM * WORD}, Area(TO, HEIGHT));
    Time stretching = stretched - TimePlainCopy(TO, HEIGHT, 0) - HEIGHT * source_row;
    Work("StretchedPixel", stretching / (TO * WORD * HEIGHT));
}

void MeasureDrawing(void)
{
    MeasureRects();
    MeasureLines();
    MeasureCopies();
}
