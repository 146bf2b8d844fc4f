#include "study.h"

#include "cell_files.h"
#include "domain.h"
#include "grids.h"
#include "program.h"
#include "resume.h"
#include "settings.h"

#include <sizes.h>

/* A file in which nothing moves has more likely lost its case. */
static sluice_status check_has_case(const flow_study *study) {
    static const flow_parameter movers[] = {FLOW_GRADIENT,     FLOW_PULSE,      FLOW_TOP_SPEED,
                                            FLOW_BOTTOM_SPEED, FLOW_SHEAR_RATE, FLOW_START,
                                            FLOW_FORCE};
    bool is_meant = study->keys[CASE_KEY] || study->resumed || study->keys[VELOCITY_FILE] ||
                    study->keys[CELLS_FILE];
    for (size_t i = 0; i < COUNT_OF(movers); i++)
        is_meant |= value_of(study, movers[i]) != 0;
    return is_meant
               ? SLUICE_OK
               : REFUSAL("%s names no case, and nothing in it moves the fluid; add a line such "
                         "as case = vessel, or give --case",
                         study->asked->parameter_file);
}

sluice_status prepare_flow_study(job *run, const flow_arguments *asked, flow_study **prepared) {
    flow_study *study = NULL;
    JOB_ALLOCATE(run, study, 1);
    *prepared = study;
    *study = (flow_study){.run = run, .asked = asked, .seed = NOT_GIVEN, .last_step = NOT_GIVEN};
    SLUICE_TRY(read_flow_settings(study));
    if (asked->course.resume)
        SLUICE_TRY(explain("--resume", open_resumed_flow(study)));
    else
        study->stamp = (run_stamp){.model = FLOW_MODEL, .seed = most(study->seed, 0)};
    SLUICE_TRY(settle_flow_parameters(study));
    SLUICE_TRY(check_has_case(study));
    SLUICE_TRY(describe_flow_vessel(study));
    SLUICE_TRY(settle_domain(study));
    if (study->resumed)
        SLUICE_TRY(reconcile_resumed_flow(study));
    SLUICE_TRY(describe_flow_fields(study));
    SLUICE_TRY(describe_cells(study));
    warn_of_idle_parameters(study);
    return SLUICE_OK;
}

static sluice_status destroy_flow(void *flow) {
    sluice_flow_destroy(flow);
    return SLUICE_OK;
}

/* The library's refusals know no files. */
static sluice_status blame_files(const flow_study *study, sluice_status status) {
    if (status == SLUICE_ERROR_INPUT && study->resumed)
        return explain(sluice_input_file(study->resumed), status);
    for (int key = FLOW_FILES - 1; key >= 0 && status == SLUICE_ERROR_INPUT; key--)
        if (study->keys[key])
            sluice_fail(status, "with --%s %s: %s", flow_keys[key].name, study->keys[key],
                        sluice_last_error());
    return status;
}

static sluice_status open_and_create(flow_study *study, sluice_flow_setup *setup) {
    sluice_context *context = job_context(study->run);
    for (int field = 0; field < SLUICE_FLOW_FIELD_COUNT; field++)
        if (study->fields[field])
            SLUICE_TRY(sluice_dataset_open(context, study->fields[field], SLUICE_F64,
                                           &setup->fields[field]));
    SLUICE_TRY(blame_files(
        study, sluice_flow_create(context, setup, value_of(study, FLOW_END_TIME), &study->flow)));
    return job_defer(study->run, destroy_flow, study->flow);
}

sluice_status create_flow(flow_study *study) {
    sluice_flow_setup setup = study->setup;
    /* A reproducible run must get the same device wherever it is cut. */
    if (study->last_step != NOT_GIVEN && !job_options(study->run)->settings.reproducible)
        setup.expected_steps = most(1, study->last_step - setup.resumes.step);
    sluice_status status = open_and_create(study, &setup);
    for (int field = 0; field < SLUICE_FLOW_FIELD_COUNT; field++)
        status = destroy_after(status, setup.fields[field]);
    return status;
}
