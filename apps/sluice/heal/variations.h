/* The values that parameters take in an ensemble, and their combinations. */
#ifndef APPS_HEAL_VARIATIONS_H
#define APPS_HEAL_VARIATIONS_H

#include "job/job.h"

#include <sluice/parameters.h>

typedef struct {
    const sluice_parameter *entry;
    double *values;
    int64_t count;
    int64_t stride; /* between combinations that differ only in its next value */
} variation;

/* `text` is KEY=A,B,C or KEY=LOW:HIGH:COUNT, of at most `most` values. `trial` is left with one of
 * them. The job owns the values. */
sluice_status parse_variation(job *run, const char *option, const char *text, int64_t most,
                              sluice_parameters *trial, variation *varied);

static inline double value_in(const variation *varied, int64_t combination) {
    return varied->values[combination / varied->stride % varied->count];
}

#endif
