#include "figures.h"
#include "program.h"
#include "python_peer.h"
#include "state.h"
#include "units.h"

#include <inttypes.h>

enum { Z, Y, X };

static const char script[] = {
#include "flow_peer.inc"
    0};

/* Takes over `name`. */
static void begin_problem(const flow_state *state, json_t *name) {
    const flow_options *options = &state->options;
    json_t *title = json_sprintf("%s; %s, %s; %" PRId64 " steps", json_string_value(name),
                                 format_shape(3, state->setup.shape).text,
                                 format_bytes(SLUICE_FLOW_CELL_BYTES * state->model.cells).text,
                                 options->steps);
    benchmark_begin_problem(state->model.bench,
                            json_pack("{s:o, s:I, s:I, s:I}", "title", title, "grid_cells",
                                      (json_int_t)state->model.cells, "red_cells",
                                      (json_int_t)options->cells, "steps",
                                      (json_int_t)options->steps));
    json_decref(name);
}

/* The time step is given, so that the peer can take the same ones. */
void pose_vortex(flow_state *state) {
    const double reynolds = 1600, courant = 0.1;
    sluice_flow_setup *setup = &state->setup;
    setup->spacing = 2 * M_PI / (double)setup->shape[X];
    setup->density = 1;
    setup->viscosity = 1 / reynolds;
    setup->start = SLUICE_TAYLOR_GREEN;
    setup->scheme = SLUICE_VISCOSITY_EXPLICIT;
    setup->time_step =
        courant * fmin(setup->spacing, setup->spacing * setup->spacing / (2 * setup->viscosity));
    begin_problem(state, json_sprintf("Taylor-Green vortex at Re %g", reynolds));
}

/* In um, ms and pN, in which a viscosity is in mPa s and a membrane's modulus in uN/m. */
sluice_status pose_suspension(flow_state *state) {
    enum { VERTICES = 642, CONTRAST = 5 };
    const double radius = 3.91, usual_shear_rate = 500;
    double shear_rate =
        state->options.shear_rate > 0 ? state->options.shear_rate : usual_shear_rate;
    sluice_flow_setup *setup = &state->setup;
    setup->spacing = 0.5;
    setup->density = 1.025e-3;
    setup->viscosity = 1.2;
    setup->start = SLUICE_IN_SHEAR;
    double speed = 1e-3 * shear_rate * setup->spacing * (double)setup->shape[Z] / 2;
    setup->walls[Z] = (sluice_walls){true, {{[X] = -speed}, {[X] = speed}}};

    sluice_suspension *cells = &state->cells;
    cells->membrane = (sluice_membrane){.law = SLUICE_SKALAK,
                                        .shear_modulus = 5.3,
                                        .area_modulus = 265,
                                        .bending_modulus = 0.2,
                                        .keeps_area = true,
                                        .keeps_volume = true};
    cells->inner_viscosity = CONTRAST * setup->viscosity;
    SLUICE_TRY(sluice_mesh_red_cell(radius, VERTICES, &cells->mesh));
    SLUICE_TRY(sluice_mesh_check(&cells->mesh, &state->at_rest));
    const sluice_seeding seeding = {.count = state->options.cells, .seed = 1};
    SLUICE_TRY(explain("--cells", sluice_seed_cells(setup, &cells->mesh, &seeding, &cells->count,
                                                    &state->positions)));
    cells->positions = state->positions;
    setup->cells = cells;
    begin_problem(state,
                  json_sprintf("%" PRId64 " red cells of %d vertices, viscosity contrast %d, "
                               "shear of %g/s, spacing %g um",
                               cells->count, VERTICES, CONTRAST, shear_rate, setup->spacing));
    return SLUICE_OK;
}

void add_vortex_peer(flow_state *state) {
    benchmark *bench = state->model.bench;
    const sluice_flow_setup *setup = &state->setup;
    const char *library = bench->machine.card_count > 0 ? "cupy" : "numpy";
    json_t *request = json_pack("{s:s, s:I, s:f, s:f, s:i, s:I}", "library", library, "edge",
                                (json_int_t)setup->shape[X], "viscosity", setup->viscosity,
                                "time_step", setup->time_step, "warm_up", WARM_UP_STEPS, "steps",
                                (json_int_t)state->options.steps);
    json_t *references = json_array();
    sluice_status status = python_peer_run(script, request, references);
    double work = 1e-9 * (double)state->model.cells * (double)state->options.steps;
    state->model.peer_rate = work / get_figure(json_array_get(references, 0), "seconds");
    state->peer_energy = get_figure(json_array_get(references, 0), "energy");
    python_peer_add(bench, library, status, references, work);
}
