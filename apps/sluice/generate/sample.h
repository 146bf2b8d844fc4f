/* What the kinds of `sluice generate` share. Each lists these options in its own words. */
#ifndef APPS_SAMPLE_H
#define APPS_SAMPLE_H

#include "job/job.h"

enum { OPTION_SHAPE = FIRST_OPTION, OPTION_TYPE, OPTION_SEED, OPTION_NAME, FIRST_KIND_OPTION };

typedef struct {
    int most_axes;
    sluice_extent extent;
    bool has_type;
    int64_t seed;
    const char *name;
} sample_arguments;

/* ARGP_ERR_UNKNOWN for any other key. */
error_t parse_sample_option(sample_arguments *sample, int key, const char *text,
                            const struct argp_state *state);

/* Starts the job and its progress, and adds the dataset. `values` says what it will hold, and is
 * the JSON field `key`. */
sluice_status start_sample(job *run, const sample_arguments *sample, const char *key,
                           const char *values, sluice_array **array);

#endif
