/* From dense rows of counts to sparse ones. */
#include "kernels.h"

#include <common/teams/lanes.h>

typedef struct {
    int32_t at[RUN];
} __attribute__((aligned(16), may_alias)) count_run;

ELEMENTAL int visited_in(const count_run *counts) {
    int visited = 0;
    UNROLLED_ON_CARD
    for (int i = 0; i < RUN; i++)
        visited += counts->at[i] != 0;
    return visited;
}

ELEMENTAL void measure_rows(const row_parameters *given, int64_t segment) {
    const count_run *runs = (const count_run *)(given->counts + segment * SEGMENT) + lane();
    int visited = 0;
    UNROLLED_ON_CARD
    for (int i = 0; i < SEGMENT / RUN; i += LANES) {
        const count_run counts = runs[i];
        visited += visited_in(&counts);
    }
    visited = team_sum(visited);
    if (lane() == 0)
        given->lengths[segment] = visited;
}
TEAM_KERNEL(measure_rows, row_parameters);

ELEMENTAL void pack_rows(const row_parameters *given, int64_t segment) {
    const count_run *runs = (const count_run *)(given->counts + segment * SEGMENT);
    int64_t at = given->offsets[segment], end = given->offsets[segment + 1];
    int32_t first = (int32_t)(segment * SEGMENT % given->pitch);
    for (int32_t run = lane(); at < end; run += LANES) {
        const count_run counts = runs[run];
        int total = 0;
        int64_t own = at + team_scan(visited_in(&counts), &total);
        at += total;
        UNROLLED_ON_CARD
        for (int i = 0; i < RUN; i++) {
            if (total == 0 || counts.at[i] == 0)
                continue;
            int32_t column = given->indices[own] = first + run * RUN + i;
            given->data[own++] = counts.at[i];
            if (given->visits)
                add_shared(&given->visits[given->targets[column]], counts.at[i]);
        }
    }
}
TEAM_KERNEL(pack_rows, row_parameters);
