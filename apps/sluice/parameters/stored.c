#include "stored.h"

#include "program.h"

#include <out_of_memory.h>
#include <stdlib.h>

#define GROUP "/parameters"
#define NAMES GROUP "/names"

sluice_status save_parameters(sluice_output *output, const sluice_parameters *parameters) {
    const sluice_parameter_table *table = sluice_parameters_table(parameters);
    const char **names = (const char **)calloc(table->count, sizeof *names);
    if (!names)
        return out_of_memory();
    sluice_status status = SLUICE_OK;
    for (int i = 0; i < table->count && status == SLUICE_OK; i++) {
        const sluice_parameter *entry = &table->entries[i];
        double value = sluice_parameters_values(parameters)[i];
        names[i] = entry->name;
        status = entry->choices
                     ? sluice_output_set_text(output, GROUP, names[i], entry->choices[(int)value])
                     : sluice_output_set_real(output, GROUP, names[i], value);
    }
    if (status == SLUICE_OK)
        status = sluice_output_write_strings(output, NAMES, names, table->count);
    free((void *)names);
    return status;
}

static sluice_status load_one(sluice_input *input, const char *name,
                              sluice_parameters *parameters) {
    const sluice_parameter_table *table = sluice_parameters_table(parameters);
    const char *file = sluice_input_file(input);
    int index;
    if (sluice_parameters_find(table, name, &index) != SLUICE_OK)
        return REFUSAL("%s has the parameter '%.80s', which Sluice %s does not know; use the "
                       "version that wrote the file",
                       file, name, sluice_version());
    if (!table->entries[index].choices) {
        double value;
        SLUICE_TRY(sluice_input_get_reals(input, GROUP, name, &value, 1));
        return explain(file, sluice_parameters_set(parameters, name, value));
    }
    char *choice = NULL;
    SLUICE_TRY(sluice_input_get_text(input, GROUP, name, &choice));
    sluice_status status = sluice_parameters_parse(parameters, name, choice);
    free(choice);
    return explain(file, status);
}

sluice_status load_parameters(sluice_input *input, sluice_parameters *parameters) {
    char **names = NULL;
    int64_t count = 0;
    sluice_status status = sluice_input_read_strings(input, NAMES, &names, &count);
    for (int64_t i = 0; i < count && status == SLUICE_OK; i++)
        status = load_one(input, names[i], parameters);
    free((void *)names);
    return status;
}
