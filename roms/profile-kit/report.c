/* The classic report. */
#include "kit.h"

enum { NAME_COLUMNS = 20, COUNT_COLUMNS = 9, SHARE_COLUMNS = 10 };

INLINE Row **vblp_bucket_of(const Name *name)
{
    unsigned short hash = 0;
    short i;
    for (i = 0; i < name->length; i++)
        hash += hash + hash + name->text[i];
    return &vblp_counts.buckets[hash % BUCKETS];
}

UNPROFILED static int vblp_is_named(const Row *row, const Name *wanted)
{
    Name name;
    short i;

    vblp_name(row->routine, &name);
    if (name.length != wanted->length)
        return 0;
    for (i = 0; i < name.length; i++)
        if (name.text[i] != wanted->text[i])
            return 0;
    return 1;
}

/* Leaves one row for each name. Sampling is over, so the buckets are free to be keyed on names. */
UNPROFILED static void vblp_merge_rows(void)
{
    Row *rows = vblp_counts.rows;
    short i, kept = 0;

    vblp_empty_buckets();
    for (i = 0; i < vblp_counts.used; i++) {
        Name name;
        Row **bucket, *same;

        vblp_name(rows[i].routine, &name);
        bucket = vblp_bucket_of(&name);
        for (same = *bucket; same && !vblp_is_named(same, &name);)
            same = same->next_in_bucket;
        if (same) {
            same->samples += rows[i].samples;
        } else {
            rows[kept] = rows[i];
            rows[kept].next_in_bucket = *bucket;
            *bucket = &rows[kept++];
        }
    }
    vblp_counts.used = kept;
}

/* By insertion, which leaves ties in the order first sampled. */
UNPROFILED static void vblp_sort_rows(void)
{
    Row *rows = vblp_counts.rows, *next, *place;

    for (next = rows; next < rows + vblp_counts.used; next++) {
        Row row = *next;
        for (place = next; place > rows; place--) {
            Row *before = place;
            /* Not place[-1], which GCC gets wrong with a 16-bit int. */
            if ((--before)->samples >= row.samples)
                break;
            *place = *before;
        }
        *place = row;
    }
}

UNPROFILED static void vblp_put_spaces(short count)
{
    while (count-- > 0)
        vblp_put(' ');
}

UNPROFILED static void vblp_put_text(const char *text, short columns)
{
    for (; *text; text++, columns--)
        vblp_put(*text == '\n' ? PROFILE_NEWLINE : *text);
    vblp_put_spaces(columns);
}

UNPROFILED static void vblp_put_number(unsigned long number, short columns)
{
    if (number >= 10)
        vblp_put_number(number / 10, columns - 1);
    else
        vblp_put_spaces(columns - 1);
    vblp_put('0' + number % 10);
}

UNPROFILED static void vblp_put_share(unsigned long part, unsigned long whole)
{
    unsigned long tenths = 0;
    short digit;

    if (whole) {
        /* Long division, since 1000 times a day's samples would overflow. */
        tenths = part / whole;
        for (digit = 0; digit < 3; digit++) {
            part = part % whole * 10;
            tenths = tenths * 10 + part / whole;
        }
        /* A half goes to the even digit, as in printf. */
        if (part % whole * 2 + (tenths & 1) > whole)
            tenths++;
    }
    vblp_put_number(tenths / 10, SHARE_COLUMNS - 2);
    vblp_put('.');
    vblp_put('0' + tenths % 10);
}

UNPROFILED static void vblp_put_figures(unsigned long samples, unsigned long total)
{
    vblp_put_number(samples, COUNT_COLUMNS);
    vblp_put_share(samples, total);
    vblp_put_share(samples, total + vblp_counts.unprofiled);
    vblp_put(PROFILE_NEWLINE);
}

UNPROFILED static void vblp_put_rows(unsigned long total)
{
    const Row *row;

    for (row = vblp_counts.rows; row < vblp_counts.rows + vblp_counts.used; row++) {
        Name name;
        short i;

        vblp_name(row->routine, &name);
        for (i = 0; i < name.length; i++)
            vblp_put(name.text[i]);
        vblp_put_spaces(NAME_COLUMNS - name.length);
        vblp_put_figures(row->samples, total);
    }
    if (vblp_counts.without_row) {
        vblp_put_text("(other routines)", NAME_COLUMNS);
        vblp_put_figures(vblp_counts.without_row, total);
    }
    vblp_put_text("Unprofiled", NAME_COLUMNS);
    vblp_put_figures(vblp_counts.unprofiled, total);
}

UNPROFILED static void vblp_put_totals(unsigned long total)
{
    unsigned long grand = total + vblp_counts.unprofiled;

    vblp_put_text("----------------------------------------------------\n", 0);
    vblp_put_text("Total", NAME_COLUMNS);
    vblp_put_number(total, COUNT_COLUMNS);
    vblp_put_share(total, total);
    vblp_put(PROFILE_NEWLINE);
    vblp_put_text("Grand Total", NAME_COLUMNS);
    vblp_put_number(grand, COUNT_COLUMNS);
    vblp_put_share(total, grand);
    vblp_put_share(grand, grand);
    vblp_put_text("\n\nGreatest depth: ", 0);
    if (vblp_block.deepest < 0)
        vblp_put_text("-1", 0);
    else
        vblp_put_number(vblp_block.deepest, 0);
    vblp_put(PROFILE_NEWLINE);
}

UNPROFILED static void vblp_put_warning(const char *text, unsigned long count)
{
    if (count) {
        vblp_put_text(text, 0);
        vblp_put_number(count, 0);
        vblp_put(PROFILE_NEWLINE);
    }
}

UNPROFILED short vblp_write_report(const char *filename)
{
    unsigned long total = vblp_counts.without_row;
    short i;

    vblp_merge_rows();
    vblp_sort_rows();
    for (i = 0; i < vblp_counts.used; i++)
        total += vblp_counts.rows[i].samples;

    vblp_open_file(filename);
    vblp_put_text("Routine Name          Entries   Profile %  Grand %\n"
                  "------------          -------   ---------  -------\n",
                  0);
    vblp_put_rows(total);
    vblp_put_totals(total);
    vblp_put_warning("Samples with no row (raise PROFILE_ROUTINES): ", vblp_counts.without_row);
    vblp_put_warning("Calls too deep to record (raise PROFILE_DEPTH): ", vblp_counts.too_deep);
    vblp_put_warning("Calls with no A6 frame on the main stack: ", vblp_counts.frameless);
    return vblp_close_file();
}
