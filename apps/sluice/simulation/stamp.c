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

static bool has_text(sluice_input *input, const char *name, const char *expected) {
    char *text = NULL;
    bool has =
        sluice_input_get_text(input, "/", name, &text) == SLUICE_OK && strcmp(text, expected) == 0;
    free(text);
    return has;
}

sluice_status load_stamp(sluice_input *input, const char *model, run_stamp *stamp) {
    const char *file = sluice_input_file(input);
    *stamp = (run_stamp){.model = model};
    while (stamp->kind < RUN_FILE_KINDS && !has_text(input, "kind", kinds[stamp->kind]))
        stamp->kind++;
    if (stamp->kind == RUN_FILE_KINDS || !has_text(input, "model", model))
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
