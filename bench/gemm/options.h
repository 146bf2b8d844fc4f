/* The command line of `sluice-bench gemm`. */
#ifndef BENCH_GEMM_OPTIONS_H
#define BENCH_GEMM_OPTIONS_H

#include "benchmark.h"
#include "comparison.h"
#include "data.h"
#include "placement.h"
#include "shape.h"

#include <sluice/datasets.h>

typedef struct {
    benchmark_options common;
    gemm_shape shapes[MAX_LIST_ITEMS];
    int shape_count;
    const char *inputs[OPERAND_COUNT]; /* the user's datasets, or NULL */
    bool transposed[OPERAND_COUNT];    /* of those */
    sluice_input_options reading;
    unsigned distributions; /* a bit for each distribution */
    unsigned memories;      /* a bit for each memory_kind */
    const char *directory;
    comparison_options compared;
    bool huge_pages;
} gemm_options;

sluice_status gemm_options_parse(int argc, char **argv, gemm_options *options);

#endif
