/* The VBL task that counts, and the two calls that start and stop it. */
#include "kit.h"
#include "profile.h"

Counts vblp_counts;

static short sampling;

INLINE void vblp_count(Address routine)
{
    Row **bucket = &vblp_counts.buckets[(routine >> 1) % BUCKETS];
    Row *row = *bucket;

    while (row && row->routine != routine)
        row = row->next_in_bucket;
    if (!row) {
        /* The Memory Manager cannot be called at interrupt time, so the table cannot grow. */
        if (vblp_counts.used == PROFILE_ROUTINES) {
            vblp_counts.without_row++;
            return;
        }
        row = &vblp_counts.rows[vblp_counts.used++];
        row->routine = routine;
        row->samples = 0;
        row->next_in_bucket = *bucket;
        *bucket = row;
    }
    row->samples++;
}

UNPROFILED void vblp_sample(void)
{
    vblp_block.ticks_to_task = 1;
    if (vblp_block.lock)
        return;
    if (vblp_block.top < 0)
        vblp_counts.unprofiled++;
    else
        vblp_count(vblp_block.entries[vblp_block.top].routine);
}

INLINE void vblp_stop(void)
{
    if (sampling)
        vblp_VRemove(&vblp_block);
    sampling = 0;
}

UNPROFILED void vblp_start(void)
{
    /* Installing the task afresh is also what tells the emulator to clear its counts. */
    vblp_stop();
    vblp_empty_buckets();
    vblp_counts.used = 0;
    vblp_counts.unprofiled = vblp_counts.without_row = 0;
    vblp_counts.too_deep = vblp_counts.frameless = 0;
    vblp_block.deepest = vblp_block.top;
    vblp_block.task = VBL_TASK;
    vblp_block.ticks_to_task = 1;
    sampling = vblp_VInstall(&vblp_block) == 0;
}

UNPROFILED short vblp_end(const char *filename)
{
    vblp_stop();
    return vblp_write_report(filename);
}

#ifdef HAS_ALIASES
/* Aliases, so that every MacsBug name in the kit has the same prefix. */
void start_profile(void) __attribute__((alias("vblp_start")));
short end_profile(const char *filename) __attribute__((alias("vblp_end")));
#endif
