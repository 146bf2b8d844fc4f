/* What a call of heal asks for, once its options, files and any resumed run are put together. */
#ifndef APPS_HEAL_STUDY_H
#define APPS_HEAL_STUDY_H

#include "arguments.h"
#include "doses.h"
#include "inputs.h"
#include "simulation/changes.h"
#include "simulation/stamp.h"

typedef struct {
    job *run;
    const heal_arguments *asked;

    /* From the options, or else the parameter file and --set. */
    const char *files[NAMED_FILES];
    int64_t size[3];         /* zeros if not given */
    int64_t seed, last_tick; /* or NOT_GIVEN, until the study is prepared */
    sluice_parameters *parameters;
    dose_list doses;

    sluice_tissue_setup setup;
    model_state state;
    tissue_inputs inputs;
    observations seen;

    sluice_input *resumed; /* or NULL; it is closed once the world is made */
    run_stamp stamp;
    parameter_changes changes;
} heal_study;

/* Before the start: reads and checks all but the values of the fields. The job owns the study. */
sluice_status prepare_study(job *run, const heal_arguments *asked, heal_study **prepared);

#endif
