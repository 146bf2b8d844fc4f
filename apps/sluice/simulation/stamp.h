/* The root attributes that say which run a file is of, and how far that had come. */
#ifndef APPS_SIMULATION_STAMP_H
#define APPS_SIMULATION_STAMP_H

#include <sluice/results.h>

typedef enum { RUN_OUTPUT, RUN_CHECKPOINT, RUN_SNAPSHOT, RUN_FILE_KINDS } run_file_kind;

typedef struct {
    const char *model; /* such as "heal" */
    run_file_kind kind;
    int64_t tick, last_tick;
    int64_t seed; /* which every output has anyway */
} run_stamp;

sluice_status save_stamp(const run_stamp *stamp, sluice_output *output);

/* Refuses a file that is not from a run of `model`, or is in a later format. */
sluice_status load_stamp(sluice_input *input, const char *model, run_stamp *stamp);

#endif
