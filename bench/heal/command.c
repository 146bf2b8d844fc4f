#include "command.h"

#include "program.h"
#include "state.h"
#include "units.h"

#include <inttypes.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

static const int64_t card_shape[3] = {128, 1024, 1216}, usual_shape[3] = {64, 128, 128};

static sluice_status describe_worlds(heal_state *state) {
    const heal_options *options = &state->options;
    const machine *found = &state->model.bench->machine;
    sluice_tissue_setup setup = {.parameters = options->parameters};
    const int64_t *usual = found->card_count > 0 && !options->members ? card_shape : usual_shape;
    memcpy(setup.shape, options->shape[0] ? options->shape : usual, sizeof setup.shape);
    SLUICE_TRY(sluice_tissue_check(&setup));
    state->model.cells = setup.shape[0] * setup.shape[1] * setup.shape[2];
    state->world_count = most(options->members, 1);
    double bytes = SLUICE_PATCH_BYTES * (double)state->model.cells +
                   (double)(state->world_count * options->ticks) * sizeof(series_row);
    SLUICE_TRY(machine_require_room(found, (int64_t)fmin(bytes, 0x1p62),
                                    "give a smaller --size, or fewer --members or --ticks"));
    state->worlds = calloc(state->world_count, sizeof setup);
    if (!state->worlds)
        return out_of_memory();
    for (int64_t i = 0; i < state->world_count; i++) {
        setup.seed = i + 1;
        state->worlds[i] = setup;
    }
    return SLUICE_OK;
}

static void begin_problem(const heal_state *state, const double *spreads) {
    double narrowest = INFINITY, widest = 0;
    for (int chemical = 0; chemical < SLUICE_CHEMICAL_COUNT; chemical++) {
        narrowest = fmin(narrowest, spreads[chemical]);
        widest = fmax(widest, spreads[chemical]);
    }
    short_text members = {""};
    if (state->options.members)
        snprintf(members.text, sizeof members.text, "%" PRId64 " worlds of ", state->world_count);
    json_t *title =
        json_sprintf("%s%s patches, %s; %" PRId64 " ticks, with sigmas of %.1f to %.1f patches",
                     members.text, format_shape(3, state->worlds->shape).text,
                     format_bytes(SLUICE_PATCH_BYTES * state->model.cells).text,
                     state->options.ticks, narrowest, widest);
    benchmark_begin_problem(state->model.bench,
                            json_pack("{s:o, s:I, s:I, s:I}", "title", title, "patches",
                                      (json_int_t)state->model.cells, "worlds",
                                      (json_int_t)state->world_count, "ticks",
                                      (json_int_t)state->options.ticks));
}

static sluice_status run_workload(benchmark *bench, void *self) {
    heal_state *state = self;
    state->model = (stepping){.options = &state->options.shared,
                              .bench = bench,
                              .step_name = "tick",
                              .cell_bytes = SLUICE_PATCH_BYTES};
    double spreads[SLUICE_CHEMICAL_COUNT];
    SLUICE_TRY(describe_worlds(state));
    SLUICE_TRY(spreads_of(state->options.parameters, spreads));
    SLUICE_TRY(stepping_prepare(&state->model));
    begin_problem(state, spreads);
    if (!state->options.shared.no_peers)
        add_diffusion_peer(state, spreads);
    return sweep_ticks(state);
}

sluice_status heal_command(int argc, char **argv) {
    static const workload heal = {.name = "heal",
                                  .metric = {"gpatches_per_second", "Gpatch/s"},
                                  .run = run_workload,
                                  .outlives_failures = true};
    heal_state state = {0};
    sluice_status status = heal_options_parse(argc, argv, &state.options);
    if (status == SLUICE_OK)
        status = benchmark_run(&heal, &state.options.shared.common, &state);
    free(state.worlds);
    sluice_parameters_destroy(state.options.parameters);
    return status;
}
