/* What the tests of <sluice/regions.h> share. */
#ifndef TESTS_REGIONS_RIG_H
#define TESTS_REGIONS_RIG_H

#include "dense.h"
#include "harness.h"

#include <math.h>
#include <sluice/regions.h>
#include <stdlib.h>
#include <string.h>

extern const char *devices;

/* The first is the default; the others cut everything into several slabs. */
enum { SETTING_COUNT = 3 };
sluice_context *open_setting(int setting);

/* Of a row-major f64 matrix. */
#define AT(x, i, j) (((double *)(x).data)[(i) * (x).leading + (j)])

double noise(uint64_t *seed);

/* Row-major f64 series that share a few signals, with different means and spreads. */
dense related_rows(int64_t rows, int64_t frames, uint64_t seed);

/* With a constant row and one that is not finite. */
void kill_rows(dense x, int64_t constant, int64_t not_finite);

/* Row-major memory that the runtime reaches only as it would a file. */
typedef struct {
    sluice_extent extent;
    void *data;
} stored;

sluice_array *stored_array(sluice_context *context, stored *file);

sluice_status try_series(sluice_context *context, dense x, sluice_cleaning cleaning,
                         sluice_series_source source, sluice_series **series);
sluice_series *series_of(sluice_context *context, dense x, sluice_measure measure, bool in_double);

/* Long-hand, with `weights` for the frames; one with none is left out. NULL: all count. */
dense reference_matrix(dense x, const double *weights, sluice_measure measure,
                       sluice_region_options options);

/* The largest difference; NaN if there is one. */
double largest_error(const double *first, const double *second, int64_t count);

void cleaning_is_least_squares(void);
void wrong_cleanings_are_refused(void);
void means_in_any_form(void);
void matrices_of_every_measure(void);
void shrinkage_is_estimated(void);
void singular_matrices_are_refused(void);
void windows_of_every_measure(void);
void centrality_is_the_leading_eigenvector(void);
void planted_states_are_recovered(void);
void states_of_noise_are_repeatable(void);
void equal_windows_leave_no_state_empty(void);
void wrong_arguments_are_refused(void);
void small_problems_start_no_card(void);
void the_least_budgets_work(void);
void failed_launches_are_reported(void);

#endif
