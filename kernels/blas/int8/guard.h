/* Whether a product of two panels may run on INT8 units. docs/int8.md derives the rules. */
#ifndef SLUICE_INT8_GUARD_H
#define SLUICE_INT8_GUARD_H

#include "steps.h"

#include <stdbool.h>

enum { FEWEST_TERMS = 32 }; /* in an entry; with fewer, a native product is all but exact */

/* The fewest that are as accurate as a native product; 0 if none are. */
int guard_count_moduli(const evidence *found, int64_t depth, bool sums_apart);

#endif
