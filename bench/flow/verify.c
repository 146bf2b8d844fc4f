#include "figures.h"
#include "state.h"

static sluice_status require_within(const char *what, double error, double limit) {
    return error <= limit ? SLUICE_OK
                          : sluice_fail(SLUICE_ERROR_DEVICE,
                                        "wrong result: %s is %.1e, where at most %.0e is right",
                                        what, error, limit);
}

static sluice_status record(json_t *row, const char *key, const char *what, double error,
                            double limit) {
    set_figure(row, key, fmax(error, get_figure(row, key)));
    return require_within(what, error, limit);
}

sluice_status check_fluid(flow_state *state, const sluice_flow_measures *fluid, json_t *row) {
    const double rounding = 1e-11, rounding_among_cells = 1e-6;
    set_figure(row, "energy", fluid->energy);
    SLUICE_TRY(record(row, "divergence", "the divergence", fluid->divergence, rounding));
    if (!isnan(state->peer_energy))
        SLUICE_TRY(record(row, "energy_error", "the energy's distance from the peer's",
                          fabs(fluid->energy / state->peer_energy - 1), rounding));
    if (isnan(state->first_energy))
        state->first_energy = fluid->energy;
    return require_within("the energy's distance from the first call's",
                          fabs(fluid->energy / state->first_energy - 1),
                          state->options.cells ? rounding_among_cells : rounding);
}

sluice_status check_cells(const flow_state *state, const sluice_cell_measures *cells, json_t *row) {
    const double limit = 0.01;
    for (int64_t i = 0; i < state->cells.count; i++) {
        SLUICE_TRY(record(row, "area_error", "the change in a cell's area",
                          fabs(cells[i].area / state->at_rest.area - 1), limit));
        SLUICE_TRY(record(row, "volume_error", "the change in a cell's volume",
                          fabs(cells[i].volume / state->at_rest.volume - 1), limit));
    }
    return SLUICE_OK;
}
