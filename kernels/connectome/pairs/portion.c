/* Which rows are a rank's own. */
#include "pairing.h"

#include <math.h>

/* The rows from there on are a triangle too, which has the pairs of the parts that are left. */
static int64_t start_in_triangle(int64_t rows, int parts, int index) {
    return rows - llround((double)rows * sqrt((double)(parts - index) / parts));
}

sluice_portion sluice_correlate_portion(int64_t rows, const sluice_selection *selection, int parts,
                                        int index) {
    if (!selection || selection->rule == SLUICE_TOP_K)
        return sluice_portion_of(rows, 1, parts, index);
    int64_t first = start_in_triangle(rows, parts, index);
    return (sluice_portion){first, start_in_triangle(rows, parts, index + 1) - first};
}

sluice_portion own_rows(const sluice_pairs *pairs, const sluice_selection *selection) {
    return sluice_correlate_portion(pairs->rows->info.rows, selection,
                                    sluice_ranks_count(pairs->ranks),
                                    sluice_ranks_index(pairs->ranks));
}
