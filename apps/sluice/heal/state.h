/* A world of tissue, as the files of a simulation see it. */
#ifndef APPS_HEAL_STATE_H
#define APPS_HEAL_STATE_H

#include "simulation/series.h"
#include "simulation/state.h"

#include <sluice/tissue.h>

#define HEAL_MODEL "heal"
#define HOURS_A_TICK (24.0 / SLUICE_TICKS_A_DAY)

#define DEFAULT_WORLD_SIZE                                                                         \
    { 64, 128, 128 }

extern const series_form tissue_series;

/* The place in the table of a name that it has. */
int tissue_parameter(const char *name);

/* The job owns them. */
sluice_status create_tissue_parameters(job *run, sluice_parameters **parameters);
sluice_status copy_tissue_parameters(job *run, const sluice_parameters *parameters,
                                     sluice_parameters **copy);

/* Leaves the shape and the spacing for the caller, and `fields_of`, which is the world. */
sluice_status describe_tissue_state(job *run, model_state *state);

/* After the start. The job owns the world. */
sluice_status create_tissue(job *run, const sluice_tissue_setup *setup, int64_t ticks,
                            sluice_tissue **world);

#endif
