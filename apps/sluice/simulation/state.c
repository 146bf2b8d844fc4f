#include "state.h"

#include "program.h"

#include <sizes.h>
#include <spelling.h>
#include <string.h>

sluice_status find_state_field(const model_state *state, const char *name, int *field) {
    suggestion nearest = NO_SUGGESTION;
    for (*field = 0; *field < state->field_count; ++*field) {
        if (state->hidden >> *field & 1)
            continue;
        const char *known = basename(state->fields[*field].dataset);
        if (strcasecmp(name, known) == 0)
            return SLUICE_OK;
        consider_spelling(&nearest, name, known, strlen(known));
    }
    return REFUSAL("there is no field '%s'; the nearest is %.*s", name, nearest.length,
                   nearest.name);
}

/* A vector's components are adjacent in the file. */
static sluice_extent field_extent(const model_state *state, int field, int64_t step,
                                  sluice_order order) {
    bool is_vector = state->fields[field].is_vector;
    sluice_extent extent = {state->fields[field].type, 3 + is_vector, {3, 3, 3, is_vector ? 3 : 0}};
    for (int d = 0; d < 3; d++)
        extent.shape[d + (is_vector && order == SLUICE_ORDER_FORTRAN)] =
            divide_up(state->shape[d], step);
    return extent;
}

int64_t state_bytes(const model_state *state, state_part part) {
    double bytes = (double)state->rest_bytes;
    for (int field = 0; field < state->field_count; field++) {
        const sluice_extent extent = field_extent(state, field, part.step, SLUICE_ORDER_C);
        bytes += part.fields >> field & 1 ? extent_bytes(&extent) : 0;
    }
    return (int64_t)bytes;
}

sluice_status save_state(job *run, const model_state *state, state_part part,
                         sluice_output *output) {
    sluice_array *arrays[MAX_STATE_FIELDS] = {0};
    sluice_status status =
        sluice_output_set_real(output, "/", SPACING_ATTRIBUTE, state->spacing * (double)part.step);
    for (int field = 0; field < state->field_count && status == SLUICE_OK; field++) {
        const sluice_extent extent =
            field_extent(state, field, part.step, job_options(run)->input.order);
        if (part.fields >> field & 1)
            status = sluice_output_add(output, job_context(run), state->fields[field].dataset,
                                       &extent, &arrays[field]);
    }
    if (status == SLUICE_OK)
        status = state->export(state->fields_of, part.step, arrays);
    for (int field = 0; field < state->field_count; field++)
        status = destroy_after(status, arrays[field]);
    if (status != SLUICE_OK || !state->save_rest)
        return status;
    return state->save_rest(state->fields_of, part.fields & state->hidden, output);
}

sluice_xdmf_grid state_grid(const model_state *state, state_part part,
                            sluice_xdmf_field fields[MAX_STATE_FIELDS]) {
    sluice_xdmf_grid grid = {.rank = 3, .fields = fields, .surface = state->surface};
    for (int d = 0; d < grid.rank; d++) {
        grid.shape[d] = divide_up(state->shape[d], part.step);
        grid.spacing[d] = state->spacing * (double)part.step;
    }
    for (int field = 0; field < state->field_count; field++)
        if ((part.fields & ~state->hidden) >> field & 1)
            fields[grid.field_count++] = state->fields[field];
    return grid;
}

sluice_status announce_state(job *run, const model_state *state) {
    sluice_xdmf_field fields[MAX_STATE_FIELDS];
    const char *content = NULL;
    SLUICE_TRY(job_format(run, &content, "%d fields", state->field_count));
    job_summarise_result(run, "/state", 3, state->shape, content);
    return job_add_xdmf(run, state_grid(state, WHOLE_STATE, fields));
}
