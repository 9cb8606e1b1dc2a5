/* Turns a routine on the stack into its name. */
#include "kit.h"

enum { RTS = 0x4E75, JMP_A0 = 0x4ED0, RTD = 0x4E74, LINK_A6 = 0x4E56 };

/* A near segment is no longer than this. */
#define LONGEST_ROUTINE 0x8000L

INLINE int vblp_is_name_character(Byte c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           c == '_' || c == '%' || c == '.' || c == ' ';
}

/* Appends the characters, less any padding, if they are all fit for a name. The first `flagged`
   of them use their high bit for something else. */
UNPROFILED static int vblp_append(Name *name, const Byte *text, short length, short flagged)
{
    short i;
    for (i = 0; i < length; i++) {
        Byte c = i < flagged ? text[i] & 0x7F : text[i];
        if (!vblp_is_name_character(c))
            return 0;
        name->text[name->length++] = c;
    }
    while (name->length > 0 && name->text[name->length - 1] == ' ')
        name->length--;
    return name->length > 0;
}

UNPROFILED static int vblp_read_macsbug_name(const Byte *at, Name *name)
{
    name->length = 0;
    if (at[0] == 0x80)
        return vblp_append(name, at + 2, at[1], 0);
    if (at[0] > 0x80 && at[0] < 0xA0)
        return vblp_append(name, at + 1, at[0] - 0x80, 0);
    if (at[1] < 0x80)
        return vblp_append(name, at, 8, 1);
    /* Object Pascal stores the method and then the class. */
    if (!vblp_append(name, at + 8, 8, 0))
        return 0;
    name->text[name->length++] = '.';
    return vblp_append(name, at, 8, 2);
}

UNPROFILED static int vblp_find_macsbug_name(Address routine, Name *name)
{
    const unsigned short *code = (const unsigned short *)routine;

    while ((Address)code - routine < LONGEST_ROUTINE) {
        unsigned short word = *code++;
        const unsigned short *after = word == RTD ? code + 1 : code;
        if (word != RTS && word != JMP_A0 && word != RTD)
            continue;
        if (vblp_read_macsbug_name((const Byte *)after, name))
            return 1;
        /* The next routine has begun, and the next name is its own. */
        if (*after == LINK_A6)
            break;
    }
    return 0;
}

UNPROFILED void vblp_name(Address routine, Name *name)
{
    short i;

    if (vblp_block.naming == PASCAL_STRING) {
        const Byte *string = (const Byte *)routine;
        name->length = string[0];
        for (i = 0; i < name->length; i++)
            name->text[i] = string[i + 1];
    } else if (!vblp_find_macsbug_name(routine, name)) {
        name->length = 9;
        name->text[0] = '$';
        for (i = 8; i > 0; i--, routine >>= 4)
            name->text[i] = "0123456789ABCDEF"[routine & 15];
    }
}
