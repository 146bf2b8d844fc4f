#include "command.h"

#include "cleanup.h"
#include "figures.h"
#include "rows.h"
#include "text.h"
#include "units.h"

#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CARD_EDGE = 32768, DEFAULT_CPU_EDGE = 1024 };

/* With CUDA's 8 hardware queues, a frame could wait behind another stream's kernel. */
static const char connections_variable[] = "CUDA_DEVICE_MAX_CONNECTIONS", most_connections[] = "32";

static const table_column columns[] = {{"memory", "memory", CELL_TEXT},
                                       {"isolation", "isolation", CELL_TEXT},
                                       {"mean", "mean_us", CELL_NUMBER},
                                       {"dev", "deviation_us", CELL_NUMBER},
                                       {"median", "median_us", CELL_NUMBER},
                                       {"p99", "p99_us", CELL_NUMBER},
                                       {"p99.9", "p999_us", CELL_NUMBER},
                                       {"max", "maximum_us", CELL_NUMBER},
                                       {"tail", "tail_us", CELL_NUMBER},
                                       {"flat", "flatness_us", CELL_NUMBER},
                                       {"missed", "missed", CELL_COUNT},
                                       {"dropped", "dropped", CELL_COUNT},
                                       {"sent late", "sent_late", CELL_COUNT},
                                       {"TFLOP/s", "tflops", CELL_NUMBER},
                                       {"kept", "kept_share", CELL_PERCENT},
                                       {"INT8", "int8_share", CELL_PERCENT},
                                       {0}};

static json_t *describe(const latency_row *run) {
    const latency_options *options = run->options;
    const gemm_shape *shape = &options->shape;
    const int64_t edges[] = {shape->m, shape->n, shape->k};
    json_t *problem = run->bulk ? shape_describe(shape, "") : json_object();
    json_t *title =
        json_sprintf("Microseconds for %lld frames a lane, %s, %s%s", (long long)options->frames,
                     options->staggered ? "staggered" : "due together",
                     run->bulk ? "beside DGEMMs of " : "with no other work",
                     run->bulk ? format_shape(3, edges).text : "");
    json_object_update_new(problem, json_pack("{s:o, s:b, s:b, s:I, s:o}", "title", title, "bulk",
                                              run->bulk != NULL, "staggered", options->staggered,
                                              "depth", (json_int_t)options->depth, "connections",
                                              json_text(getenv(connections_variable))));
    return problem;
}

static sluice_status add_lanes_row(benchmark *bench, const sweep_point *point, latency_row *run) {
    const char *mode = lane_kind_names[run->kind];
    json_t *label = json_sprintf("%d %s: %s", run->lane_count, mode, sweep_label(point).text);
    json_t *row = json_pack("{s:o, s:i, s:s, s:s}", "label", label, "lanes", run->lane_count,
                            "mode", mode, "memory", frame_source_names[run->memory]);
    sluice_settings settings = sweep_settings(point);
    return benchmark_row(bench, point, &settings, row, measure_lanes, run);
}

static sluice_status measure_point(benchmark *bench, const sweep_point *point, latency_row run) {
    const latency_options *options = run.options;
    if (run.bulk) {
        sluice_settings settings = sweep_settings(point);
        json_t *row =
            json_pack("{s:s+, s:i}", "label", "no lane: ", sweep_label(point).text, "lanes", 0);
        SLUICE_TRY(benchmark_row(bench, point, &settings, row, measure_bulk_alone, &run));
    }
    for (run.memory = FROM_HOST; run.memory < FRAME_SOURCE_COUNT; run.memory++)
        for (run.lane_count = 1; run.lane_count <= MAX_LANES; run.lane_count++)
            for (run.kind = PLAIN; run.kind < LANE_KIND_COUNT; run.kind++)
                if (options->sources & 1U << run.memory && options->kinds & 1U << run.kind &&
                    options->lane_counts & 1U << (run.lane_count - 1))
                    SLUICE_TRY(add_lanes_row(bench, point, &run));
    return SLUICE_OK;
}

static sluice_status measure_problem(benchmark *bench, const sweep *points, latency_row run) {
    benchmark_begin_problem(bench, describe(&run));
    benchmark_begin_table(bench, columns, points, strlen("4 persistent: "));
    for (int i = 0; i < points->count; i++)
        SLUICE_TRY(measure_point(bench, &points->points[i], run));
    return SLUICE_OK;
}

static sluice_status measure_beside_bulk(benchmark *bench, const sweep *points, latency_row run) {
    host_pool pool = {0};
    operands held;
    run.bulk = &held;
    sluice_status status = operands_create(&pool, &run.options->shape, NULL, UNIFORM_DATA, &held);
    if (status == SLUICE_OK)
        status = measure_problem(bench, points, run);
    status = first_failure(status, operands_destroy(&held));
    pool_release(&pool);
    return status;
}

static sluice_status run_workload(benchmark *bench, void *self) {
    latency_options *options = self;
    if (options->shape.m == 0) {
        int64_t edge = bench->machine.card_count > 0 ? DEFAULT_CARD_EDGE : DEFAULT_CPU_EDGE;
        options->shape = (gemm_shape){.m = edge, .n = edge, .k = edge};
    }
    if (options->sources & 1U << FROM_CARD && machine_has_cpu_alone(&bench->machine))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "--memory card needs a card in every device set; give --memory host");
    if (options->bulk & 1U << BULK_ON)
        SLUICE_TRY(machine_require_room(&bench->machine, shape_total_bytes(&options->shape),
                                        "give a smaller --size"));
    sweep points;
    SLUICE_TRY(sweep_expand(&options->common.sweep, &points));
    camera *source = camera_create();
    if (!source)
        return out_of_memory();
    const latency_row run = {.options = options, .source = source, .alone_tflops = NAN};
    sluice_status status = SLUICE_OK;
    if (options->bulk & 1U << BULK_OFF)
        status = measure_problem(bench, &points, run);
    if (options->bulk & 1U << BULK_ON && status == SLUICE_OK)
        status = measure_beside_bulk(bench, &points, run);
    free(source);
    return status;
}

sluice_status latency_command(int argc, char **argv) {
    static const workload latency = {.name = "latency",
                                     .metric = {"microseconds", "microseconds"},
                                     .run = run_workload,
                                     .outlives_failures = true};
    latency_options options;
    SLUICE_TRY(latency_options_parse(argc, argv, &options));
    if (setenv(connections_variable, most_connections, false) != 0)
        return out_of_memory();
    return benchmark_run(&latency, &options.common, &options);
}
