#include "state.h"

#include "parameters/file.h"

static bool is_count(int column) {
    return column >= SLUICE_CELLS && column < SLUICE_NEW_COLLAGEN;
}

const series_form tissue_series = {SLUICE_SERIES_COUNT,
                                   sluice_tissue_series_name,
                                   sluice_tissue_series_unit,
                                   is_count,
                                   "hours",
                                   HOURS_A_TICK,
                                   NULL};

int tissue_parameter(const char *name) {
    int index = 0;
    sluice_parameters_find(sluice_tissue_parameters(), name, &index);
    return index;
}

sluice_status create_tissue_parameters(job *run, sluice_parameters **parameters) {
    SLUICE_TRY(sluice_parameters_create(sluice_tissue_parameters(), parameters));
    return own_parameters(run, *parameters);
}

sluice_status copy_tissue_parameters(job *run, const sluice_parameters *parameters,
                                     sluice_parameters **copy) {
    SLUICE_TRY(sluice_parameters_copy(parameters, copy));
    return own_parameters(run, *copy);
}

static sluice_status export_world(void *world, int64_t step, sluice_array *const *arrays) {
    const sluice_tissue_sample sample = {.step = {step, step, step}};
    return sluice_tissue_export(world, &sample, arrays);
}

sluice_status describe_tissue_state(job *run, model_state *state) {
    *state = (model_state){.field_count = SLUICE_FIELD_COUNT, .export = export_world};
    for (int field = 0; field < SLUICE_FIELD_COUNT; field++) {
        state->fields[field].type = sluice_tissue_field_type(field);
        SLUICE_TRY(job_format(run, &state->fields[field].dataset, "/state/%s",
                              sluice_tissue_field_name(field)));
    }
    return SLUICE_OK;
}

static sluice_status destroy_world(void *world) {
    sluice_tissue_destroy(world);
    return SLUICE_OK;
}

sluice_status create_tissue(job *run, const sluice_tissue_setup *setup, int64_t ticks,
                            sluice_tissue **world) {
    SLUICE_TRY(sluice_tissue_create(job_context(run), setup, ticks, world));
    return job_defer(run, destroy_world, *world);
}
