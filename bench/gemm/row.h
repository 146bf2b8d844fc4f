/* What rows on memory and rows on files share: the sweep, the plan, and the runtime's counters. */
#ifndef BENCH_GEMM_ROW_H
#define BENCH_GEMM_ROW_H

#include "state.h"

/* Starts a problem whose operands are at `place`, and expands its sweep. */
sluice_status begin_problem(gemm_state *state, const gemm_shape *shape, const char *place);

/* Sums over a row's timed calls. */
typedef struct {
    double seconds;
    double bytes_to_device, bytes_from_device;
    double card_busy_seconds, card_seconds;
    double cpu_flops, flops;
    int64_t peak_device_bytes, peak_host_bytes;
    double bytes_read;
    int calls;
    sluice_gemm_plan plan; /* of the last call */
} row_tally;

/* Adds the context's counters, which were reset before a call that took `seconds`. */
void tally_call(row_tally *tally, sluice_context *context, double seconds);

/* Sets the plan and the bytes moved in a row that has its "seconds", and if it is a timing, its
 * rates and its share of the ceiling. */
void row_set_figures(const gemm_state *state, const sweep_point *point, const row_tally *tally,
                     json_t *row);

/* A multiplier that calls sluice_dgemm(). `self` is the context. */
sluice_status multiply_by_sluice(void *self, const gemm_call *call, double *seconds);

/* Whether any device set has a card, real or simulated. */
bool has_any_card(const gemm_state *state);

#endif
