#include "command.h"

#include "ceiling.h"
#include "figures.h"
#include "options.h"
#include "spreading.h"

#include <stdlib.h>

enum { DEFAULT_CARD_EDGE = 32768, DEFAULT_CPU_EDGE = 2048 };

static const table_column columns[] = {{"time", "seconds", CELL_DURATION},
                                       {"TFLOP/s", "tflops", CELL_NUMBER},
                                       {"ceiling", "ceiling_share", CELL_PERCENT},
                                       {"OpenBLAS", "openblas_peer_ratio", CELL_RATIO},
                                       {"NVBLAS", "nvblas_peer_ratio", CELL_RATIO},
                                       {"sent", "bytes_sent", CELL_BYTES},
                                       {"up", "bytes_to_device", CELL_BYTES},
                                       {"down", "bytes_from_device", CELL_BYTES},
                                       {"busy", "card_busy_share", CELL_PERCENT},
                                       {"on INT8", "int8_share", CELL_PERCENT},
                                       {"card peak", "peak_device_bytes", CELL_BYTES},
                                       {"host peak", "peak_host_bytes", CELL_BYTES},
                                       {"first", "first_seconds", CELL_DURATION},
                                       {"error", "error", CELL_ERROR},
                                       {0}};

typedef struct {
    pdgemm_options options;
    const blacs_calls *blacs;
    sweep points;
    double ceiling, peers[PEER_COUNT]; /* in TFLOP/s, or NaN */
} pdgemm_run;

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    const pdgemm_run *run = self;
    SLUICE_TRY(product_measure(run->blacs, context, &run->options.product,
                               run->options.common.repeat, row));
    double rate = get_figure(row, "tflops");
    set_figure(row, "ceiling_share", rate / run->ceiling);
    set_figure(row, "openblas_peer_ratio", rate / run->peers[OVER_OPENBLAS]);
    set_figure(row, "nvblas_peer_ratio", rate / run->peers[OVER_NVBLAS]);
    return SLUICE_OK;
}

static sluice_status measure_on_grid(benchmark *bench, pdgemm_run *run) {
    pdgemm_options *options = &run->options;
    cyclic_product *product = &options->product;
    const sweep_point *point = run->points.points;
    /* One rank lends the ceiling its operands. Several make theirs later, to leave it the room. */
    if (!bench->ranks)
        SLUICE_TRY(product_create(product));
    if (!options->no_ceiling)
        SLUICE_TRY(ceiling_measure_alone(bench, point, product, &run->ceiling));
    if (bench->ranks)
        SLUICE_TRY(product_create(product));
    for (peer_kind kind = 0; kind < PEER_COUNT && !options->no_peers; kind++)
        if (options->peers >> kind & 1)
            SLUICE_TRY(
                peer_measure(bench, run->blacs, product, &options->peer, kind, &run->peers[kind]));
    benchmark_begin_table(bench, columns, &run->points, 0);
    return benchmark_row(bench, point, NULL, json_object(), measure_row, run);
}

static sluice_status run_workload(benchmark *bench, void *self) {
    pdgemm_run *run = self;
    cyclic_product *product = &run->options.product;
    bool has_card = bench->machine.card_count > 0;
    int64_t edge = has_card ? DEFAULT_CARD_EDGE : DEFAULT_CPU_EDGE;
    if (product->shape.m == 0)
        product->shape = (gemm_shape){.m = edge, .n = edge, .k = edge};
    if (!run->options.peers)
        run->options.peers = 1U << OVER_OPENBLAS | (unsigned)has_card << OVER_NVBLAS;
    SLUICE_TRY(machine_require_room(&bench->machine,
                                    product_bytes(product) / sluice_ranks_count(bench->ranks),
                                    "give a smaller size, or more nodes"));
    SLUICE_TRY(blacs_load(&run->blacs));
    benchmark_begin_problem(bench, product_describe(product));
    run->blacs->open_grid(&product->layout);
    sluice_status status = measure_on_grid(bench, run);
    product_destroy(product);
    SLUICE_TRY(status);
    run->blacs->close_grid();
    run->blacs->finish();
    return SLUICE_OK;
}

sluice_status pdgemm_command(int argc, char **argv) {
    static const workload pdgemm = {
        .name = "pdgemm", .metric = {"tflops", "TFLOP/s"}, .run = run_workload, .spreads = true};
    pdgemm_run run = {.ceiling = NAN, .peers = {NAN, NAN}};
    SLUICE_TRY(pdgemm_options_parse(argc, argv, &run.options));
    SLUICE_TRY(benchmark_fix_settings(&run.options.common, &run.points));
    if (run.options.common.trace)
        setenv("SLUICE_TRACE", run.options.common.trace, 1);
    return benchmark_run(&pdgemm, &run.options.common, &run);
}
