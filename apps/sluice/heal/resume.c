#include "resume.h"

#include "parameters/listing.h"
#include "parameters/stored.h"
#include "program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define INPUTS "/inputs"

sluice_status save_study(const heal_study *study, sluice_output *output) {
    SLUICE_TRY(save_parameters(output, study->parameters));
    SLUICE_TRY(save_doses(output, study->doses.entries, study->doses.count));
    for (int i = 0; i < FIELD_FILES; i++)
        if (study->files[i])
            SLUICE_TRY(sluice_output_set_text(output, INPUTS, heal_keys[i].name, study->files[i]));
    return save_changes(&study->changes, output);
}

sluice_status close_resumed(void *object) {
    heal_study *study = object;
    sluice_input_close(study->resumed);
    study->resumed = NULL;
    return SLUICE_OK;
}

static sluice_status check_resumable(const heal_study *study) {
    const char *file = sluice_input_file(study->resumed);
    const run_stamp *stamp = &study->stamp;
    if (stamp->kind == RUN_SNAPSHOT)
        return REFUSAL("%s is a snapshot; give a checkpoint or an output, or start anew from its "
                       "fields with --world",
                       file);
    if (sluice_input_find(study->resumed, "/state") != SLUICE_OBJECT_GROUP)
        return REFUSAL("%s has no /state, as after --no-state; give a checkpoint, or an output "
                       "that has its world",
                       file);
    if (stamp->tick < 0 || stamp->tick > stamp->last_tick || stamp->last_tick > SLUICE_MAX_TICKS)
        return REFUSAL("%s is at tick %" PRId64 " of %" PRId64 ", which no run writes; give a file "
                       "as it was written",
                       file, stamp->tick, stamp->last_tick);
    char *version = NULL;
    SLUICE_TRY(sluice_input_get_text(study->resumed, "/", "sluice_version", &version));
    if (strcmp(version, sluice_version()) != 0)
        print_message("warning: %s is from Sluice %s, whose model may differ", file, version);
    free(version);
    return SLUICE_OK;
}

sluice_status load_resumed_run(heal_study *study, stored_choices *stored) {
    job *run = study->run;
    SLUICE_TRY(sluice_input_open(study->asked->course.resume, NULL, &study->resumed));
    SLUICE_TRY(job_keep(run, close_resumed, study));
    SLUICE_TRY(load_stamp(study->resumed, HEAL_MODEL, &study->stamp));
    SLUICE_TRY(check_resumable(study));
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

static sluice_status refuse_change(const heal_study *study, const char *what, const char *given,
                                   const char *stored) {
    return REFUSAL("%s is %s, but the run in %s began with %s, and a resumed run keeps that; leave "
                   "it out, or start anew from that world with --world",
                   what, given, sluice_input_file(study->resumed), stored);
}

static sluice_status keep_files(heal_study *study) {
    for (int i = 0; i < FIELD_FILES; i++) {
        const char *key = heal_keys[i].name, *given = study->files[i], *option = NULL;
        char *stored = NULL;
        if (sluice_input_has_attribute(study->resumed, INPUTS, key)) {
            SLUICE_TRY(sluice_input_get_text(study->resumed, INPUTS, key, &stored));
            SLUICE_TRY(job_own_memory(study->run, stored));
        }
        study->files[i] = stored;
        if (!given)
            continue;
        SLUICE_TRY(job_format(study->run, &option, "--%s", key));
        if (!stored || strcmp(given, stored) != 0)
            return refuse_change(study, option, given, stored ? stored : "none");
        summary_line(job_summary(study->run), key,
                     "%s is in the resumed world, and is not read again", given);
        sluice_input *file = NULL;
        if (job_open_file(study->run, given, &file) == SLUICE_OK)
            SLUICE_TRY(job_spare_file(study->run, sluice_input_file(file)));
    }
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

static sluice_status keep_start(const heal_study *study, const sluice_parameters *stored) {
    if (study->seed != NOT_GIVEN && study->seed != study->stamp.seed) {
        short_text given, first;
        snprintf(given.text, sizeof given.text, "%" PRId64, study->seed);
        snprintf(first.text, sizeof first.text, "%" PRId64, study->stamp.seed);
        return refuse_change(study, "--seed", given.text, first.text);
    }
    const sluice_parameter_table *table = sluice_parameters_table(stored);
    for (int i = 0; i < table->count; i++) {
        const sluice_parameter *entry = &table->entries[i];
        double before = sluice_parameters_values(stored)[i];
        double after = sluice_parameters_values(study->parameters)[i];
        if (before != after && is_of_the_start(entry->name))
            return refuse_change(study, entry->name, format_parameter(entry, after).text,
                                 format_parameter(entry, before).text);
    }
    return SLUICE_OK;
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
    SLUICE_TRY(keep_files(study));
    SLUICE_TRY(keep_start(study, stored->parameters));
    SLUICE_TRY(merge_doses(study, stored->dose_count));
    return gather_changes(study->run, study->resumed, study->stamp.tick, stored->parameters,
                          study->parameters, &study->changes);
}
