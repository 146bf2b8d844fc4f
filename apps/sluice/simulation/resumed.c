#include "resumed.h"

#include "parameters/listing.h"
#include "program.h"
#include "run_options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define INPUTS "/inputs"

sluice_status check_resumable(resumed_run from, int64_t most_ticks) {
    const char *file = sluice_input_file(from.input);
    const run_stamp *stamp = from.stamp;
    if (stamp->kind == RUN_SNAPSHOT)
        return REFUSAL("%s is a snapshot; give a checkpoint or an output, or start anew from its "
                       "fields with %s",
                       file, from.anew);
    bool has_state = sluice_input_find(from.input, "/state") == SLUICE_OBJECT_GROUP;
    SLUICE_TRY(sluice_input_check(from.input));
    if (!has_state)
        return REFUSAL("%s has no /state, as after --no-state; give a checkpoint, or an output "
                       "that has one",
                       file);
    if (stamp->tick < 0 || stamp->tick > stamp->last_tick || stamp->last_tick > most_ticks)
        return REFUSAL("%s is at tick %" PRId64 " of %" PRId64 ", which no run writes; give a file "
                       "as it was written",
                       file, stamp->tick, stamp->last_tick);
    char *version = NULL;
    SLUICE_TRY(sluice_input_get_text(from.input, "/", "sluice_version", &version));
    if (strcmp(version, sluice_version()) != 0)
        print_message("warning: %s is from Sluice %s, whose model may differ", file, version);
    free(version);
    return SLUICE_OK;
}

static sluice_status refuse_change(resumed_run from, const char *what, const char *given,
                                   const char *stored) {
    return REFUSAL("%s is %s, but the run in %s began with %s, and a resumed run keeps that; leave "
                   "it out, or start anew from its fields with %s",
                   what, given, sluice_input_file(from.input), stored, from.anew);
}

sluice_status keep_seed(resumed_run from, int64_t seed) {
    if (seed == NOT_GIVEN || seed == from.stamp->seed)
        return SLUICE_OK;
    short_text given, first;
    snprintf(given.text, sizeof given.text, "%" PRId64, seed);
    snprintf(first.text, sizeof first.text, "%" PRId64, from.stamp->seed);
    return refuse_change(from, "--seed", given.text, first.text);
}

sluice_status keep_parameters(resumed_run from, const sluice_parameters *stored,
                              const sluice_parameters *given, bool (*is_fixed)(const char *name)) {
    const sluice_parameter_table *table = sluice_parameters_table(stored);
    for (int i = 0; i < table->count; i++) {
        const sluice_parameter *entry = &table->entries[i];
        double before = sluice_parameters_values(stored)[i];
        double after = sluice_parameters_values(given)[i];
        if (before != after && is_fixed(entry->name))
            return refuse_change(from, entry->name, format_parameter(entry, after).text,
                                 format_parameter(entry, before).text);
    }
    return SLUICE_OK;
}

sluice_status save_input_names(sluice_output *output, const own_key *keys, const char *const *files,
                               int count) {
    for (int i = 0; i < count; i++)
        if (files[i])
            SLUICE_TRY(sluice_output_set_text(output, INPUTS, keys[i].name, files[i]));
    return SLUICE_OK;
}

sluice_status keep_input_names(resumed_run from, const own_key *keys, const char **files,
                               int count) {
    for (int i = 0; i < count; i++) {
        const char *key = keys[i].name, *given = files[i], *option = NULL;
        char *stored = NULL;
        if (sluice_input_has_attribute(from.input, INPUTS, key)) {
            SLUICE_TRY(sluice_input_get_text(from.input, INPUTS, key, &stored));
            SLUICE_TRY(job_own_memory(from.run, stored));
        }
        files[i] = stored;
        if (!given)
            continue;
        SLUICE_TRY(job_format(from.run, &option, "--%s", key));
        if (!stored || strcmp(given, stored) != 0)
            return refuse_change(from, option, given, stored ? stored : "none");
        summary_line(job_summary(from.run), key,
                     "%s is in the resumed state, and is not read again", given);
        sluice_input *file = NULL;
        if (job_open_file(from.run, given, &file) == SLUICE_OK)
            SLUICE_TRY(job_spare_file(from.run, sluice_input_file(file)));
    }
    return SLUICE_OK;
}
