/* Conway's Life on a torus that fills the screen. Built with -pg, it profiles itself with the kit.
   With TUNED defined it draws the same pictures sooner, for a comparison of two builds. */
#include "profile.h"
#include "toolbox.h"

enum { COLUMNS = 64, ROWS = 40, CELL_PIXELS = 8, GENERATIONS = 100 };
enum { PANEL_TOP = ROWS * CELL_PIXELS, BASELINE = PANEL_TOP + 15 };
enum { GENERATION_LEFT = 150, POPULATION_LEFT = 256, CHART_LEFT = 300, CHART_BOTTOM = 339 };

/* A cell's look is its last two states, the newer in the low bit. */
enum { EMPTY, BORN, DIED, SURVIVED, LOOKS };

static const Byte sprites[LOOKS][CELL_PIXELS] = {
    [EMPTY] = {0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF},
    [BORN] = {0xC7, 0xBB, 0x7D, 0x7D, 0x7D, 0xBB, 0xC7, 0xFF},
    [DIED] = {0xFF, 0xFF, 0xFF, 0xEF, 0xFF, 0xFF, 0xFF, 0xFF},
    [SURVIVED] = {0xC7, 0x83, 0x01, 0x01, 0x01, 0x83, 0xC7, 0xFF},
};

static QDGlobals qd;
static GrafPort port;

/* Each row has a copy of its far end on either side. */
#ifdef TUNED
/* The cells proper start at even addresses, where the 68000 can reach four at once. */
static struct { Byte odd, alive[ROWS][1 + COLUMNS + 1]; } __attribute__((aligned(2))) board;
#define alive board.alive
#else
static Byte alive[ROWS][1 + COLUMNS + 1];
#endif
/* How many of a cell and its left and right neighbours are alive. */
static Byte triples[ROWS][COLUMNS] __attribute__((aligned(2)));
static Byte shown[ROWS][COLUMNS];

static unsigned short NextRandom(void)
{
    static unsigned long state = 1987;
    state = state * 1664525 + 1013904223;
    return state >> 16;
}

static void SeedBoard(void)
{
    for (short row = 0; row < ROWS; row++) {
        for (short column = 1; column <= COLUMNS; column += 8) {
            /* Three cells in eight start alive. */
            unsigned short bits = NextRandom() & (NextRandom() | NextRandom());
            for (short i = 0; i < 8; i++, bits >>= 1)
                alive[row][column + i] = bits & 1;
        }
    }
}

static void CountNeighbours(void)
{
    for (short row = 0; row < ROWS; row++) {
        Byte *cells = alive[row];
        cells[0] = cells[COLUMNS];
        cells[COLUMNS + 1] = cells[1];
        for (short column = 0; column < COLUMNS; column++)
            triples[row][column] = cells[column] + cells[column + 1] + cells[column + 2];
    }
}

static void ApplyRules(short row)
{
    const Byte *above = triples[row == 0 ? ROWS - 1 : row - 1];
    const Byte *level = triples[row];
    const Byte *below = triples[row == ROWS - 1 ? 0 : row + 1];
    Byte *cells = alive[row] + 1;

#ifdef TUNED
    /* Four cells to a long. No byte's sum is large enough to carry into the next. */
    typedef unsigned long __attribute__((may_alias)) Four;
    const Four ones = 0x01010101, *a = (Four *)above, *l = (Four *)level, *b = (Four *)below;

    for (Four *four = (Four *)cells; four < (Four *)(cells + COLUMNS); four++) {
        Four neighbours = *a++ + *l++ + *b++ - *four;
        /* 0 for three neighbours, and for two if the cell is alive. */
        Four miss = (neighbours | *four) ^ 3 * ones;
        *four = (16 * ones - miss) >> 4 & ones;
    }
#else
    for (short column = 0; column < COLUMNS; column++) {
        Byte block_of_nine = above[column] + level[column] + below[column];
        if (block_of_nine != 4)
            cells[column] = block_of_nine == 3;
    }
#endif
}

static void NextGeneration(void)
{
    CountNeighbours();
    for (short row = 0; row < ROWS; row++)
        ApplyRules(row);
}

#ifdef TUNED
/* DrawRow meets every birth and death anyway, and keeps the count. */
static short living;
#define CountPopulation() living
#else
static short CountPopulation(void)
{
    short population = 0;
    for (short row = 0; row < ROWS; row++)
        for (short column = 1; column <= COLUMNS; column++)
            population += alive[row][column];
    return population;
}
#endif

static inline void PlotCell(Byte *screen, short row_bytes, const Byte *sprite)
{
    for (short line = 0; line < CELL_PIXELS; line++, screen += row_bytes)
        *screen = sprite[line];
}

static void DrawRow(short row)
{
    short row_bytes = qd.screenBits.rowBytes;
    Byte *screen = qd.screenBits.baseAddr + (short)(row * CELL_PIXELS) * row_bytes;
    const Byte *cells = alive[row] + 1;
    Byte *looks = shown[row];

    for (short column = 0; column < COLUMNS; column++) {
        Byte look = (looks[column] << 1 | cells[column]) % LOOKS;
        if (look != looks[column]) {
            looks[column] = look;
            PlotCell(screen + column, row_bytes, sprites[look]);
#ifdef TUNED
            if (look == BORN)
                living++;
            else if (look == DIED)
                living--;
#endif
        }
    }
}

static void DrawBoard(void)
{
    for (short row = 0; row < ROWS; row++)
        DrawRow(row);
}

static void DrawNumber(short left, unsigned short number)
{
    Rect field = {PANEL_TOP + 2, left, BASELINE + 3, left + 36};
    char digits[5];
    short first = sizeof digits;

    do
        digits[--first] = '0' + number % 10;
    while (number /= 10);
    EraseRect(&field);
    MoveTo(left, BASELINE);
    DrawText(digits, first, sizeof digits - first);
}

static void DrawPanel(short generation, short population)
{
    short bar = CHART_LEFT + 2 * generation;

    DrawNumber(GENERATION_LEFT, generation);
    DrawNumber(POPULATION_LEFT, population);
    MoveTo(bar, CHART_BOTTOM);
    LineTo(bar, CHART_BOTTOM - (population >> 6));
}

static void SetUpScreen(void)
{
    InitGraf(&qd.thePort);
    InitFonts();
    OpenPort(&port);
    HideCursor();

    Rect panel = qd.screenBits.bounds;
    PaintRect(&panel);
    panel.top = PANEL_TOP + 1;
    EraseRect(&panel);
    MoveTo(12, BASELINE + 1);
    DrawLiteral("Life");
    TextFont(applFont);
    TextSize(9);
    MoveTo(GENERATION_LEFT - 58, BASELINE);
    DrawLiteral("Generation");
    MoveTo(POPULATION_LEFT - 56, BASELINE);
    DrawLiteral("Population");
}

int main(void)
{
    start_profile();
    SetUpScreen();
    SeedBoard();
    for (short generation = 1; generation <= GENERATIONS; generation++) {
        NextGeneration();
        DrawBoard();
        DrawPanel(generation, CountPopulation());
    }
    ShowCursor();
    return end_profile("Life Profile");
}
