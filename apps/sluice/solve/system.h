/* A X = B, with the checks that keep a wrong answer from passing as a good one. */
#ifndef APPS_SOLVE_SYSTEM_H
#define APPS_SOLVE_SYSTEM_H

#include "factors.h"

typedef struct {
    sluice_context *context;
    solve_method method;
    sluice_array *a, *b, *x;     /* none is empty */
    const char *a_name, *b_name; /* for messages */
    bool allows_inaccurate;      /* a bad condition or residual is only a warning */
} linear_system;

typedef struct {
    double rcond;
    double scaled_residual; /* the worst column's |b - A x| / (|A| |x| eps), in 1-norms */
    bool is_accurate;
} solution_quality;

sluice_status solve_system(const linear_system *system, solution_quality *quality);

#endif
