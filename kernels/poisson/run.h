/* What both methods share: a call in progress, its sums, and how it is judged. */
#ifndef POISSON_RUN_H
#define POISSON_RUN_H

#include "company.h"
#include "level.h"
#include "within.h"

#include <array_parts.h>
#include <crew_choice.h>

/* Scratch that either method uses. An array of sums has a row for each slab. */
typedef struct {
    sluice_array *source; /* f with the boundary values in it */
    sluice_array *sums, *source_sums, *change_sums;
} shared_scratch;

sluice_status shared_scratch_open(const geometry *grid, shared_scratch *made);
void shared_scratch_close(shared_scratch *own);

/* Arrays are in the order of memory. Making a plan is a run with no f or u. */
typedef struct {
    const geometry *grid;
    const shared_scratch *scratch;
    sluice_sequence *sequence;
    crew crew;
    const poisson_host *host; /* NULL in a call of its own */
    company *company;         /* in a call of its own */

    const sluice_poisson_options *options;
    sluice_poisson_outcome *outcome;
    sluice_array *f, *u;
    boundary_terms boundary;
    sluice_array *face_values[GRID_AXES][2];
    bool has_boundary_values;
} poisson_run;

static inline kernel_arguments arguments_for(const poisson_run *run, const kernel *cells,
                                             const void *parameters) {
    return kernel_arguments_of(cells, run->grid->single, parameters);
}

/* Whether the device has all of it, so that its tiles need no room. */
static inline bool run_has_in_place(const poisson_run *run, const sluice_array *array) {
    return run->host ? !run->host->streams : is_in_place(array, run->crew.smallest);
}

/* Sends a finished part of u to where the caller wants it. */
sluice_status run_deliver(const poisson_run *run, sluice_operand part);

/* As a group of its own, on the member of the crew whose turn it is. */
sluice_status run_kernel(const poisson_run *run, int64_t turn, kernel_arguments arguments,
                         const sluice_operand operands[VIEW_COUNT]);

/* Waits for the first `count` rows, and adds them up. */
sluice_status run_read_sums(const poisson_run *run, sluice_array *sums, int64_t count,
                            tally *total);

/* The room for a task's tables, sums, workspace and face values, beside its planes. */
int64_t run_side_room(const poisson_run *run, const level *finest);

/* What the residual is measured against: the norm of f, or that of the right-hand side with the
 * boundary values in it and the mean out of it, whichever is less and is not nothing. */
double run_reference(const poisson_run *run, double f_squares, double source_squares);

/* Notes the mean of f on a singular part, and says whether it is rounding or is to be removed. */
bool run_accepts_mean(const poisson_run *run, double mean, double rms);

/* `where` names the part, or is "". */
sluice_status run_refuse_mean(const poisson_run *run, double mean, const char *where);

double run_epsilon(const poisson_run *run);

#endif
