/* What `sluice compare` is asked. */
#ifndef APPS_COMPARE_ARGUMENTS_H
#define APPS_COMPARE_ARGUMENTS_H

#include <sluice/groups.h>

enum { TRANSFORM_BY_MEASURE = SLUICE_AS_LOGARITHM + 1 };

/* Text that was not given is NULL. */
typedef struct {
    const char *design, *contrast, *levels, *covariates, *factors, *subject;
    const char *dataset, *states, *mask;
    int transform, tail;
    int64_t permutations, seed;
    double threshold; /* 0 for no components */
    double alpha;
} compare_arguments;

#endif
