/* What a call of flow asks for, once its case, options, files and any resumed run are put together,
 * and the flow that is made of it. */
#ifndef APPS_FLOW_STUDY_H
#define APPS_FLOW_STUDY_H

#include "arguments.h"
#include "simulation/changes.h"
#include "simulation/stamp.h"

#include <sluice/flow_cells.h>

#define FLOW_MODEL "flow"

enum { AXIS_Z, AXIS_Y, AXIS_X, AXES };

/* In the library's order (z, y, x). All zeros is none. */
typedef struct {
    sluice_suspension suspension;
    sluice_mesh_size rest;
    sluice_input *file; /* and the dataset of the positions, if they are given */
    const char *dataset;
    /* Each is (cell, vertex, 3). The first two follow the flow whenever it is read. */
    double *positions, *guess, *spare;
    double *pull; /* of a lone cell: the forces for each pN of `force` */
    sluice_cell_measures *measures;
} study_cells;

typedef struct {
    job *run;
    const flow_arguments *asked;

    /* From the options, or else the parameter file and --set. */
    const char *keys[FLOW_KEYS];
    flow_case which;
    case_table preset;
    sluice_parameters *given, *parameters; /* the first has only the user's own set */
    int64_t size[AXES];                    /* the first `size_count` were given */
    int size_count;
    int64_t seed, last_step; /* or NOT_GIVEN */

    sluice_flow_setup setup;
    const sluice_dataset_info *fields[SLUICE_FLOW_FIELD_COUNT]; /* to start from, or NULL */
    const sluice_dataset_info *vessel_file;                     /* or NULL */
    sluice_array *vessel; /* scratch of f64, which the setup has as its mask or wall distance */
    study_cells cells;
    sluice_flow *flow;

    sluice_input *resumed; /* or NULL; it is closed once the flow is made */
    sluice_parameters *stored;
    run_stamp stamp;
    parameter_changes changes;
} flow_study;

static inline double value_of(const flow_study *study, flow_parameter key) {
    return sluice_parameters_values(study->parameters)[key];
}

static inline bool differs_from_case(const flow_study *study, flow_parameter key) {
    return value_of(study, key) != study->preset.entries[key].standard;
}

static inline sluice_status set_value(flow_study *study, flow_parameter key, double value) {
    return sluice_parameters_set(study->parameters, study->preset.entries[key].name, value);
}

static inline bool has_own_vessel(const flow_study *study) {
    return study->keys[MASK_FILE] || study->keys[WALL_FILE];
}

static inline bool has_vessel(const flow_study *study) {
    return has_own_vessel(study) || value_of(study, FLOW_GEOMETRY) == TUBE;
}

static inline double grid_cells(const flow_study *study) {
    const int64_t *shape = study->setup.shape;
    return (double)shape[AXIS_Z] * (double)shape[AXIS_Y] * (double)shape[AXIS_X];
}

/* Before the start: reads and checks all but the values of the grids and the cells' places. The job
 * owns the study. */
sluice_status prepare_flow_study(job *run, const flow_arguments *asked, flow_study **prepared);

/* After the start, the vessel and the cells. */
sluice_status create_flow(flow_study *study);

#endif
