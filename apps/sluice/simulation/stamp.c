#include "stamp.h"

#include "program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { KNOWN_FORMAT = 1 };

static const char *const kinds[RUN_FILE_KINDS] = {"output", "checkpoint", "snapshot"};

sluice_status save_stamp(const run_stamp *stamp, sluice_output *output) {
    SLUICE_TRY(sluice_output_set_text(output, "/", "model", stamp->model));
    SLUICE_TRY(sluice_output_set_text(output, "/", "kind", kinds[stamp->kind]));
    SLUICE_TRY(sluice_output_set_integer(output, "/", "tick", stamp->tick));
    return sluice_output_set_integer(output, "/", "last_tick", stamp->last_tick);
}

/* The place of an attribute's text among `choices`, or `count`. */
static sluice_status find_text(sluice_input *input, const char *name, const char *const *choices,
                               int count, int *found) {
    char *text = NULL;
    sluice_status status = sluice_input_get_text(input, "/", name, &text);
    *found = 0;
    while (*found < count && (!text || strcmp(text, choices[*found]) != 0))
        ++*found;
    free(text);
    return status == SLUICE_ERROR_INPUT ? SLUICE_OK : status;
}

sluice_status load_stamp(sluice_input *input, const char *model, run_stamp *stamp) {
    const char *file = sluice_input_file(input);
    int kind = 0, other_model = 0;
    SLUICE_TRY(find_text(input, "kind", kinds, RUN_FILE_KINDS, &kind));
    SLUICE_TRY(find_text(input, "model", &model, 1, &other_model));
    *stamp = (run_stamp){.model = model, .kind = kind};
    if (kind == RUN_FILE_KINDS || other_model)
        return REFUSAL("%s is not from a single run of sluice %s; give the checkpoint or the "
                       "output of one",
                       file, model);
    int64_t format = 0;
    SLUICE_TRY(sluice_input_get_integers(input, "/", "format_version", &format, 1));
    if (format > KNOWN_FORMAT)
        return REFUSAL("%s has format_version %" PRId64 ", and this Sluice knows %d; use the "
                       "version that wrote it",
                       file, format, KNOWN_FORMAT);
    SLUICE_TRY(sluice_input_get_integers(input, "/", "seed", &stamp->seed, 1));
    SLUICE_TRY(sluice_input_get_integers(input, "/", "tick", &stamp->tick, 1));
    return sluice_input_get_integers(input, "/", "last_tick", &stamp->last_tick, 1);
}
