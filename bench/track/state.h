/* Three stages, each of which works on what the latest run of the one before it has left. */
#ifndef BENCH_TRACK_STATE_H
#define BENCH_TRACK_STATE_H

#include "copy_rates.h"
#include "options.h"
#include "scan.h"
#include "whole_command.h"

enum { SAMPLED_SEEDS = 32 };

typedef struct {
    int64_t *indptr;
    sluice_sparse_entries entries;
} count_matrix;

typedef struct {
    track_options options; /* with every size chosen */
    benchmark *bench;
    sweep points;
    copy_rates copies;
    sluice_context *cpu;   /* for what is outside the timing */
    whole_command command; /* of the present stage */

    phantom_scan scan; /* all zeros for a real one */
    scan_files files;
    float *signal;
    owned_field fitted;

    sluice_tracking tracking;
    int64_t *targets, target_count;
    count_matrix sample; /* the CPU's rows for some of the seeds */
    count_matrix matrix;
    double peer_rate; /* in kilometres a second, or NaN */
} track_state;

/* A call and a command each run once, verify their result, and set their counts in `row`. A wrong
 * result is SLUICE_ERROR_DEVICE. A call also sets its "input_bytes" and "output_bytes". */
typedef struct {
    const table_column *columns;
    sluice_status (*prepare)(track_state *state);
    sluice_status (*call)(track_state *state, sluice_context *context, json_t *row,
                          double *seconds);
    sluice_status (*command)(track_state *state, json_t *row, double *seconds);
} stage;

extern const stage fibres_stage, track_stage, parcellate_stage;

#define WRONG_RESULT(...) sluice_fail(SLUICE_ERROR_DEVICE, "wrong result: " __VA_ARGS__)

void count_matrix_free(count_matrix *matrix);

#endif
