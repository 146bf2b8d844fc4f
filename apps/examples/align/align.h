/* Smith-Waterman local alignment with affine gaps, in memory that grows with the lengths' sum. */
#ifndef EXAMPLES_ALIGN_H
#define EXAMPLES_ALIGN_H

#include <sluice/task.h>

/* A gap of n letters costs GAP_OPEN + (n - 1) GAP_EXTEND. */
enum { MATCH = 2, MISMATCH = -3, GAP_OPEN = 7, GAP_EXTEND = 2 };

typedef struct {
    const uint8_t *letters;
    int64_t length;
} text;

/* An alignment's score, and the places of its last letters, from 1. All are 0 if nothing matches.
 * Of equal scores, the one that ends first in the second text wins, and then in the first. */
typedef struct {
    int64_t score, row, column;
} alignment;

/* The first text runs down the rows of the score matrix, and the second along its columns. */
sluice_status align(sluice_context *context, text first, text second, alignment *best);

#endif
