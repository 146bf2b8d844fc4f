/* What the tests of <sluice/parcels.h> share. */
#ifndef TESTS_PARCELS_RIG_H
#define TESTS_PARCELS_RIG_H

#include "harness.h"

#include <math.h>
#include <sluice/parcels.h>
#include <stdlib.h>
#include <string.h>

extern const char *devices;

enum { MOST_ROWS = 1000, MOST_SUBJECTS = 12 };

typedef struct {
    int64_t rows;
    int32_t voxels[MOST_ROWS][3];
    int32_t labels[MOST_ROWS];
    int64_t sizes[MOST_ROWS];
    double homogeneities[MOST_ROWS];
    bool is_nested;
    int64_t smoothing;
    sluice_parcels found;
} brain;

/* That percentage of a box, at random. */
void fill_box(brain *mask, int64_t i, int64_t j, int64_t k, int64_t percent, uint64_t *seed);

bool do_touch(const brain *mask, int64_t row, int64_t other);

/* Dense and row-major, with the same values in CSR form. */
typedef struct {
    int64_t rows, columns;
    float *values, *data;
    int32_t *indices, *counts;
    int64_t *indptr;
} matrix;

matrix new_matrix(int64_t rows, int64_t columns);
void free_matrix(matrix *x);

/* Symmetric counts. Two voxels in the same octant of a cube of 8 are joined with the first
 * percentage, and others with the second. */
matrix planted_matrix(const brain *mask, int64_t within, int64_t between, uint64_t *seed);
int octant_of(const brain *mask, int64_t row);

typedef enum { DENSE, DENSE_BY_COLUMN, FULL_COUNTS, UPPER, FORM_COUNT } form;

/* Only a symmetric matrix has the second form or the last. */
sluice_profiles profiles_of(sluice_context *context, matrix *x, form as);

/* Destroys the subjects' arrays. */
sluice_status parcellate_group(sluice_context *context, brain *mask,
                               const sluice_profiles *subjects, int64_t subject_count, int64_t k);
sluice_status parcellate(sluice_context *context, brain *mask, matrix *x, form as, int64_t k);

void parcels_are_those_of_plain_ward(void);
void every_form_and_budget_gives_the_same_labels(void);
void settled_borders_are_truer_than_nested_ones(void);
void smoothing_finds_bundles_wider_than_their_profiles(void);
void a_group_shows_what_no_subject_does(void);
void parcels_of_any_mask_are_contiguous(void);
void equal_profiles_give_even_parcels(void);
void islands_and_empty_rows(void);
void wrong_arguments_are_refused(void);
void the_least_budgets_work(void);
void failed_launches_are_reported(void);

#endif
