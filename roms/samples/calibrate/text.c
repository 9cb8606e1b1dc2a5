/* Measuring and drawing text. */
#include "calibrate.h"

enum { DRAW_TEXT = 0xA885, TEXT_WIDTH = 0xA886, GET_FONT_INFO = 0xA88B, MOVE_TO = 0xA893 };

/* Sixteen letters fill a whole number of words, whatever their width. */
enum { RUN = 16, LONGEST = 16 * RUN };
/* Half way through a word, so that a line touches one more word than it fills. */
enum { LEFT = 24, BASELINE = STATUS_BOTTOM + 60 };

static char letters[LONGEST];
static Time character_measured;

typedef struct {
    short height;
    /* What is left of one run and of two, after their measuring and their transfer to the screen. */
    Time one_run, two_runs;
} Sample;

static Time TimeTypesetting(short count, short height)
{
    short words = TextWidth(letters, 0, count) / 16 + 1;
    Time time = TimeOne(PASCAL(DRAW_TEXT, L(letters), 0, count), PASCAL(MOVE_TO, LEFT, BASELINE));
    return time - count * character_measured - TransferCost(words, height);
}

static Sample SampleFont(short font, short size)
{
    struct { short ascent, descent, widMax, leading; } info;
    TextFont(font);
    TextSize(size);
    Repeat(PASCAL(GET_FONT_INFO, L(&info)), 1);
    short height = info.ascent + info.descent;
    return (Sample){height, TimeTypesetting(RUN, height), TimeTypesetting(2 * RUN, height)};
}

static Time PerGlyph(const Sample *sample)
{
    return (sample->two_runs - sample->one_run) / RUN;
}

void MeasureText(void)
{
    for (short i = 0; i < LONGEST; i++)
        letters[i] = 'n';

    Time few = TimeOne(PASCAL(TEXT_WIDTH, L(letters), 0, RUN), 0);
    Time many = TimeOne(PASCAL(TEXT_WIDTH, L(letters), 0, LONGEST), 0);
    character_measured = Work("CharacterMeasured", (many - few) / (LONGEST - RUN));
    Base("TextWidth", few - RUN * character_measured);
    Time base = Base("DrawText", TimeMany(PASCAL(DRAW_TEXT, L(letters), 0, 0)));

    /* Every Macintosh has these two, and their heights differ. */
    Sample small = SampleFont(applFont, 9), large = SampleFont(systemFont, 12);
    Time row = Work("GlyphRow", (PerGlyph(&large) - PerGlyph(&small)) / (large.height - small.height));
    Time glyph = Work("Glyph", PerGlyph(&small) - small.height * row);
    Work("TextLine", small.one_run - base - RUN * (glyph + small.height * row));
}
