/* What the kit's files share. They are C89, for an int of either size, and need no system header. */
#ifndef VBLP_KIT_H
#define VBLP_KIT_H

#include "compiler.h"

/* Entries in the routine stack. */
#ifndef PROFILE_DEPTH
#define PROFILE_DEPTH 256
#endif

/* Rows in the report. Only a routine that is sampled takes one. */
#ifndef PROFILE_ROUTINES
#define PROFILE_ROUTINES 1024
#endif

/* Editors on a Mac want 13. */
#ifndef PROFILE_NEWLINE
#define PROFILE_NEWLINE 10
#endif

typedef unsigned char Byte;
typedef unsigned long Address;

typedef struct {
    Address routine;
    Address return_address;
} Entry;

/* What Entry.routine points to. */
enum { PASCAL_STRING, CODE_ADDRESS };

/* The emulator reads this, so the layout is fixed. It starts with a VBLTask record. */
typedef struct {
    void *queue_link;
    short queue_type;
    void (*task)(void);
    short ticks_to_task;
    short phase;
    unsigned long signature;
    short version;
    short lock;
    short top;
    short capacity;
    short deepest;
    Entry *entries;
    short naming;
} ControlBlock;

typedef char ControlBlockIsPacked[sizeof(ControlBlock) == 34 ? 1 : -1];

typedef struct Row {
    Address routine;
    unsigned long samples;
    struct Row *next_in_bucket;
} Row;

enum { BUCKETS = 128 };

typedef struct {
    unsigned long unprofiled;
    unsigned long without_row; /* samples of routines that found every row taken */
    unsigned long too_deep;    /* calls that found the routine stack full */
    unsigned long frameless;   /* calls whose A6 was not a frame on the application's stack */
    short used;
    Row *buckets[BUCKETS];
    Row rows[PROFILE_ROUTINES]; /* in the order first sampled */
} Counts;

typedef struct {
    short length;
    Byte text[255];
} Name;

/* The top of the 68000's stack when a routine has called its hook. */
typedef struct {
    Address in_routine;
    Address arguments[2];
} HookCall;

extern ControlBlock vblp_block;
extern Counts vblp_counts;

INLINE void vblp_empty_buckets(void)
{
    short i;
    for (i = 0; i < BUCKETS; i++)
        vblp_counts.buckets[i] = 0;
}

UNPROFILED void vblp_name(Address routine, Name *name);
UNPROFILED short vblp_write_report(const char *filename);

/* file.c. After an error the writes do nothing, and closing returns it. */
UNPROFILED void vblp_open_file(const char *filename);
UNPROFILED void vblp_put(Byte character);
UNPROFILED short vblp_close_file(void);

/* The trampolines, and what they call. */
void vblp_exit(void);
UNPROFILED void vblp_push_think(const HookCall *call, Address *slot);
UNPROFILED void vblp_push_mcount(const HookCall *call, Address *slot);
UNPROFILED void vblp_push_instrumented(const HookCall *call, Address *slot);
UNPROFILED void vblp_pop(Address *resume);
UNPROFILED void vblp_sample(void);

#endif
