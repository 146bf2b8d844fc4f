#include "changes.h"

#include "parameters/listing.h"
#include "stored_list.h"

#include <inttypes.h>

#define NAMES "/changes/parameter"
#define TICKS "/changes/tick"
#define BEFORE "/changes/before"
#define AFTER "/changes/after"

/* With room for `further` ones. */
static sluice_status load_changes(job *run, sluice_input *input, int further,
                                  parameter_changes *changes) {
    char **names = NULL;
    int64_t count = 0;
    if (sluice_input_find(input, NAMES) != SLUICE_OBJECT_NONE) {
        SLUICE_TRY(sluice_input_read_strings(input, NAMES, &names, &count));
        SLUICE_TRY(job_own_memory(run, (void *)names));
    }
    JOB_ALLOCATE(run, changes->ticks, count + further);
    JOB_ALLOCATE(run, changes->names, count + further);
    JOB_ALLOCATE(run, changes->before, count + further);
    JOB_ALLOCATE(run, changes->after, count + further);
    if (!names)
        return SLUICE_OK;
    for (changes->count = 0; changes->count < count; changes->count++)
        changes->names[changes->count] = names[changes->count];
    SLUICE_TRY(load_list(input, TICKS, SLUICE_I64, count, changes->ticks));
    SLUICE_TRY(load_list(input, BEFORE, SLUICE_F64, count, changes->before));
    return load_list(input, AFTER, SLUICE_F64, count, changes->after);
}

sluice_status gather_changes(job *run, sluice_input *resumed, int64_t tick,
                             const sluice_parameters *before, const sluice_parameters *after,
                             parameter_changes *changes) {
    const sluice_parameter_table *table = sluice_parameters_table(after);
    SLUICE_TRY(load_changes(run, resumed, table->count, changes));
    for (int i = 0; i < table->count; i++) {
        const sluice_parameter *entry = &table->entries[i];
        double from = sluice_parameters_values(before)[i], to = sluice_parameters_values(after)[i];
        if (from == to)
            continue;
        int64_t added = changes->count++;
        changes->ticks[added] = tick;
        changes->names[added] = entry->name;
        changes->before[added] = from;
        changes->after[added] = to;
        summary_line(job_summary(run), "changed", "%s, from %s to %s after tick %" PRId64,
                     entry->name, format_parameter(entry, from).text,
                     format_parameter(entry, to).text, tick);
        summary_append(job_summary(run), "changed", json_string(entry->name));
    }
    return SLUICE_OK;
}

sluice_status save_changes(const parameter_changes *changes, sluice_output *output) {
    int64_t count = changes->count;
    if (count == 0)
        return SLUICE_OK;
    SLUICE_TRY(sluice_output_write_strings(output, NAMES, changes->names, count));
    SLUICE_TRY(sluice_output_write_list(output, TICKS, SLUICE_I64, count, changes->ticks));
    SLUICE_TRY(sluice_output_write_list(output, BEFORE, SLUICE_F64, count, changes->before));
    return sluice_output_write_list(output, AFTER, SLUICE_F64, count, changes->after);
}
