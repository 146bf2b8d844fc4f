#include "command.h"

#include "rows.h"

enum { DEFAULT_CARD_EDGE = 16384, DEFAULT_CPU_EDGE = 2048 };

static sluice_status for_each_group(blas_state *state, sluice_status (*visit)(blas_state *state)) {
    const blas_options *options = state->options;
    for (int i = 0; i < options->size_count; i++)
        for (int type = 0; type < TYPE_COUNT; type++) {
            blas_options_expand(options, options->sizes[i], type, &state->group);
            if (state->group.count > 0)
                SLUICE_TRY(visit(state));
        }
    return SLUICE_OK;
}

static sluice_status run_workload(benchmark *bench, void *self) {
    blas_options *options = self;
    if (options->size_count == 0) {
        int64_t edge = bench->machine.card_count > 0 ? DEFAULT_CARD_EDGE : DEFAULT_CPU_EDGE;
        options->sizes[options->size_count++] = (blas_size){edge, edge};
    }
    blas_state state = {.bench = bench, .options = options, .pool.huge_pages = options->huge_pages};
    SLUICE_TRY(sweep_expand(&options->common.sweep, &state.points));
    if (options->chosen[TYPES] >> SLUICE_F64 & 1)
        sweep_add_native(&options->common.sweep, bench->machine.card_count > 0, &state.points);
    /* The pool grows to its full size before any of it is touched. */
    sluice_status status = for_each_group(&state, reserve_for_group);
    if (status == SLUICE_OK)
        status = for_each_group(&state, measure_group);
    pool_release(&state.pool);
    return status;
}

sluice_status blas_command(int argc, char **argv) {
    static const workload blas = {.name = "blas",
                                  .metric = {"tflops", "TFLOP/s"},
                                  .run = run_workload,
                                  .outlives_failures = true};
    blas_options options;
    SLUICE_TRY(blas_options_parse(argc, argv, &options));
    return benchmark_run(&blas, &options.common, &options);
}
