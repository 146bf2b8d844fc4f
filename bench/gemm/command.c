#include "command.h"

#include "ceiling.h"
#include "file_rows.h"
#include "memory_rows.h"
#include "row.h"
#include "scratch.h"
#include "units.h"

enum { DEFAULT_CARD_EDGE = 16384, DEFAULT_CPU_EDGE = 2048 };

static const unsigned on_the_host = (1U << IN_FILE) - 1;

typedef struct {
    gemm_options options;
    sluice_dataset_info inputs[OPERAND_COUNT];
    gemm_state state;
} gemm_run;

/* The user's files are the one problem. */
static sluice_status describe_inputs(gemm_run *run) {
    gemm_options *options = &run->options;
    const sluice_dataset_info *inputs = run->inputs;
    for (int i = 0; i < OPERAND_COUNT && options->inputs[i]; i++) {
        SLUICE_TRY(
            sluice_dataset_describe(options->inputs[i], 2, &options->reading, &run->inputs[i]));
        run->state.datasets[i] = &inputs[i];
        if (options->common.plot)
            SLUICE_TRY(sluice_refuse_input_files(options->common.plot, &inputs[i]));
        if (options->common.trace)
            SLUICE_TRY(sluice_refuse_input_files(options->common.trace, &inputs[i]));
        if (!shape_is_supported(inputs[i].shape))
            return sluice_fail(SLUICE_ERROR_INPUT, "%s is %s; " SUPPORTED_SHAPES,
                               options->inputs[i], format_shape(2, inputs[i].shape).text);
    }
    bool flip_a = options->transposed[A], flip_b = options->transposed[B];
    const gemm_shape shape = {.m = inputs[A].shape[flip_a],
                              .n = inputs[B].shape[!flip_b],
                              .k = inputs[A].shape[!flip_a],
                              .transposed = {flip_a, flip_b}};
    for (int i = B; i < OPERAND_COUNT && options->inputs[i]; i++) {
        sluice_extent needed = shape_extent(&shape, i);
        if (inputs[i].shape[0] != needed.shape[0] || inputs[i].shape[1] != needed.shape[1])
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "the shapes do not match: %s is %s, and would have to be %s; check "
                               "their order, --trans-a, --trans-b and --order",
                               options->inputs[i], format_shape(2, inputs[i].shape).text,
                               format_shape(2, needed.shape).text);
    }
    const int64_t result[] = {shape.m, shape.n};
    if (!shape_is_supported(result))
        return sluice_fail(SLUICE_ERROR_INPUT, "the product is too large; " SUPPORTED_SHAPES);
    options->shapes[options->shape_count++] = shape;
    return SLUICE_OK;
}

/* Refuses what cannot work before any time is spent. */
static sluice_status prepare_memory(gemm_state *state) {
    const gemm_options *options = state->options;
    SLUICE_TRY(placement_require_card(&state->bench->machine, options->memories));
    for (int i = 0; i < options->shape_count && options->memories & on_the_host; i++) {
        int64_t bytes = shape_total_bytes(&options->shapes[i]);
        SLUICE_TRY(machine_require_room(&state->bench->machine, bytes, "give --memory file"));
        SLUICE_TRY(operands_reserve(&state->pool, &options->shapes[i]));
    }
    return SLUICE_OK;
}

static sluice_status measure_problems(gemm_state *state) {
    const gemm_options *options = state->options;
    SLUICE_TRY(prepare_memory(state));
    SLUICE_TRY(ceiling_measure_cards(state));
    for (int i = 0; i < options->shape_count && options->memories & on_the_host; i++)
        for (distribution data = 0; data < DISTRIBUTION_COUNT; data++)
            if (options->distributions >> data & 1)
                SLUICE_TRY(measure_in_memory(state, &options->shapes[i], data));
    for (int i = 0; i < options->shape_count && options->memories & 1U << IN_FILE; i++)
        SLUICE_TRY(measure_in_files(state, &options->shapes[i]));
    return SLUICE_OK;
}

static sluice_status run_workload(benchmark *bench, void *self) {
    gemm_run *run = self;
    gemm_options *options = &run->options;
    run->state.bench = bench;
    if (options->shape_count == 0) {
        int64_t edge = bench->machine.card_count > 0 ? DEFAULT_CARD_EDGE : DEFAULT_CPU_EDGE;
        options->shapes[options->shape_count++] = (gemm_shape){.m = edge, .n = edge, .k = edge};
    }
    if (!(options->memories & 1U << IN_FILE))
        return measure_problems(&run->state);
    SLUICE_TRY(scratch_create(options->directory));
    sluice_status status = measure_problems(&run->state);
    scratch_remove();
    return status;
}

sluice_status gemm_command(int argc, char **argv) {
    static const workload gemm = {
        .name = "gemm", .metric = {"tflops", "TFLOP/s"}, .run = run_workload};
    gemm_run run = {0};
    SLUICE_TRY(gemm_options_parse(argc, argv, &run.options));
    run.state.options = &run.options;
    run.state.pool.huge_pages = run.options.huge_pages;
    run.state.card_ceilings = json_array();
    run.state.int8_ceilings = json_array();
    sluice_status status = run.options.inputs[A] ? describe_inputs(&run) : SLUICE_OK;
    if (status == SLUICE_OK)
        status = benchmark_run(&gemm, &run.options.common, &run);
    json_decref(run.state.card_ceilings);
    json_decref(run.state.int8_ceilings);
    pool_release(&run.state.pool);
    for (int i = 0; i < OPERAND_COUNT; i++)
        sluice_dataset_info_free(&run.inputs[i]);
    return status;
}
