/* Where the ranks of one collective call wait for each other. It is not installed.
 *
 * A rank that fails simply returns, as far as the call's last meeting. The others take that for
 * whichever is their next, learn of the failure there, and meet no more. So nothing may pass
 * between them but straight after a meeting. */
#ifndef SLUICE_MEETINGS_H
#define SLUICE_MEETINGS_H

#include <out_of_memory.h>
#include <sluice/ranks.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    sluice_ranks *ranks;
    bool all_have_failed;
} meetings;

static inline sluice_status meet(meetings *among, sluice_status status) {
    if (!among->all_have_failed)
        status = sluice_ranks_agree(among->ranks, status);
    among->all_have_failed |= status != SLUICE_OK;
    return status;
}

static inline sluice_status meet_and_reduce(meetings *among, sluice_reduction reduction,
                                            sluice_type type, void *values, int64_t count) {
    SLUICE_TRY(meet(among, SLUICE_OK));
    return sluice_ranks_reduce(among->ranks, reduction, type, values, count);
}

/* `sum` is of the `own` of the ranks before this one. */
static inline sluice_status meet_and_sum_earlier(meetings *among, int64_t own, int64_t *sum) {
    int count = sluice_ranks_count(among->ranks), index = sluice_ranks_index(among->ranks);
    int64_t *sums = calloc((size_t)count, sizeof *sums);
    if (!sums)
        return meet(among, out_of_memory());
    for (int later = index + 1; later < count; later++)
        sums[later] = own;
    sluice_status status = meet_and_reduce(among, SLUICE_SUM, SLUICE_I64, sums, count);
    *sum = sums[index];
    free(sums);
    return status;
}

#endif
