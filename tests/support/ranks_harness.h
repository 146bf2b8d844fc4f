/* What the CUnit programs that run under MPI share. */
#ifndef TESTS_RANKS_HARNESS_H
#define TESTS_RANKS_HARNESS_H

#include "harness.h"

/* Starts MPI and runs the cases with *world set. A case that fails on one rank ends the job. */
int run_on_ranks(sluice_ranks **world, const test_case *cases, size_t count);

#endif
