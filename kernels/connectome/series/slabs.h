/* Passes over the rows of a series, a slab at a time. */
#ifndef CONNECTOME_SLABS_H
#define CONNECTOME_SLABS_H

#include "standardise.h"
#include "windows.h"

#include <crew_choice.h>

typedef struct {
    sluice_array *in;
    const sluice_portion *rows; /* NULL: all of its rows */
    int64_t row_bytes;          /* of the tiles and the workspace that a row takes */
    int64_t fixed_bytes;        /* of those that every task takes */
    double row_flops;
} slab_demand;

typedef struct {
    sluice_sequence *sequence;
    crew members;
    int64_t rows; /* where the last slab ends */
    int64_t slab_rows;
    int64_t first, end; /* of the current slab */
} slab_pass;

sluice_status slab_pass_begin(sluice_context *context, const slab_demand *demand, slab_pass *pass);

/* Moves on, and opens the next slab's group. False after the last. */
bool slab_pass_next(slab_pass *pass);

/* Opens that group again, after calls that have groups of their own. */
void slab_pass_rejoin(const slab_pass *pass);

/* Waits, and returns the first failure. */
sluice_status slab_pass_end(slab_pass *pass);

/* The current slab's rows of `array`. */
sluice_operand slab_of(const slab_pass *pass, sluice_array *array, sluice_access access);

/* The standardise kernel as a task. */
typedef struct {
    sluice_operand in, out; /* `in` has no array if it is `out` */
    sluice_operand spreads; /* this and the next two are optional */
    sluice_array *picks;
    const window_table *window; /* with a single window */
    int64_t first_frame;        /* of the series, with which `in` starts; only for a window */
    int64_t row_step;           /* between the rows of `in` that are taken; 0 is 1 */
    bool ranked, is_residual;
    row_scaling scaling;
} standardising;

sluice_status submit_standardising(sluice_sequence *sequence, const standardising *job);

#endif
