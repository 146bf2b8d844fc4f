#include "command.h"

#include "parse.h"
#include "program.h"
#include "state.h"

#include <math.h>
#include <sizes.h>
#include <stdlib.h>

enum { MAX_EDGE = 16384, MAX_STEPS = 1000000, MAX_CELLS = 1000000 };
enum { KEY_SIZE = 0x100, KEY_STEPS, KEY_CELLS, KEY_SHEAR_RATE };

static const struct argp_option option_table[] = {
    {.doc = "The problem:", .group = 1},
    {"size", KEY_SIZE, "N", 0,
     "The cube's edge (default: 512 with a card, else 64; 256 for 1000 cells)", 0},
    {"steps", KEY_STEPS, "N", 0, "That are timed together (default: 40)", 0},
    {"cells", KEY_CELLS, "N", 0, "Red cells in a shear flow, in place of the vortex", 0},
    {"shear-rate", KEY_SHEAR_RATE, "R", 0, "Of that flow, in 1/s (default: 500)", 0},
    {0}};

static sluice_status parse_value(int key, const char *text, flow_options *options) {
    switch (key) {
    case KEY_SIZE:
        return parse_integer("--size", text, 8, MAX_EDGE, &options->edge);
    case KEY_STEPS:
        return parse_integer("--steps", text, 1, MAX_STEPS, &options->steps);
    case KEY_CELLS:
        return parse_integer("--cells", text, 1, MAX_CELLS, &options->cells);
    default:
        SLUICE_TRY(parse_real("--shear-rate", text, &options->shear_rate));
        return options->shear_rate > 0 && options->shear_rate <= 1e5
                   ? SLUICE_OK
                   : REFUSAL("--shear-rate is '%s'; give one above 0, up to 100000", text);
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    flow_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->shared;
    else if (key >= KEY_SIZE && key <= KEY_SHEAR_RATE)
        require_argument(state, parse_value(key, text, options));
    else if (key == ARGP_KEY_END && options->shear_rate > 0 && !options->cells)
        REFUSE_ARGUMENTS(state, "--shear-rate is for red cells; give --cells too");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* Any number of cells is about as crowded as a thousand in 256^3. */
static int64_t edge_of(const flow_options *options, const machine *found) {
    if (options->edge)
        return options->edge;
    if (options->cells)
        return round_up(llround(256 * cbrt((double)options->cells / 1000)), 16);
    return found->card_count > 0 ? 512 : 64;
}

static sluice_status run_workload(benchmark *bench, void *self) {
    flow_state *state = self;
    const flow_options *options = &state->options;
    int64_t edge = edge_of(options, &bench->machine);
    state->setup = (sluice_flow_setup){.shape = {edge, edge, edge}};
    state->model = (stepping){.options = &options->shared,
                              .bench = bench,
                              .step_name = "step",
                              .cells = edge * edge * edge,
                              .cell_bytes = SLUICE_FLOW_CELL_BYTES};
    SLUICE_TRY(machine_require_room(&bench->machine, SLUICE_FLOW_CELL_BYTES * state->model.cells,
                                    "give a smaller --size"));
    SLUICE_TRY(stepping_prepare(&state->model));
    if (options->cells) {
        SLUICE_TRY(pose_suspension(state));
    } else {
        pose_vortex(state);
        if (!options->shared.no_peers)
            add_vortex_peer(state);
    }
    return sweep_steps(state);
}

sluice_status flow_command(int argc, char **argv) {
    static const struct argp_child children[] = {{.argp = &stepping_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Times whole steps of the Taylor-Green vortex, or of red cells in shear, over a "
               "sweep of settings, beside their floors and the same scheme in CuPy or NumPy, and "
               "verifies the results.\v"
               "Example:\n"
               "  sluice-bench flow --size 16 --steps 4 --repeat 1\n"
               "At full size:\n"
               "  sluice-bench flow\n"
               "  sluice-bench flow --share 0.25 --no-sweep --repeat 1 --no-peers\n"
               "  sluice-bench flow --cells 1000 --no-sweep",
        .children = children};
    static const workload flow = {.name = "flow",
                                  .metric = {"gcell_steps_per_second", "Gcell-step/s"},
                                  .run = run_workload,
                                  .outlives_failures = true};
    flow_state state = {.options = {.shared.common.sweep.default_devices = "auto", .steps = 40},
                        .peer_energy = NAN,
                        .first_energy = NAN};
    SLUICE_TRY(parse_arguments(&parser, argc, argv, &state.options));
    sluice_status status = benchmark_run(&flow, &state.options.shared.common, &state);
    sluice_mesh_free(&state.cells.mesh);
    free(state.positions);
    return status;
}
