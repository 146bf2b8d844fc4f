#include "kind.h"
#include "pdgemm/product.h"

enum { ROUND_DEPTH = 2048 };

static double flops(problem_size size) {
    return 2 * product_of_edges(size);
}

static double bytes_of_operand(problem_size size, int operand) {
    static const int lacking[OPERAND_COUNT] = {[A] = 1, [B] = 0, [C] = 2};
    return sizeof(double) * product_of_edges(size) / (double)size.edges[lacking[operand]];
}

static double own_bytes(problem_size size, int count) {
    return (bytes_of_operand(size, A) + bytes_of_operand(size, B) + bytes_of_operand(size, C)) /
           count;
}

/* A rank needs its rows of A and its columns of B, and already has one part of each. */
static traffic moved(problem_size size, int count) {
    cyclic_layout layout = cyclic_squarest(count, DEFAULT_BLOCK);
    int rows = layout.grid[0], columns = layout.grid[1];
    double a = bytes_of_operand(size, A), b = bytes_of_operand(size, B);
    double sent = a * (columns - 1) + b * (rows - 1);
    return (traffic){.sent = sent,
                     .up = sent + a + b,
                     .down = bytes_of_operand(size, C),
                     .received = sent / count,
                     .messages =
                         (double)(divide_up(size.edges[2], ROUND_DEPTH) * (rows + columns - 2)),
                     .overlaps = true};
}

static sluice_status measure(const trial *run, json_t *row) {
    const int64_t *edges = run->size.edges;
    cyclic_product product = {.shape = {.m = edges[0], .n = edges[1], .k = edges[2]},
                              .type = SLUICE_F64,
                              .beta = 1,
                              .layout =
                                  cyclic_squarest(sluice_ranks_count(run->ranks), DEFAULT_BLOCK)};
    product.layout.ranks = run->ranks;
    sluice_status status = product_create(&product);
    if (status == SLUICE_OK)
        status = product_measure(run->blacs, run->context, &product, run->repeat, row);
    product_destroy(&product);
    return status;
}

const scaled_kind scaled_gemm = {.name = "gemm",
                                 .what = "pdgemm in f64, in blocks of 128",
                                 .unit = "FLOP",
                                 .with_card = {3, {16384, 16384, 16384}},
                                 .without_card = {3, {2048, 2048, 2048}},
                                 .uses_blacs = true,
                                 .grow = grow_evenly,
                                 .work = flops,
                                 .bytes = own_bytes,
                                 .traffic = moved,
                                 .measure = measure};
