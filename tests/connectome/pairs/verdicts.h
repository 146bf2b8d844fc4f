/* Each makes a call, and holds its result to the f64 matrix of r or of covariances. On ranks, each
 * judges its own rows. */
#ifndef TESTS_PAIR_VERDICTS_H
#define TESTS_PAIR_VERDICTS_H

#include "reference.h"

/* Returns the largest error. */
double check_dense(sluice_context *context, const sluice_pairs *pairs, table expected);

void check_selection(const sluice_pairs *pairs, const sluice_selection *selection, table expected);

/* With no sink. */
void check_maps(const sluice_pairs *pairs, const sluice_selection *selection, table expected);

/* A random selection of each kind. */
void check_every_rule(uint64_t *state, const sluice_pairs *pairs, table expected, bool has_maps);

#endif
