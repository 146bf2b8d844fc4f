#include "memory_rows.h"

#include "ceiling.h"
#include "cleanup.h"
#include "figures.h"
#include "row.h"
#include "tuned_peer.h"

#include <sluice/monitor.h>

/* A call that is predicted to take longer than the first is warmed up for about the second. */
static const double long_call_seconds = 2, warm_up_seconds = 0.5;

static const table_column card_columns[] = {{"memory", "memory", CELL_TEXT},
                                            {"time", "seconds", CELL_DURATION},
                                            {"TFLOP/s", "tflops", CELL_NUMBER},
                                            {"ceiling", "ceiling_share", CELL_PERCENT},
                                            {"on INT8", "int8_share", CELL_PERCENT},
                                            {"of INT8", "int8_ceiling_share", CELL_PERCENT},
                                            {"Xt pinned", "pinned_peer_ratio", CELL_RATIO},
                                            {"Xt malloc", "malloc_peer_ratio", CELL_RATIO},
                                            {"GB/s up", "upload_gbps", CELL_NUMBER},
                                            {"down", "download_gbps", CELL_NUMBER},
                                            {"busy", "card_busy_share", CELL_PERCENT},
                                            {"on CPU", "cpu_flop_share", CELL_PERCENT},
                                            {"card peak", "peak_device_bytes", CELL_BYTES},
                                            {"error", "error", CELL_ERROR},
                                            {"plan", "plan_text", CELL_TEXT},
                                            {0}};

static const table_column cpu_columns[] = {{"time", "seconds", CELL_DURATION},
                                           {"TFLOP/s", "tflops", CELL_NUMBER},
                                           {"ceiling", "ceiling_share", CELL_PERCENT},
                                           {"on INT8", "int8_share", CELL_PERCENT},
                                           {"error", "error", CELL_ERROR},
                                           {"plan", "plan_text", CELL_TEXT},
                                           {0}};

typedef struct {
    gemm_state *state;
    operands *held;
    memory_kind memory;
    const sweep_point *point;
    sluice_context *context;
    row_tally tally;
    sluice_gemm_plan plan; /* of the last call */
} memory_row;

static sluice_status explain(sluice_context *context, const gemm_call *call,
                             sluice_gemm_plan *plan) {
    sluice_product product = {.trans_a = shape_transpose(&call->shape, A),
                              .trans_b = shape_transpose(&call->shape, B),
                              .alpha = 1,
                              .beta = 1};
    sluice_array **arrays[OPERAND_COUNT] = {&product.a, &product.b, &product.c};
    sluice_status status = SLUICE_OK;
    for (int operand = 0; operand < OPERAND_COUNT && status == SLUICE_OK; operand++) {
        sluice_extent extent = shape_extent(&call->shape, operand);
        status = sluice_array_wrap(context, &extent, call->data[operand], NULL,
                                   operand == C ? SLUICE_READ_WRITE : SLUICE_READ, arrays[operand]);
    }
    if (status == SLUICE_OK)
        status = sluice_gemm_explain(context, &product, plan);
    for (int operand = 0; operand < OPERAND_COUNT; operand++)
        status = first_failure(status, sluice_array_destroy(*arrays[operand]));
    return status;
}

static sluice_status multiply_and_tally(void *self, const sluice_blas_call *call, double *seconds) {
    memory_row *run = self;
    SLUICE_TRY(explain(run->context, &run->held->call, &run->plan));
    sluice_context_reset_counters(run->context);
    SLUICE_TRY(multiply_by_sluice(run->context, call, seconds));
    tally_call(&run->tally, run->context, *seconds);
    return SLUICE_OK;
}

static sluice_status warm_up(const memory_row *run) {
    sluice_gemm_plan plan;
    SLUICE_TRY(explain(run->context, &run->held->call, &plan));
    gemm_shape corner = run->held->call.shape;
    if (plan.seconds > long_call_seconds) {
        double scale = cbrt(warm_up_seconds / plan.seconds);
        corner.m = (int64_t)ceil(scale * (double)corner.m);
        corner.n = (int64_t)ceil(scale * (double)corner.n);
        corner.k = (int64_t)ceil(scale * (double)corner.k);
    }
    return operands_warm_up(run->held, multiply_by_sluice, run->context, &corner);
}

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    memory_row *run = self;
    const gemm_state *state = run->state;
    run->context = context;
    sluice_context_open_cards(context);
    SLUICE_TRY(placement_claim(&state->bench->machine, &state->pool, run->memory, context));
    SLUICE_TRY(warm_up(run));
    SLUICE_TRY(
        operands_time(run->held, multiply_and_tally, run, state->options->common.repeat, row));
    row_set_figures(state, run->point, &run->tally, &run->plan, row);
    return SLUICE_OK;
}

static sluice_status sweep_memory(gemm_state *state, operands *held, memory_kind memory) {
    benchmark *bench = state->bench;
    size_t first_row = benchmark_row_count(bench);
    for (int i = 0; i < state->points.count; i++) {
        const sweep_point *point = &state->points.points[i];
        if (!placement_suits(&bench->machine, point->device_set, memory))
            continue;
        memory_row run = {.state = state, .held = held, .memory = memory, .point = point};
        sluice_settings settings = sweep_settings(point);
        SLUICE_TRY(benchmark_row(bench, point, &settings,
                                 json_pack("{s:s}", "memory", memory_names[memory]), measure_row,
                                 &run));
    }
    benchmark_name_winner(bench, first_row);
    return SLUICE_OK;
}

static sluice_status place_and_sweep(gemm_state *state, operands *held, memory_kind memory) {
    bool fits = false;
    SLUICE_TRY(placement_apply(&state->bench->machine, held->pool, memory, &fits));
    operands_follow_pool(held);
    return fits ? sweep_memory(state, held, memory) : SLUICE_OK;
}

/* The kinds come in an order in which each builds on the one before. */
static sluice_status measure_operands(gemm_state *state, operands *held) {
    benchmark *bench = state->bench;
    SLUICE_TRY(ceiling_add_references(state, held));
    if (bench->machine.card_count > 0 && !state->options->compared.no_peers)
        SLUICE_TRY(tuned_peer_add_references(state, held));
    benchmark_begin_table(bench,
                          machine_has_any_card(&state->bench->machine) ? card_columns : cpu_columns,
                          &state->points, 0);
    for (int memory = IN_MALLOC; memory <= IN_CARD; memory++)
        if (state->options->memories & 1U << memory)
            SLUICE_TRY(place_and_sweep(state, held, memory));
    return SLUICE_OK;
}

sluice_status measure_in_memory(gemm_state *state, const gemm_shape *shape, distribution data) {
    char place[32] = "in memory";
    if (!state->datasets[A])
        snprintf(place, sizeof place, "in memory, %s", distribution_names[data]);
    SLUICE_TRY(begin_problem(state, shape, place));
    if (!state->datasets[A])
        json_object_set_new(state->bench->problem, "data", json_string(distribution_names[data]));
    operands held;
    sluice_status status = operands_create(&state->pool, shape, state->datasets, data, &held);
    if (status == SLUICE_OK)
        status = measure_operands(state, &held);
    return first_failure(status, operands_destroy(&held));
}
