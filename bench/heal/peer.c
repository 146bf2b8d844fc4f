#include "figures.h"
#include "python_peer.h"
#include "state.h"
#include "units.h"

static const char script[] = {
#include "heal_peer.inc"
    0};

static sluice_status value_of(const sluice_parameters *parameters, const char *name,
                              double *value) {
    int index = 0;
    SLUICE_TRY(sluice_parameters_find(sluice_parameters_table(parameters), name, &index));
    *value = sluice_parameters_values(parameters)[index];
    return SLUICE_OK;
}

sluice_status spreads_of(const sluice_parameters *parameters,
                         double spreads[SLUICE_CHEMICAL_COUNT]) {
    const double tick_seconds = 24.0 * 3600 / SLUICE_TICKS_A_DAY;
    double patch_size = 0, coefficient = 0;
    SLUICE_TRY(value_of(parameters, "patch_size", &patch_size));
    for (int chemical = 0; chemical < SLUICE_CHEMICAL_COUNT; chemical++) {
        short_text name;
        snprintf(name.text, sizeof name.text, "%s.diffusion", sluice_tissue_field_name(chemical));
        SLUICE_TRY(value_of(parameters, name.text, &coefficient));
        spreads[chemical] = sqrt(2 * coefficient * tick_seconds) / patch_size;
    }
    return SLUICE_OK;
}

void add_diffusion_peer(heal_state *state, const double spreads[SLUICE_CHEMICAL_COUNT]) {
    benchmark *bench = state->model.bench;
    const char *library = bench->machine.card_count > 0 ? "cupy" : "scipy";
    json_t *shape = json_array(), *sigmas = json_array(), *references = json_array();
    for (int axis = 0; axis < 3; axis++)
        json_array_append_new(shape, json_integer(state->worlds->shape[axis]));
    for (int chemical = 0; chemical < SLUICE_CHEMICAL_COUNT; chemical++)
        json_array_append_new(sigmas, json_real(spreads[chemical]));
    json_t *request =
        json_pack("{s:s, s:o, s:o, s:I, s:i}", "library", library, "shape", shape, "sigmas", sigmas,
                  "cores", (json_int_t)python_peer_cores(bench, &state->model.points), "repeat",
                  state->options.shared.common.repeat);
    sluice_status status = python_peer_run(script, request, references);
    double work = 1e-9 * (double)state->model.cells;
    state->model.peer_rate = work / get_figure(json_array_get(references, 0), "seconds");
    python_peer_add(bench, library, status, references, work);
}
