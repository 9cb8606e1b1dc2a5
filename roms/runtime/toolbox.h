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
#define SCRATCH "d0", "d1", "d2", "a0", "a1", "memory"
#define TRAP(word, pushes, ...) __asm__ volatile(pushes ".short " #word : : __VA_ARGS__ : SCRATCH)

GLUE void InitGraf(GrafPort **thePort) { TRAP(0xA86E, PUSH_L(0), ARG(thePort)); }
GLUE void InitFonts(void) { TRAP(0xA8FE, ""); }
GLUE void OpenPort(GrafPort *port) { TRAP(0xA86F, PUSH_L(0), ARG(port)); }
GLUE void HideCursor(void) { TRAP(0xA852, ""); }
GLUE void ShowCursor(void) { TRAP(0xA853, ""); }
GLUE void MoveTo(short h, short v) { TRAP(0xA893, PUSH_W(0) PUSH_W(1), ARG(h), ARG(v)); }
GLUE void LineTo(short h, short v) { TRAP(0xA891, PUSH_W(0) PUSH_W(1), ARG(h), ARG(v)); }
GLUE void PaintRect(const Rect *rect) { TRAP(0xA8A2, PUSH_L(0), ARG(rect)); }
GLUE void EraseRect(const Rect *rect) { TRAP(0xA8A3, PUSH_L(0), ARG(rect)); }
GLUE void HidePen(void) { TRAP(0xA896, ""); }
GLUE void ShowPen(void) { TRAP(0xA897, ""); }
GLUE void ClipRect(const Rect *rect) { TRAP(0xA87B, PUSH_L(0), ARG(rect)); }
GLUE void SetClip(void *region) { TRAP(0xA879, PUSH_L(0), ARG(region)); }
GLUE void TextFont(short font) { TRAP(0xA887, PUSH_W(0), ARG(font)); }
GLUE void TextSize(short size) { TRAP(0xA88A, PUSH_W(0), ARG(size)); }

GLUE void DrawText(const char *text, short first, short count)
{
    TRAP(0xA885, PUSH_L(0) PUSH_W(1) PUSH_W(2), ARG(text), ARG(first), ARG(count));
}

#define DrawLiteral(text) DrawText(text, 0, sizeof text - 1)

GLUE short TextWidth(const char *text, short first, short count)
{
    short width;
    __asm__ volatile("clr.w -(%%sp)\n\t" PUSH_L(1) PUSH_W(2) PUSH_W(3) ".short 0xA886\n\tmove.w (%%sp)+,%0"
                     : "=r"(width) : ARG(text), ARG(first), ARG(count) : SCRATCH);
    return width;
}

GLUE void *NewRgn(void)
{
    void *region;
    __asm__ volatile("clr.l -(%%sp)\n\t.short 0xA8D8\n\tmove.l (%%sp)+,%0" : "=r"(region) : : SCRATCH);
    return region;
}

GLUE void RectRgn(void *region, const Rect *rect)
{
    TRAP(0xA8DF, PUSH_L(0) PUSH_L(1), ARG(region), ARG(rect));
}

GLUE void DiffRgn(void *a, void *b, void *result)
{
    TRAP(0xA8E6, PUSH_L(0) PUSH_L(1) PUSH_L(2), ARG(a), ARG(b), ARG(result));
}

/* An OS trap from D0 to A0. */
#define POINTER_TRAP(word, argument) ({ \
    register long d0 __asm__("d0") = argument; \
    register void *a0 __asm__("a0"); \
    __asm__ volatile(".short " #word : "+d"(d0), "=a"(a0) : : "d1", "d2", "a1", "memory"); \
    a0; \
})

GLUE void *NewHandle(long size) { return POINTER_TRAP(0xA122, size); }
/* The 64K ROM's form, which tells a Toolbox trap from an OS trap by its number. */
GLUE void *GetTrapAddress(unsigned short trap) { return POINTER_TRAP(0xA146, trap); }

GLUE int GetOSEvent(short mask, EventRecord *event)
{
    register short d0 __asm__("d0") = mask;
    register EventRecord *a0 __asm__("a0") = event;
    __asm__ volatile(".short 0xA031" : "+d"(d0), "+a"(a0) : : "d1", "d2", "a1", "memory");
    return d0 == 0;
}

#endif
