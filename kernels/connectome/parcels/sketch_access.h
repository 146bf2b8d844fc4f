/* The host reads and writes single sketches in any order, within its budget. It holds as many pages
 * of them as fit, and the runtime spills the others. */
#ifndef CONNECTOME_SKETCH_ACCESS_H
#define CONNECTOME_SKETCH_ACCESS_H

#include "kernels.h"

typedef struct {
    int16_t *sketches; /* NULL unless it is held */
    sluice_hold *hold;
    sluice_access use;
} sketch_page;

typedef struct {
    sluice_array *array;
    int page_bits; /* a page has 2^page_bits rows */
    sketch_page *pages;
    int64_t page_count, held_count, most_held, next_to_go;
} sketch_access;

sluice_status sketch_access_begin(sluice_context *context, sluice_array *array,
                                  sketch_access *access);
void sketch_access_end(sketch_access *access);

/* To sketches that are all in memory, as the one page `whole`. It needs no end. */
sketch_access sketch_access_within(int16_t *sketches, sketch_page *whole);

/* `sketch` lasts until the next call. */
sluice_status reach_sketch(sketch_access *access, int64_t row, sluice_access use, int16_t **sketch);

sluice_status copy_sketch(sketch_access *access, int64_t row, int16_t *copy);
sluice_status put_sketch(sketch_access *access, int64_t row, const int16_t *copy);

/* The hint that it will soon be reached. */
void expect_sketch(const sketch_access *access, int64_t row);

#endif
