/* The options of `sluice-bench track`. */
#ifndef BENCH_TRACK_OPTIONS_H
#define BENCH_TRACK_OPTIONS_H

#include "benchmark.h"

typedef enum { STAGE_FIBRES, STAGE_TRACK, STAGE_PARCELLATE, STAGE_COUNT } stage_kind;

extern const char *const stage_names[STAGE_COUNT];

typedef struct {
    benchmark_options common;
    int64_t shape[3], seeds, samples; /* zeros to go by the devices */
    int64_t parcels;
    double step;     /* in voxels */
    unsigned stages; /* a bit for each */
    const char *scan, *directory;
    bool planted, whole_commands, no_peers, no_ceiling;
} track_options;

sluice_status track_options_parse(int argc, char **argv, track_options *options);

#endif
