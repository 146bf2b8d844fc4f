/* Walks the same box of two or three strided places as runs that are contiguous in all of them. */
#ifndef SLUICE_ROWS_H
#define SLUICE_ROWS_H

#include "box.h"

enum { MAX_PLACES = 3 };

typedef struct {
    char *data;
    int64_t strides[AXES]; /* in elements */
} place;

/* `at` is the place of `whole`. */
static inline place place_within(place at, int64_t element_bytes, const sluice_box *whole,
                                 const sluice_box *part) {
    for (int d = 0; d < AXES; d++)
        at.data += (part->lo[d] - whole->lo[d]) * at.strides[d] * element_bytes;
    return at;
}

/* `count` runs of `run_bytes` each, `pitch` bytes apart, starting `offset` bytes into each place.
 */
typedef struct {
    int64_t run_bytes, count;
    int64_t pitch[MAX_PLACES], offset[MAX_PLACES];

    int outer_axes;
    int64_t lengths[AXES + 1], index[AXES + 1];
    int64_t steps[AXES + 1][MAX_PLACES];
} rows;

rows rows_first(const sluice_box *box, int64_t element_bytes, const int64_t *const *strides,
                int place_count);
bool rows_next(rows *walk);

void place_copy(const sluice_box *box, int64_t element_bytes, const place *to, const place *from);

/* to = beta * addend + partial. `to` may be either of the others. */
void place_merge(const sluice_box *box, sluice_type type, const place *to, sluice_scalar beta,
                 const place *addend, const place *partial);

#endif
