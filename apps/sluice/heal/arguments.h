#ifndef APPS_HEAL_ARGUMENTS_H
#define APPS_HEAL_ARGUMENTS_H

#include "ensemble.h"
#include "parameters/file.h"
#include "simulation/run_options.h"

/* The files that are named by options, or by keys of the parameter file. */
enum { WORLD_FILE, WOUND_FILE, STRESS_FILE, BASELINE_FILE, OBSERVATIONS_FILE, NAMED_FILES };

/* The first of them hold fields. */
enum { FIELD_FILES = BASELINE_FILE };

/* The further keys that are not parameters. */
enum { SIZE_KEY = NAMED_FILES, SEED_KEY, TICKS_KEY, DOSE_KEY, HEAL_KEYS };

extern const own_key heal_keys[HEAL_KEYS];

typedef struct {
    const char **texts;
    int count;
} repeated_option;

typedef struct {
    const char *parameter_file, *treatment;
    const char *keys[DOSE_KEY];      /* the text of the option of that name, or NULL */
    repeated_option settings, doses; /* each has room for every argument */
    ensemble_arguments members;
    run_options course;
} heal_arguments;

/* Runs a job whose parser fills the heal_arguments. */
sluice_status tissue_job_main(const job_kind *kind, int argc, char **argv);

extern const struct argp heal_argp;

/* Z,Y,X. */
sluice_status parse_world_size(const char *option, const char *text, int64_t *size);

#endif
