/* As much of the Toolbox as the C samples use. Every trap is inline, so that a profile shows it
   under the routine that wants it and not under a piece of glue. */
#ifndef TOOLBOX_H
#define TOOLBOX_H

typedef unsigned char Byte;
typedef struct { short v, h; } Point;
typedef struct { short top, left, bottom, right; } Rect;
typedef struct { Byte rows[8]; } __attribute__((aligned(2))) Pattern;
typedef struct { Byte *baseAddr; short rowBytes; Rect bounds; } BitMap;
typedef struct { short fields[54]; } GrafPort;
typedef struct { short what; long message, when; Point where; short modifiers; } EventRecord;

typedef struct {
    Byte reserved[76];
    long randSeed;
    BitMap screenBits;
    Byte arrow[68];
    Pattern dkGray, ltGray, gray, black, white;
    GrafPort *thePort;
} QDGlobals;

enum { mDownMask = 2, keyDownMask = 8, everyEvent = -1 };
enum { systemFont = 0, applFont = 1 };

#define Ticks (*(volatile unsigned long *)0x16A)

#define GLUE static inline __attribute__((always_inline, no_instrument_function))

/* A Pascal trap. Operands are kept out of memory, since pushing moves the stack under them. */
#define PUSH_W(n) "move.w %" #n ",-(%%sp)\n\t"
#define PUSH_L(n) "move.l %" #n ",-(%%sp)\n\t"
#define ARG(value) "ri"(value)
#define TRAP(word, pushes, ...) \
    __asm__ volatile(pushes ".short " #word : : __VA_ARGS__ : "d0", "d1", "d2", "a0", "a1", "memory")

GLUE void InitGraf(GrafPort **thePort) { TRAP(0xA86E, PUSH_L(0), ARG(thePort)); }
GLUE void InitFonts(void) { TRAP(0xA8FE, ""); }
GLUE void OpenPort(GrafPort *port) { TRAP(0xA86F, PUSH_L(0), ARG(port)); }
GLUE void HideCursor(void) { TRAP(0xA852, ""); }
GLUE void ShowCursor(void) { TRAP(0xA853, ""); }
GLUE void MoveTo(short h, short v) { TRAP(0xA893, PUSH_W(0) PUSH_W(1), ARG(h), ARG(v)); }
GLUE void LineTo(short h, short v) { TRAP(0xA891, PUSH_W(0) PUSH_W(1), ARG(h), ARG(v)); }
GLUE void PaintRect(const Rect *rect) { TRAP(0xA8A2, PUSH_L(0), ARG(rect)); }
GLUE void EraseRect(const Rect *rect) { TRAP(0xA8A3, PUSH_L(0), ARG(rect)); }
GLUE void TextFont(short font) { TRAP(0xA887, PUSH_W(0), ARG(font)); }
GLUE void TextSize(short size) { TRAP(0xA88A, PUSH_W(0), ARG(size)); }

GLUE void DrawText(const char *text, short first, short count)
{
    TRAP(0xA885, PUSH_L(0) PUSH_W(1) PUSH_W(2), ARG(text), ARG(first), ARG(count));
}

#define DrawLiteral(text) DrawText(text, 0, sizeof text - 1)

GLUE int GetOSEvent(short mask, EventRecord *event)
{
    register short d0 __asm__("d0") = mask;
    register EventRecord *a0 __asm__("a0") = event;
    __asm__ volatile(".short 0xA031" : "+d"(d0), "+a"(a0) : : "d1", "d2", "a1", "memory");
    return d0 == 0;
}

#endif
