/* Where the ranks of one selection wait for each other. */
#include "selection.h"

#include <out_of_memory.h>
#include <stdlib.h>

sluice_status meet(selecting *run, sluice_status status) {
    if (!run->all_have_failed)
        status = sluice_ranks_agree(run->ranks, status);
    run->all_have_failed |= status != SLUICE_OK;
    return status;
}

sluice_status meet_and_reduce(selecting *run, sluice_reduction reduction, sluice_type type,
                              void *values, int64_t count) {
    SLUICE_TRY(meet(run, SLUICE_OK));
    return sluice_ranks_reduce(run->ranks, reduction, type, values, count);
}

sluice_status sum_over_earlier_ranks(selecting *run, int64_t own, int64_t *sum) {
    int count = sluice_ranks_count(run->ranks), index = sluice_ranks_index(run->ranks);
    int64_t *sums = calloc(count, sizeof *sums);
    if (!sums)
        return out_of_memory();
    for (int later = index + 1; later < count; later++)
        sums[later] = own;
    sluice_status status = meet_and_reduce(run, SLUICE_SUM, SLUICE_I64, sums, count);
    *sum = sums[index];
    free(sums);
    return status;
}
