#ifndef BENCH_HEAL_OPTIONS_H
#define BENCH_HEAL_OPTIONS_H

#include "grid/stepping.h"

#include <sluice/tissue.h>

typedef struct {
    stepping_options shared;
    int64_t shape[3]; /* zeros if it is left to the machine */
    int64_t ticks;
    int64_t members; /* 0 for one world, which is no ensemble */
    sluice_parameters *parameters;
} heal_options;

/* The caller destroys the parameters, after a failure too. */
sluice_status heal_options_parse(int argc, char **argv, heal_options *options);

#endif
