#include "cleanup.h"
#include "correlate/verify.h"
#include "counted.h"
#include "figures.h"
#include "kind.h"

#include <out_of_memory.h>
#include <stdlib.h>

/* Of noise, this share of the pairs is that many deviations above 0. */
static const double density = 0.005, deviations = 2.576;

enum { EDGE_BYTES = sizeof(int32_t) + sizeof(float), ROUND_BYTES = 256 * MIB };

static problem_size grow(problem_size size, int count) {
    size.edges[0] = llround((double)size.edges[0] * sqrt(count));
    return size;
}

static double pairs(problem_size size) {
    return (double)size.edges[0] * (double)(size.edges[0] - 1) / 2;
}

static double series_bytes(problem_size size) {
    return (double)size.edges[0] * (double)size.edges[1] * sizeof(float);
}

/* As given and as standardised, and the rows that verify. */
static double own_bytes(problem_size size, int count) {
    return 2 * series_bytes(size) + (double)size.edges[0] * SAMPLED_ROWS * sizeof(double) +
           pairs(size) * density * EDGE_BYTES / count;
}

/* A rank uploads and standardises an even part of the rows, and gathers and uploads the others. */
static traffic moved(problem_size size, int count) {
    double series = series_bytes(size), spreads = (double)size.edges[0] * sizeof(double);
    double results = pairs(size) * density * EDGE_BYTES + spreads;
    if (count == 1)
        return (traffic){.up = series, .down = results};
    return (traffic){.sent = series + count * spreads,
                     .up = series * count,
                     .down = series + results,
                     .received = (series + 2 * spreads) * (count - 1) / count,
                     .messages = (ceil(series / ROUND_BYTES) + 2) * (count - 1)};
}

typedef struct {
    const trial *run;
    bold_data bold;
    row_sample sample;
    sluice_selection selection;
    int64_t *indptr; /* of all rows, where those of other ranks are empty */
    sluice_portion own;
    sluice_sparse_entries entries;
} correlation;

static sluice_status correlate(void *self) {
    correlation *job = self;
    const trial *run = job->run;
    sluice_run only = {0};
    sluice_series *series = NULL;
    const sluice_sparse_sink sink = sluice_sparse_entries_sink(&job->entries);
    SLUICE_TRY(bold_wrap(&job->bold, run->context, SLUICE_READ, &only.bold));
    sluice_status status = sluice_series_create(
        run->context, &(sluice_series_source){&only, 1, .ranks = run->ranks}, &series);
    status = first_failure(status, sluice_array_destroy(only.bold));
    if (status == SLUICE_OK)
        status = sluice_correlate(
            &(sluice_pairs){.rows = series, .ranks = run->ranks}, &job->selection,
            &(sluice_edges){.sink = &sink, .indptr = job->indptr + job->own.first});
    sluice_series_destroy(series);
    return status;
}

static sluice_status verify(void *self, double *error) {
    correlation *job = self;
    for (int64_t row = job->own.first + job->own.count; row < job->bold.voxels; row++)
        job->indptr[row + 1] = job->indptr[row];
    const csr_matrix matrix = {job->indptr, &job->entries, job->run->ranks};
    SLUICE_TRY(verify_upper(&job->sample, &matrix, job->selection.threshold, error));
    sluice_sparse_entries_free(&job->entries);
    job->entries = (sluice_sparse_entries){0};
    return SLUICE_OK;
}

static sluice_status prepare_and_time(correlation *job, json_t *row) {
    const sluice_ranks *ranks = job->run->ranks;
    job->own = sluice_correlate_portion(job->bold.voxels, &job->selection,
                                        sluice_ranks_count(ranks), sluice_ranks_index(ranks));
    job->indptr = calloc(job->bold.voxels + 1, sizeof *job->indptr);
    if (!job->indptr)
        return out_of_memory();
    SLUICE_TRY(bold_create(&job->bold));
    SLUICE_TRY(sample_create(&job->bold, AS_GIVEN, &job->sample));
    return time_counted(job->run, correlate, verify, job, row);
}

static sluice_status measure(const trial *run, json_t *row) {
    int64_t frames = run->size.edges[1];
    correlation job = {
        .run = run,
        .bold = {.kind = DATA_NOISE, .voxels = run->size.edges[0], .frames = frames},
        .selection = {.rule = SLUICE_THRESHOLD, .threshold = deviations / sqrt((double)frames)}};
    sluice_status status = prepare_and_time(&job, row);
    sluice_sparse_entries_free(&job.entries);
    sample_destroy(&job.sample);
    bold_destroy(&job.bold);
    free(job.indptr);
    return status;
}

const scaled_kind scaled_correlate = {.name = "correlate",
                                      .what = "voxels x frames, keeping 0.5% of the pairs",
                                      .unit = "pair",
                                      .with_card = {2, {100000, 1200}},
                                      .without_card = {2, {10000, 1200}},
                                      .grow = grow,
                                      .work = pairs,
                                      .bytes = own_bytes,
                                      .traffic = moved,
                                      .measure = measure};
