#include "resume.h"

#include "parameters/stored.h"
#include "program.h"
#include "simulation/resumed.h"

#include <inttypes.h>
#include <string.h>

sluice_status save_study(const heal_study *study, sluice_output *output) {
    SLUICE_TRY(save_parameters(output, study->parameters));
    SLUICE_TRY(save_doses(output, study->doses.entries, study->doses.count));
    SLUICE_TRY(save_input_names(output, heal_keys, study->files, FIELD_FILES));
    return save_changes(&study->changes, output);
}

sluice_status close_resumed(void *object) {
    heal_study *study = object;
    sluice_input_close(study->resumed);
    study->resumed = NULL;
    return SLUICE_OK;
}

static resumed_run resumed_of(const heal_study *study) {
    return (resumed_run){study->run, study->resumed, &study->stamp, "--world"};
}

sluice_status load_resumed_run(heal_study *study, stored_choices *stored) {
    job *run = study->run;
    SLUICE_TRY(sluice_input_open(study->asked->course.resume, NULL, &study->resumed));
    SLUICE_TRY(job_keep(run, close_resumed, study));
    SLUICE_TRY(load_stamp(study->resumed, HEAL_MODEL, &study->stamp));
    SLUICE_TRY(check_resumable(resumed_of(study), SLUICE_MAX_TICKS));
    SLUICE_TRY(describe_resumed_fields(run, &study->state, study->resumed, &study->inputs));
    const char *content = NULL;
    SLUICE_TRY(job_format(run, &content, "at tick %" PRId64, study->stamp.tick));
    job_summarise_input(run, "resumed",
                        &(file_content){sluice_input_file(study->resumed), "/state", 3,
                                        study->inputs.first->shape, content, NULL});
    SLUICE_TRY(create_tissue_parameters(run, &stored->parameters));
    SLUICE_TRY(load_parameters(study->resumed, stored->parameters));
    SLUICE_TRY(load_parameters(study->resumed, study->parameters));
    SLUICE_TRY(load_doses(study->resumed, &study->doses));
    stored->dose_count = study->doses.count;
    return SLUICE_OK;
}

/* These made the world, and a change would do nothing or break it. */
static bool is_of_the_start(const char *name) {
    static const char *const starts[] = {"patch_size",
                                         "injury",
                                         "wound.",
                                         "phonotrauma.",
                                         "harm.",
                                         "stress.",
                                         "epithelium.",
                                         "capillary.spacing",
                                         "fibroblast.density"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* Each stored dose answers for one like it among those that were given again. */
static sluice_status merge_doses(heal_study *study, int64_t stored_count) {
    sluice_dose *doses = study->doses.entries;
    bool answered[MAX_DOSES] = {0};
    int64_t count = stored_count;
    double hour = (double)study->stamp.tick * HOURS_A_TICK;
    for (int64_t i = stored_count; i < study->doses.count; i++) {
        const sluice_dose given = doses[i];
        int64_t like = 0;
        while (like < stored_count &&
               (answered[like] || doses[like].chemical != given.chemical ||
                doses[like].hour != given.hour || doses[like].amount != given.amount))
            like++;
        if (like < stored_count)
            answered[like] = true;
        else if (given.hour >= hour)
            doses[count++] = given;
        else
            return REFUSAL("the dose of %s at hour %g is past, since %s is at hour %g; give a "
                           "later hour, or start afresh",
                           sluice_tissue_field_name(given.chemical), given.hour,
                           sluice_input_file(study->resumed), hour);
    }
    study->doses.count = count;
    return SLUICE_OK;
}

sluice_status reconcile_with_resumed(heal_study *study, const stored_choices *stored) {
    const resumed_run from = resumed_of(study);
    SLUICE_TRY(keep_input_names(from, heal_keys, study->files, FIELD_FILES));
    SLUICE_TRY(keep_seed(from, study->seed));
    SLUICE_TRY(keep_parameters(from, stored->parameters, study->parameters, is_of_the_start));
    SLUICE_TRY(merge_doses(study, stored->dose_count));
    return gather_changes(study->run, study->resumed, study->stamp.tick, stored->parameters,
                          study->parameters, &study->changes);
}
