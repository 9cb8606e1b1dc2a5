/* One buffered text file, through the File Manager calls that every Macintosh has. */
#include "kit.h"

enum { BAD_NAME = -37, ALREADY_EXISTS = -48, WRITE_PERMISSION = 2 };

/* ParamBlockRec, Inside Macintosh II-98. */
static struct {
    Byte header[18];
    Byte *name;
    short volume;
    short reference;
    Byte version;
    Byte permission;
    long misc;
    union {
        struct {
            Byte *buffer;
            long count;
        } io;
        struct {
            unsigned long type;
            unsigned long creator;
        } finder;
    } u;
    Byte rest[40];
} block;

static Byte name[256];
static Byte buffer[512];
static short buffered;
static short reference;
static short error;

/* Calls leave results in fields that the next would read as arguments. */
UNPROFILED static void *vblp_fresh_block(void)
{
    unsigned short i;
    for (i = 0; i < sizeof block; i++)
        ((Byte *)&block)[i] = 0;
    block.name = name;
    block.reference = reference;
    return &block;
}

INLINE void vblp_keep_first_error(short result)
{
    if (!error)
        error = result;
}

/* The report is of use without its icon, so a failure here is no error. */
INLINE void vblp_mark_as_text(void)
{
    if (vblp_GetFileInfo(vblp_fresh_block()) == 0) {
        block.u.finder.type = 0x54455854;    /* TEXT */
        block.u.finder.creator = 0x74747874; /* ttxt */
        vblp_SetFileInfo(&block);
    }
}

UNPROFILED void vblp_open_file(const char *filename)
{
    short length;

    buffered = reference = 0;
    for (length = 0; length < 255 && filename[length]; length++)
        name[length + 1] = filename[length];
    name[0] = length;

    error = filename[length] ? BAD_NAME : vblp_Create(vblp_fresh_block());
    if (error == 0)
        vblp_mark_as_text();
    else if (error != ALREADY_EXISTS)
        return;

    vblp_fresh_block();
    block.permission = WRITE_PERMISSION;
    error = vblp_Open(&block);
    if (error == 0) {
        reference = block.reference;
        error = vblp_SetEOF(vblp_fresh_block());
    }
}

UNPROFILED static void vblp_flush(void)
{
    if (!error) {
        vblp_fresh_block();
        block.u.io.buffer = buffer;
        block.u.io.count = buffered;
        error = vblp_Write(&block);
    }
    buffered = 0;
}

UNPROFILED void vblp_put(Byte character)
{
    if (buffered == sizeof buffer)
        vblp_flush();
    buffer[buffered++] = character;
}

UNPROFILED short vblp_close_file(void)
{
    if (reference) {
        vblp_flush();
        vblp_keep_first_error(vblp_Close(vblp_fresh_block()));
        vblp_keep_first_error(vblp_FlushVol(vblp_fresh_block()));
    }
    return error;
}
