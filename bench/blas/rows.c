#include "rows.h"

#include "backing.h"
#include "figures.h"
#include "references.h"
#include "tally.h"
#include "units.h"

#include <sizes.h>
#include <sluice/monitor.h>

/* A call that is predicted to take longer than the first is warmed up for about the second. */
static const double long_call_seconds = 0.5, warm_up_seconds = 0.15;

static const table_column card_columns[] = {{"time", "seconds", CELL_DURATION},
                                            {"TFLOP/s", "tflops", CELL_NUMBER},
                                            {"ceiling", "ceiling_share", CELL_PERCENT},
                                            {"Xt pinned", "pinned_peer_ratio", CELL_RATIO},
                                            {"Xt malloc", "malloc_peer_ratio", CELL_RATIO},
                                            {"up", "bytes_to_device", CELL_BYTES},
                                            {"down", "bytes_from_device", CELL_BYTES},
                                            {"busy", "card_busy_share", CELL_PERCENT},
                                            {"on CPU", "cpu_flop_share", CELL_PERCENT},
                                            {"on INT8", "int8_share", CELL_PERCENT},
                                            {"card peak", "peak_device_bytes", CELL_BYTES},
                                            {"error", "error", CELL_ERROR},
                                            {0}};

static const table_column cpu_columns[] = {{"time", "seconds", CELL_DURATION},
                                           {"TFLOP/s", "tflops", CELL_NUMBER},
                                           {"ceiling", "ceiling_share", CELL_PERCENT},
                                           {"on INT8", "int8_share", CELL_PERCENT},
                                           {"error", "error", CELL_ERROR},
                                           {0}};

typedef struct {
    const blas_state *state;
    instance *held;
    const comparison *rates;
    const sweep_point *point;
    sluice_context *context;
    row_tally tally;
} blas_row;

static sluice_status run_and_tally(void *self, const sluice_blas_call *call, double *seconds) {
    blas_row *run = self;
    sluice_context_reset_counters(run->context);
    SLUICE_TRY(run_by_sluice(run->context, call, seconds));
    tally_call(&run->tally, run->context, *seconds);
    return SLUICE_OK;
}

static sluice_status warm_up(const blas_row *run, json_t *row) {
    const blas_problem *problem = &run->held->problem;
    const sluice_blas_call call = instance_call(run->held);
    sluice_blas_forecast forecast;
    SLUICE_TRY(sluice_blas_predict(run->context, &call, &forecast));
    if (get_flag(row, "is_timing"))
        set_figure(row, "predicted_seconds", forecast.seconds);
    if (forecast.seconds <= long_call_seconds)
        return instance_warm_up(run->held, run_by_sluice, run->context, problem->size);
    double scale = cbrt(warm_up_seconds / forecast.seconds);
    const blas_size corner = {(int64_t)ceil(scale * (double)problem->size.order),
                              (int64_t)ceil(scale * (double)problem->size.width)};
    SLUICE_TRY(instance_warm_up(run->held, run_by_sluice, run->context, corner));
    return back_cards(run->context, problem_bytes(problem));
}

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    blas_row *run = self;
    run->context = context;
    sluice_context_open_cards(context);
    SLUICE_TRY(warm_up(run, row));
    SLUICE_TRY(
        instance_time(run->held, run_and_tally, run, run->state->options->common.repeat, row));
    tally_set_figures(&run->tally, problem_flops(&run->held->problem), row);
    comparison_set_ratios(run->rates, &run->state->bench->machine, run->point->device_set, row);
    return SLUICE_OK;
}

static sluice_status measure_problem(blas_state *state, int index) {
    benchmark *bench = state->bench;
    const blas_problem *problem = &state->group.problems[index];
    benchmark_begin_problem(bench, problem_describe(problem));
    const comparison rates = references_add(state, index);
    benchmark_begin_table(bench, machine_has_any_card(&bench->machine) ? card_columns : cpu_columns,
                          &state->points, 0);
    instance held;
    sluice_status status = instance_create(problem, &state->pool, &held);
    for (int i = 0; i < state->points.count && status == SLUICE_OK; i++) {
        blas_row run = {
            .state = state, .held = &held, .rates = &rates, .point = &state->points.points[i]};
        sluice_settings settings = sweep_settings(run.point);
        status = benchmark_row(bench, run.point, &settings, json_object(), measure_row, &run);
    }
    instance_destroy(&held);
    benchmark_name_winner(bench, 0);
    return status;
}

sluice_status reserve_for_group(blas_state *state) {
    int64_t bytes[OPERAND_COUNT] = {0}, touched[OPERAND_COUNT] = {0};
    for (int p = 0; p < state->group.count; p++) {
        generated operands[OPERAND_COUNT];
        problem_operands(&state->group.problems[p], operands);
        for (int i = 0; i < OPERAND_COUNT; i++) {
            bytes[i] = most(bytes[i], generated_bytes(&operands[i]));
            touched[i] = most(touched[i], generated_touched_bytes(&operands[i]));
        }
    }
    SLUICE_TRY(machine_require_room(&state->bench->machine, touched[A] + touched[B] + touched[C],
                                    "give a smaller --size"));
    return pool_reserve(&state->pool, bytes);
}

sluice_status measure_group(blas_state *state) {
    SLUICE_TRY(reserve_for_group(state));
    sluice_status status = references_measure_on_cards(state);
    for (int i = 0; i < state->group.count && status == SLUICE_OK; i++)
        status = measure_problem(state, i);
    references_release(state);
    return status;
}
