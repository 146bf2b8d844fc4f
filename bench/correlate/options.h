/* The options of `sluice-bench correlate`. */
#ifndef BENCH_CORRELATE_OPTIONS_H
#define BENCH_CORRELATE_OPTIONS_H

#include "benchmark.h"
#include "bold.h"

/* The last two are thresholds too. */
typedef enum {
    RESULT_THRESHOLD,
    RESULT_TOP_K,
    RESULT_DENSITY,
    RESULT_DEGREE,
    RESULT_CENTRALITY,
    RESULT_SPEARMAN,
    RESULT_CLEANED,
    RESULT_COUNT
} result_kind;

typedef enum { PEER_TORCH, PEER_NUMPY, CORRELATE_PEER_COUNT } correlate_peer;

typedef enum { FORMAT_HDF5, FORMAT_NIFTI, FORMAT_GZIP, FORMAT_COUNT } file_format;

extern const char *const format_names[FORMAT_COUNT];
extern const char *const result_names[RESULT_COUNT];
extern const char *const correlate_peer_names[CORRELATE_PEER_COUNT];

typedef struct {
    benchmark_options common;
    int64_t voxels; /* 0 to go by the devices */
    int64_t frames;
    int data;      /* a data_kind */
    int64_t edges; /* 0 to go by the density */
    double density;
    unsigned results, peers, formats; /* a bit for each */
    const char *directory;
    bool no_ceiling;
} correlate_options;

sluice_status correlate_options_parse(int argc, char **argv, correlate_options *options);

#endif
