#include "resume.h"

#include "parameters/stored.h"
#include "program.h"
#include "settings.h"
#include "simulation/resumed.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define CLOCK "/clock"

sluice_status save_flow_study(const flow_study *study, sluice_output *output) {
    const sluice_flow_clock now = sluice_flow_now(study->flow);
    SLUICE_TRY(sluice_output_set_text(output, "/", "case", flow_case_names[study->which]));
    SLUICE_TRY(save_parameters(output, study->parameters));
    SLUICE_TRY(save_input_names(output, flow_keys, study->keys, FLOW_FILES));
    SLUICE_TRY(sluice_output_set_integer(output, CLOCK, "step", now.step));
    SLUICE_TRY(sluice_output_set_integer(output, CLOCK, "last_step", study->last_step));
    SLUICE_TRY(sluice_output_set_real(output, CLOCK, "time", now.time));
    SLUICE_TRY(sluice_output_set_real(output, CLOCK, "time_step", now.time_step));
    SLUICE_TRY(sluice_output_set_integer(output, CLOCK, "implicit", now.implicit));
    return save_changes(&study->changes, output);
}

static resumed_run resumed_of(const flow_study *study) {
    return (resumed_run){study->run, study->resumed, &study->stamp, "--velocity and --cells"};
}

static sluice_status load_clock(flow_study *study) {
    sluice_flow_clock *clock = &study->setup.resumes;
    int64_t implicit = 0, last_step = 0;
    SLUICE_TRY(sluice_input_get_integers(study->resumed, CLOCK, "step", &clock->step, 1));
    SLUICE_TRY(sluice_input_get_integers(study->resumed, CLOCK, "last_step", &last_step, 1));
    SLUICE_TRY(sluice_input_get_reals(study->resumed, CLOCK, "time", &clock->time, 1));
    SLUICE_TRY(sluice_input_get_reals(study->resumed, CLOCK, "time_step", &clock->time_step, 1));
    SLUICE_TRY(sluice_input_get_integers(study->resumed, CLOCK, "implicit", &implicit, 1));
    if (clock->step < 0 || last_step < NOT_GIVEN || clock->time < 0 || !isfinite(clock->time))
        return REFUSAL("%s has a clock that no run writes; give a file as it was written",
                       sluice_input_file(study->resumed));
    clock->implicit = implicit;
    if (study->stamp.kind == RUN_CHECKPOINT && study->last_step == NOT_GIVEN &&
        !sluice_parameters_is_set(study->given, FLOW_END_TIME))
        study->last_step = last_step;
    return SLUICE_OK;
}

static sluice_status keep_case(flow_study *study) {
    const char *file = sluice_input_file(study->resumed);
    const flow_case given = study->which;
    char *name = NULL;
    SLUICE_TRY(sluice_input_get_text(study->resumed, "/", "case", &name));
    SLUICE_TRY(job_own_memory(study->run, name));
    SLUICE_TRY(explain(file, parse_flow_case("its case", name, &study->which)));
    if (!study->keys[CASE_KEY] || given == study->which)
        return SLUICE_OK;
    return REFUSAL("the case is given as %s, but %s is of %s; leave it out", flow_case_names[given],
                   file, name);
}

sluice_status close_resumed_flow(void *object) {
    flow_study *study = object;
    sluice_input_close(study->resumed);
    study->resumed = study->cells.file = NULL;
    return SLUICE_OK;
}

sluice_status open_resumed_flow(flow_study *study) {
    job *run = study->run;
    SLUICE_TRY(sluice_input_open(study->asked->course.resume, NULL, &study->resumed));
    SLUICE_TRY(job_keep(run, close_resumed_flow, study));
    SLUICE_TRY(load_stamp(study->resumed, FLOW_MODEL, &study->stamp));
    SLUICE_TRY(check_resumable(resumed_of(study), MAX_FLOW_TICKS));
    SLUICE_TRY(job_spare_file(run, sluice_input_file(study->resumed)));
    SLUICE_TRY(keep_case(study));
    SLUICE_TRY(keep_seed(resumed_of(study), study->seed));
    SLUICE_TRY(keep_input_names(resumed_of(study), flow_keys, study->keys, FLOW_FILES));
    return load_clock(study);
}

static bool is_of_the_start(const char *name) {
    static const flow_parameter starts[] = {
        FLOW_UNITS,    FLOW_GEOMETRY,  FLOW_HEIGHT,      FLOW_WIDTH,   FLOW_LENGTH,
        FLOW_DIAMETER, FLOW_NARROWING, FLOW_RESOLUTION,  FLOW_SPACING, FLOW_DENSITY,
        FLOW_AXIS,     FLOW_START,     FLOW_HAEMATOCRIT, FLOW_GRIP,    CELL_SHAPE,
        CELL_RADIUS,   CELL_VERTICES,  CELL_COUNT,       CELL_AXIS};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strcmp(name, flow_parameters.entries[starts[i]].name) == 0)
            return true;
    return false;
}

sluice_status reconcile_resumed_flow(flow_study *study) {
    const sluice_flow_clock *clock = &study->setup.resumes;
    const char *content = NULL;
    SLUICE_TRY(
        keep_parameters(resumed_of(study), study->stored, study->parameters, is_of_the_start));
    study->setup.drop_jump[(int)value_of(study, FLOW_AXIS)] =
        gradient_at(study->parameters, clock->time) - gradient_at(study->stored, clock->time);
    SLUICE_TRY(job_format(study->run, &content, "at step %" PRId64 " and time %g", clock->step,
                          clock->time));
    job_summarise_input(study->run, "resumed",
                        &(file_content){sluice_input_file(study->resumed), "/state", AXES,
                                        study->setup.shape, content, NULL});
    return gather_changes(study->run, study->resumed, study->stamp.tick, study->stored,
                          study->parameters, &study->changes);
}
