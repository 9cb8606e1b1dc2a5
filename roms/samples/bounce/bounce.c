/* Balls knock bricks out of a wall, one step for each vertical blank, until a key or a click.
   It stutters on purpose: mending the wall repaints every brick, where the missing ones would do. */
#include "toolbox.h"

enum { WIDTH = 512, HEIGHT = 342, BALLS = 6, BALL_SIZE = 16 };
enum { BRICK_WIDTH = 32, BRICK_HEIGHT = 16, WALL_TOP = 32, COURSES = 6 };
enum { BRICKS_ACROSS = WIDTH / BRICK_WIDTH, MEND_AFTER = 20 };

typedef struct {
    short x, y, dx, dy;
} Ball;

static const unsigned short ball_sprite[BALL_SIZE] = {
    0x07E0, 0x1FF8, 0x3FFC, 0x7F9E, 0x7FCE, 0xFFEF, 0xFFFF, 0xFFFF,
    0xFFFF, 0xFFFF, 0xFFFF, 0x7FFE, 0x7FFE, 0x3FFC, 0x1FF8, 0x07E0,
};

/* Each course is a little lighter than the one above. */
static const Byte textures[COURSES][4] = {
    {0xFF, 0xFF, 0xFF, 0xFF}, {0x77, 0xDD, 0x77, 0xDD}, {0xAA, 0x55, 0xAA, 0x55},
    {0x88, 0x22, 0x88, 0x22}, {0x88, 0x00, 0x22, 0x00}, {0x00, 0x00, 0x00, 0x00},
};

static Ball balls[BALLS] = {
    {40, 300, 3, -2},  {120, 220, -2, 3}, {200, 260, 1, -4},
    {300, 180, -3, 2}, {380, 310, 2, -3}, {460, 240, -4, -1},
};

static QDGlobals qd;
static GrafPort port;
static Byte standing[COURSES][BRICKS_ACROSS];
static short missing;

static inline Byte *ScreenWord(short x, short y)
{
    return qd.screenBits.baseAddr + y * qd.screenBits.rowBytes + (x >> 4) * 2;
}

/* Drawing twice erases, whatever lies beneath. */
static void FlipBall(const Ball *ball)
{
    Byte *screen = ScreenWord(ball->x, ball->y);
    short shift = 16 - (ball->x & 15), row_bytes = qd.screenBits.rowBytes;

    for (short line = 0; line < BALL_SIZE; line++, screen += row_bytes)
        *(unsigned long *)screen ^= (unsigned long)ball_sprite[line] << shift;
}

static void FlipBalls(void)
{
    for (Ball *ball = balls; ball < balls + BALLS; ball++)
        FlipBall(ball);
}

static inline unsigned long BrickLine(short course, short line)
{
    const unsigned long whole = 0x7FFFFFFE, ends = 0x40000002;
    unsigned long texture = textures[course][line & 3];

    if (line == 1 || line == BRICK_HEIGHT - 2)
        return whole;
    texture |= texture << 8;
    return ((texture << 16 | texture) & whole) | ends;
}

static void FlipBrick(short course, short brick)
{
    Byte *screen = ScreenWord(brick * BRICK_WIDTH, WALL_TOP + course * BRICK_HEIGHT);

    for (short line = 1; line < BRICK_HEIGHT - 1; line++) {
        screen += qd.screenBits.rowBytes;
        *(unsigned long *)screen ^= BrickLine(course, line);
    }
}

static void RepaintWall(void)
{
    static const Rect wall = {WALL_TOP, 0, WALL_TOP + COURSES * BRICK_HEIGHT, WIDTH};

    EraseRect(&wall);
    for (short course = 0; course < COURSES; course++) {
        for (short brick = 0; brick < BRICKS_ACROSS; brick++) {
            standing[course][brick] = 1;
            FlipBrick(course, brick);
        }
    }
    missing = 0;
}

static void HitBrick(Ball *ball)
{
    short edge = ball->dy < 0 ? ball->y : ball->y + BALL_SIZE - 1;
    unsigned short course = (unsigned short)(edge - WALL_TOP) / BRICK_HEIGHT;
    unsigned short brick = (unsigned short)(ball->x + BALL_SIZE / 2) / BRICK_WIDTH;

    if (course < COURSES && standing[course][brick]) {
        standing[course][brick] = 0;
        missing++;
        FlipBrick(course, brick);
        ball->dy = -ball->dy;
    }
}

static inline void Advance(short *position, short *speed, short limit)
{
    if (*position + *speed < 0 || *position + *speed >= limit)
        *speed = -*speed;
    *position += *speed;
}

static void MoveBall(Ball *ball)
{
    Advance(&ball->x, &ball->dx, WIDTH - BALL_SIZE);
    Advance(&ball->y, &ball->dy, HEIGHT - BALL_SIZE);
}

/* Nothing calls this. The linker discards it, and its source lines stay behind in the ELF file at
   address 0, over live code, as they do in real programs. */
void ReverseBalls(void)
{
    for (Ball *ball = balls; ball < balls + BALLS; ball++) {
        ball->dx = -ball->dx;
        ball->dy = -ball->dy;
    }
}

static void PlayFrame(void)
{
    for (Ball *ball = balls; ball < balls + BALLS; ball++) {
        FlipBall(ball);
        MoveBall(ball);
        HitBrick(ball);
        FlipBall(ball);
    }
    if (missing >= MEND_AFTER) {
        FlipBalls();
        RepaintWall();
        FlipBalls();
    }
}

static void WaitForBlank(void)
{
    unsigned long now = Ticks;
    while (Ticks == now)
        ;
}

int main(void)
{
    EventRecord event;

    InitGraf(&qd.thePort);
    OpenPort(&port);
    HideCursor();
    EraseRect(&qd.screenBits.bounds);
    RepaintWall();
    FlipBalls();
    do {
        WaitForBlank();
        PlayFrame();
    } while (!GetOSEvent(mDownMask | keyDownMask, &event));
    ShowCursor();
    return 0;
}
