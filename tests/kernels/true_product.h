/* Two results for the f64 product A B', beside one made in double-double arithmetic. */
#ifndef TESTS_TRUE_PRODUCT_H
#define TESTS_TRUE_PRODUCT_H

#include "dense.h"

/* Relative to |A||B| entry by entry, in units of 2^-53. */
typedef struct {
    double largest, rms;
} product_error;

typedef struct {
    product_error tested, native; /* of up to 256 rows by 256 columns, where native is finite */
    int64_t different;            /* entries of the whole that are not native's */
    int64_t astray;               /* those that differ by more than any rounding could */
} comparison;

comparison compare_products(dense a, dense b, dense tested, dense native);

#endif
