#ifndef APPS_FIBRES_ARGUMENTS_H
#define APPS_FIBRES_ARGUMENTS_H

#include <argp.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *dwi, *mask;
    const char *bvals, *bvecs, *grad; /* the first two, or the last */
    int64_t most_fibres;
    bool resample;
} fibres_arguments;

extern const struct argp fibres_argp;

#endif
