#include "rows.h"

#include "cleanup.h"
#include "figures.h"
#include "tally.h"
#include "timing.h"

#include <sizes.h>
#include <sluice/monitor.h>
#include <string.h>

static const char *const peer_ratio_keys[PEER_COUNT] = {"cupy_ratio", "scipy_ratio"};

typedef struct {
    const grid_state *state;
    const grid_problem *problem;
    memory_kind memory;
    const sweep_point *point;
    sluice_context *context;
    void *data[OPERAND_COUNT];
    row_tally tally;
} grid_row;

sluice_status spoil_output(const host_pool *pool) {
    int64_t bytes = pool->slot_bytes[OUTPUT];
#pragma omp parallel for schedule(static)
    for (int64_t offset = 0; offset < bytes; offset += MIB)
        memset(pool->slots[OUTPUT] + offset, 0xff, least(MIB, bytes - offset));
    return pool_upload(pool, OUTPUT);
}

static sluice_status call_and_tally(void *self, double *seconds) {
    grid_row *run = self;
    sluice_context_reset_counters(run->context);
    double start = start_clock();
    SLUICE_TRY(run->problem->steps->call(run->problem->self, run->context, run->data));
    *seconds = sluice_seconds() - start;
    tally_call(&run->tally, run->context, *seconds);
    return SLUICE_OK;
}

static sluice_status open_and_time(grid_row *run, json_t *row) {
    const grid_problem *problem = run->problem;
    double start = start_clock();
    if (problem->steps->open)
        SLUICE_TRY(problem->steps->open(problem->self, run->context, run->data));
    double planning = sluice_seconds() - start, first = 0;
    SLUICE_TRY(call_and_tally(run, &first));
    run->tally = (row_tally){0};
    SLUICE_TRY(spoil_output(&run->state->pool));
    SLUICE_TRY(time_calls(call_and_tally, run, run->state->options->common.repeat, row));
    set_figure(row, "plan_seconds", planning);
    set_figure(row, "first_seconds", first);
    set_figure(row, "set_up_seconds", planning + fmax(0, first - get_figure(row, "seconds")));
    return SLUICE_OK;
}

static void compare(const grid_row *run, json_t *row) {
    const grid_state *state = run->state;
    set_figure(row, "gcells_per_second",
               1e-9 * (double)extent_cells(&run->problem->grid) / get_figure(row, "seconds"));
    /* "auto" may leave its cards idle. */
    bool used_cards = run->memory == IN_CARD || run->tally.bytes_to_device > 0;
    uint32_t cards = state->bench->machine.sets[run->point->device_set].cards;
    floor_set_figures(&state->rates, used_cards ? __builtin_popcount(cards) : 0,
                      extent_bytes(&state->fields[INPUT].extent),
                      extent_bytes(&state->fields[OUTPUT].extent), row);
    const json_t *references = json_object_get(state->bench->problem, "references");
    for (size_t i = 0; i < json_array_size(references); i++) {
        const json_t *peer = json_array_get(references, i);
        for (int library = 0; library < PEER_COUNT; library++)
            if (strcmp(get_text(peer, "library"), peer_names[library]) == 0 &&
                strcmp(get_text(peer, "place"), memory_names[run->memory]) == 0)
                set_figure(row, peer_ratio_keys[library],
                           get_figure(peer, "seconds") / get_figure(row, "seconds"));
    }
}

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    grid_row *run = self;
    const grid_state *state = run->state;
    const grid_steps *steps = run->problem->steps;
    run->context = context;
    for (int i = 0; i < OPERAND_COUNT; i++)
        run->data[i] = pool_data(&state->pool, i);
    sluice_context_open_cards(context);
    SLUICE_TRY(placement_claim(&state->bench->machine, &state->pool, run->memory, context));
    sluice_status status = open_and_time(run, row);
    SLUICE_TRY(first_failure(status, steps->close ? steps->close(run->problem->self) : SLUICE_OK));
    tally_set_figures(&run->tally, NAN, row);
    set_count(row, "least_bytes",
              extent_bytes(&state->fields[INPUT].extent) +
                  extent_bytes(&state->fields[OUTPUT].extent));
    SLUICE_TRY(pool_download(&state->pool, OUTPUT));
    SLUICE_TRY(steps->verify(run->problem->self, row));
    if (get_flag(row, "is_timing"))
        compare(run, row);
    return SLUICE_OK;
}

sluice_status sweep_memory(grid_state *state, const grid_problem *problem, memory_kind memory) {
    benchmark *bench = state->bench;
    bool fits = false;
    SLUICE_TRY(placement_apply(&bench->machine, &state->pool, memory, &fits));
    size_t first_row = benchmark_row_count(bench);
    for (int i = 0; fits && i < state->points.count; i++) {
        grid_row run = {.state = state,
                        .problem = problem,
                        .memory = memory,
                        .point = &state->points.points[i]};
        sluice_settings settings = sweep_settings(run.point);
        if (placement_suits(&bench->machine, run.point->device_set, memory))
            SLUICE_TRY(benchmark_row(bench, run.point, &settings,
                                     json_pack("{s:s}", "memory", memory_names[memory]),
                                     measure_row, &run));
    }
    benchmark_name_winner(bench, first_row);
    return SLUICE_OK;
}
