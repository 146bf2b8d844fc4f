/* What the tests of <sluice/groups.h> share. */
#ifndef TESTS_GROUPS_RIG_H
#define TESTS_GROUPS_RIG_H

#include "harness.h"

#include <math.h>
#include <sluice/groups.h>
#include <stdlib.h>
#include <string.h>

extern const char *devices;

enum { MOST_SCANS = 48, MOST_COLUMNS = 3, REGIONS = 18, EDGES = REGIONS * (REGIONS - 1) / 2 };

/* The edges of a matrix by region. */
typedef struct {
    int scans, columns;
    int visits; /* the scans of a subject are adjacent; 0 is no subjects */
    double design[MOST_COLUMNS][MOST_SCANS];
    double values[EDGES][MOST_SCANS];
    sluice_tests tests; /* without its arrays */
} trial;

typedef struct {
    double of[SLUICE_STATISTICS][EDGES];
    sluice_comparison found;
} verdict;

const int32_t *ends_of(int edge);
double normal(uint64_t *seed);

/* Two alternating groups, normal covariates and values, and components beyond a t of 2. */
void make_trial(trial *made, int scans, int columns, uint64_t *seed);

sluice_status try_model(const trial *given, sluice_model **model);
sluice_status try_trial(sluice_context *context, const trial *given, verdict *result);

/* Least squares long-hand, under every permutation within `visits` adjacent scans, or of all. */
void reference_verdict(const trial *given, verdict *result);

void two_groups_under_every_arrangement(void);
void covariates_under_every_permutation(void);
void visits_are_permuted_within_subjects(void);
void subjects_are_exchanged_whole(void);
void counts_keep_their_ties(void);
void values_are_transformed(void);
void flat_and_missing_tests_are_left_out(void);
void a_seed_gives_one_result_everywhere(void);
void planted_edges_are_found(void);
void false_positives_are_held(void);
void wrong_designs_are_refused(void);
void wrong_tests_are_refused(void);
void the_least_budget_works(void);

#endif
