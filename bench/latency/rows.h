/* The measurements: DGEMMs with no lane open, and lanes with or without them. */
#ifndef BENCH_LATENCY_ROWS_H
#define BENCH_LATENCY_ROWS_H

#include "camera.h"
#include "gemm/operands.h"
#include "options.h"

typedef struct {
    const latency_options *options;
    const camera *source;
    operands *bulk;      /* or NULL */
    double alone_tflops; /* which measure_bulk_alone() sets */
    int lane_count;
    lane_kind kind;
    frame_source memory;
} latency_row;

/* `self` is a latency_row. */
row_function measure_bulk_alone, measure_lanes;

#endif
