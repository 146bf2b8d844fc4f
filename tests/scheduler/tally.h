/* The operations of the lanes' tests. Each output depends on its input, on the frame's counts and
 * on every frame before it, so one that is lost, repeated or stale shows. */
#ifndef TESTS_TALLY_H
#define TESTS_TALLY_H

#include "mix.h"

#include <sluice/lane.h>

typedef struct {
    int64_t salt;
    int64_t count; /* of elements, which are I64 */
} tally_arguments;

ANYWHERE void tally_element(const tally_arguments *arguments, const int64_t *input, int64_t *sums,
                            int64_t *output, const int64_t *counts, int64_t i) {
    sums[i] += input[i];
    output[i] = sums[i] + arguments->salt + 1000 * counts[0] + 1000000 * counts[1];
}

LINKED_WITH_C sluice_status tally_on_card(const sluice_call *call);

/* An ordinary kernel, which negates the output by way of a workspace of that size. */
LINKED_WITH_C sluice_status negate_on_card(const sluice_call *call);

#endif
