/* What a run that resumes must keep as it was. */
#ifndef APPS_SIMULATION_RESUMED_H
#define APPS_SIMULATION_RESUMED_H

#include "parameters/file.h"
#include "stamp.h"

typedef struct {
    job *run;
    sluice_input *input;
    const run_stamp *stamp;
    const char *anew; /* the option that starts a new run from a file's fields */
} resumed_run;

sluice_status check_resumable(resumed_run from, int64_t most_ticks);

/* `seed` may be NOT_GIVEN. */
sluice_status keep_seed(resumed_run from, int64_t seed);

sluice_status keep_parameters(resumed_run from, const sluice_parameters *stored,
                              const sluice_parameters *given, bool (*is_fixed)(const char *name));

/* The names of the files that a run began with, as attributes of /inputs. Each may be NULL. */
sluice_status save_input_names(sluice_output *output, const own_key *keys, const char *const *files,
                               int count);

/* Refuses `files` that are not those, and then puts those in their place. */
sluice_status keep_input_names(resumed_run from, const own_key *keys, const char **files,
                               int count);

#endif
