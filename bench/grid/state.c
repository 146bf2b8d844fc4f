#include "state.h"

#include "cleanup.h"
#include "figures.h"
#include "peers.h"
#include "program.h"
#include "python_peer.h"
#include "rows.h"
#include "units.h"

#include <string.h>

static const table_column shared_columns[] = {{"memory", "memory", CELL_TEXT},
                                              {"time", "seconds", CELL_DURATION},
                                              {"Gcell/s", "gcells_per_second", CELL_NUMBER},
                                              {"set-up", "set_up_seconds", CELL_DURATION},
                                              {"floor", "floor_seconds", CELL_DURATION},
                                              {"from", "floor_of", CELL_TEXT},
                                              {"of floor", "floor_ratio", CELL_RATIO},
                                              {"CuPy", "cupy_ratio", CELL_RATIO},
                                              {"SciPy", "scipy_ratio", CELL_RATIO},
                                              {"up", "bytes_to_device", CELL_BYTES},
                                              {"down", "bytes_from_device", CELL_BYTES},
                                              {"busy", "card_busy_share", CELL_PERCENT},
                                              {"card peak", "peak_device_bytes", CELL_BYTES}};

enum { MAX_OWN_COLUMNS = 4 };

static void add_peer(const grid_state *state, const grid_problem *problem, peer_library library) {
    benchmark *bench = state->bench;
    const peer_request request = {.library = library,
                                  .job = problem->peer_job,
                                  .grid = problem->grid,
                                  .memories = state->options->memories,
                                  .cores = python_peer_cores(bench, &state->points),
                                  .host_room =
                                      bench->machine.host_bytes / 10 * 9 - state->pool.bytes,
                                  .repeat = state->options->common.repeat};
    json_t *references = json_array();
    python_peer_add(bench, peer_names[library], peer_run(&request, references), references,
                    1e-9 * (double)extent_cells(&problem->grid));
}

static void begin_problem(const grid_state *state, const grid_problem *problem) {
    const sluice_extent *grid = &problem->grid;
    const char *type = precision_names[grid->type];
    json_t *title =
        json_sprintf("%s, %s, %s; %s in, %s out", format_shape(grid->rank, grid->shape).text, type,
                     problem->what, format_bytes(extent_bytes(&state->fields[INPUT].extent)).text,
                     format_bytes(extent_bytes(&state->fields[OUTPUT].extent)).text);
    benchmark_begin_problem(state->bench, json_pack("{s:o, s:s, s:I}", "title", title, "type", type,
                                                    "cells", (json_int_t)extent_cells(grid)));
    unsigned peers = problem->peer_job ? state->options->peers : 0;
    if (peers >> PEER_CUPY & 1 && state->bench->machine.card_count > 0)
        add_peer(state, problem, PEER_CUPY);
    if (peers >> PEER_SCIPY & 1 && state->options->memories >> IN_MALLOC & 1)
        add_peer(state, problem, PEER_SCIPY);
}

sluice_status grid_measure(grid_state *state, const grid_problem *problem) {
    begin_problem(state, problem);
    table_column columns[COUNT_OF(shared_columns) + MAX_OWN_COLUMNS + 1] = {{0}};
    memcpy(columns, shared_columns, sizeof shared_columns);
    for (int i = 0; i < MAX_OWN_COLUMNS && problem->steps->columns[i].heading; i++)
        columns[COUNT_OF(shared_columns) + i] = problem->steps->columns[i];
    benchmark_begin_table(state->bench, columns, &state->points, 0);
    sluice_status status = SLUICE_OK;
    for (int memory = IN_MALLOC; memory <= IN_CARD && status == SLUICE_OK; memory++)
        if (state->options->memories >> memory & 1)
            status = sweep_memory(state, problem, memory);
    return first_failure(status, pool_make_pageable(&state->pool));
}

sluice_status grid_reserve(grid_state *state, const sluice_extent extents[OPERAND_COUNT]) {
    int64_t bytes[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++)
        bytes[i] = extent_bytes(&extents[i]);
    SLUICE_TRY(machine_require_room(&state->bench->machine,
                                    bytes[INPUT] + bytes[MEDIUM] + bytes[OUTPUT],
                                    "give a smaller --size"));
    SLUICE_TRY(pool_reserve(&state->pool, bytes));
    for (int i = 0; i < OPERAND_COUNT; i++)
        state->fields[i] = (field){.extent = extents[i], .data = state->pool.slots[i]};
    return spoil_output(&state->pool); /* or the first call would pay for its pages */
}

typedef struct {
    grid_state state;
    const grid_workload *work;
    const void *self;
} grid_command;

static sluice_status run_workload(benchmark *bench, void *self) {
    grid_command *command = self;
    grid_state *state = &command->state;
    const grid_options *options = state->options;
    state->bench = bench;
    SLUICE_TRY(placement_require_card(&bench->machine, options->memories));
    sweep_options lists = options->common.sweep;
    if (sweep_wants_default(&lists) && machine_has_any_card(&bench->machine))
        lists.lists[SWEEP_STREAMS] = default_streams;
    SLUICE_TRY(sweep_expand(&lists, &state->points));
    grid_list list;
    SLUICE_TRY(grid_options_expand(options, bench->machine.card_count > 0, &list));
    if (!options->no_ceiling)
        SLUICE_TRY(copy_rates_measure(bench, &state->rates));
    for (int i = 0; i < list.count; i++)
        SLUICE_TRY(command->work->measure(state, &list.grids[i], command->self));
    return SLUICE_OK;
}

sluice_status grid_workload_run(const grid_workload *work, const grid_options *options,
                                const void *self) {
    const workload general = {.name = work->name,
                              .metric = {"gcells_per_second", "Gcell/s"},
                              .run = run_workload,
                              .outlives_failures = true};
    grid_command command = {.state = {.options = options,
                                      .rates = copy_rates_unmeasured(),
                                      .pool.huge_pages = options->huge_pages},
                            .work = work,
                            .self = self};
    sluice_status status = benchmark_run(&general, &options->common, &command);
    pool_release(&command.state.pool);
    return status;
}
