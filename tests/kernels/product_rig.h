/* Runs a product of small integers through the CBLAS-style calls and compares every element, and
 * every gap between rows, with three plain loops. */
#ifndef TESTS_PRODUCT_RIG_H
#define TESTS_PRODUCT_RIG_H

#include "memory.h"

typedef struct {
    int64_t m, n, k;
    double alpha, beta;
    bool nan_in_a, nan_in_c;
    memory_kind memory[3]; /* of A, B and C: on the last device, or pageable if that is the CPU */
} product_case;

/* Each bit of `variant` flips one thing: the layout, a transpose, the precision, or gaps. */
enum { ROW_MAJOR = 1, TRANS_A = 2, TRANS_B = 4, SINGLE = 8, GAPS = 16, VARIANTS = 32 };

/* Gives the call's status; a wrong element is a failure too. */
sluice_status check_product(sluice_context *context, const product_case *wanted, int variant);

#endif
