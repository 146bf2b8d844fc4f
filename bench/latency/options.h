#ifndef BENCH_LATENCY_OPTIONS_H
#define BENCH_LATENCY_OPTIONS_H

#include "benchmark.h"
#include "gemm/shape.h"

typedef enum { PLAIN, PRIORITY, PARTITION, PERSISTENT, LANE_KIND_COUNT } lane_kind;
typedef enum { FROM_HOST, FROM_CARD, FRAME_SOURCE_COUNT } frame_source;
enum { BULK_OFF, BULK_ON, BULK_CHOICE_COUNT };

extern const char *const lane_kind_names[LANE_KIND_COUNT];
extern const char *const frame_source_names[FRAME_SOURCE_COUNT];

typedef struct {
    benchmark_options common;
    unsigned lane_counts; /* bit 0 for one lane */
    unsigned kinds, sources, bulk;
    int64_t frames, depth, multiprocessors;
    bool staggered;
    gemm_shape shape; /* all zero if it was not given */
} latency_options;

sluice_status latency_options_parse(int argc, char **argv, latency_options *options);

#endif
