#include "parts.h"

#include "blocks.h"
#include "job/cards.h"

#include <inttypes.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <string.h>

/* Streamlines a second, on the low side. They only size the first part. */
static const double rate_of_a_core = 3e4, rate_of_a_card = 5e7;

/* With fewer, a part would take little but the time that a call takes to start. */
enum { LEAST_STREAMLINES = 8192 };

enum { ROWS, STARTED, ACCEPTED, STEPS, ACCEPTED_STEPS, ENTRIES, TALLY_COUNT };

typedef struct {
    track_study *study;
    int64_t sums[TALLY_COUNT]; /* of what this rank holds */
    int64_t *spare;            /* for the visits and the regions' counts of one part */
    int64_t *lengths;          /* of all rows */
} tracker;

sluice_status open_track_records(track_study *study) {
    const track_arguments *asked = study->asked;
    const sluice_track_limits *limits = &study->tracking.limits;
    const char *arguments = NULL;
    SLUICE_TRY(job_format(study->run, &arguments, "%" PRId64 " %" PRId64 " %d %d %a %a %a %a %a %a",
                          asked->samples, asked->seed, asked->resample, asked->rule, study->reach,
                          limits->step, limits->max_angle, limits->min_length, limits->max_length,
                          limits->min_fraction));
    return records_open(study->run, arguments, &study->kept);
}

/* In seeds a second, of all ranks. */
static double guess_rate(const track_study *study) {
    sluice_context *context = job_context(study->run);
    double ranks = sluice_ranks_count(job_ranks(study->run)),
           samples = (double)study->tracking.samples;
    double streamlines = (double)study->live_seeds * samples / ranks;
    double rate = rate_of_a_core * sluice_device_describe(context, 0).cores;
    if (streamlines > rate) /* the work is worth them, and would wait for them too */
        await_cards(study->run, streamlines * STREAMLINE_FLOPS);
    for (int i = 1; i < sluice_device_count(context); i++)
        rate += sluice_device_describe(context, i).kind == SLUICE_CUDA ? rate_of_a_card : 0;
    return rate * ranks / samples;
}

static int64_t count_region_pairs(const track_study *study) {
    return study->tracks.region_count * study->tracks.region_count;
}

/* The rows from `first` that have `live` seeds with a fibre, and those without that follow. */
static sluice_tracking take_part(const track_study *study, int64_t first, int64_t live) {
    const sluice_tracking *all = &study->tracking;
    int64_t end = first;
    while (end < all->seed_count && !(has_fibre(study, all->seeds[end]) && live-- == 0))
        end++;
    return block_of(all, (sluice_portion){first, end - first});
}

/* Either may be missing, or they may be one. */
static void add_values(int64_t *sums, const int64_t *values, int64_t count) {
    for (int64_t i = 0; sums && values && sums != values && i < count; i++)
        sums[i] += values[i];
}

/* The first block counts straight into the results, and later ones into the spare. */
static sluice_status track_block(tracker *run, const sluice_tracking *block) {
    const track_study *study = run->study;
    const sluice_tracks *all = &study->tracks;
    sluice_tracks own = *all;
    if (run->sums[ROWS] > 0) {
        own.visits = run->spare;
        own.region_counts = all->region_counts ? run->spare + study->cells : NULL;
        own.indptr = all->indptr ? all->indptr + run->sums[ROWS] : NULL;
    }
    SLUICE_TRY(sluice_track(job_context(study->run), block, &own));
    add_values(all->visits, own.visits, study->cells);
    add_values(all->region_counts, own.region_counts, count_region_pairs(study));
    for (int64_t row = 0; own.indptr && row <= block->seed_count; row++)
        own.indptr[row] += run->sums[ENTRIES];
    const int64_t tallies[TALLY_COUNT] = {block->seed_count, own.started,        own.accepted,
                                          own.steps,         own.accepted_steps, own.entries};
    add_values(run->sums, tallies, TALLY_COUNT);
    return SLUICE_OK;
}

/* For every rank, or else for the first, which leaves the others with zeros. */
static sluice_status add_up(tracker *run, bool for_all) {
    const track_study *study = run->study;
    sluice_ranks *ranks = job_ranks(study->run);
    int64_t *const values[] = {run->sums, study->tracks.visits, study->tracks.region_counts};
    const int64_t counts[] = {TALLY_COUNT, study->cells, count_region_pairs(study)};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_SUM, SLUICE_I64, values[i], counts[i]));
        if (!for_all && values[i] && sluice_ranks_index(ranks) > 0)
            memset(values[i], 0, counts[i] * sizeof *values[i]);
    }
    return SLUICE_OK;
}

/* Leaves the first rank with all that one machine would have after the rows of `part`. */
static sluice_status hand_over(tracker *run, sluice_portion part, sluice_portion own) {
    const sluice_tracks *all = &run->study->tracks;
    sluice_ranks *ranks = job_ranks(run->study->run);
    if (all->sink) {
        const int64_t *starts = all->indptr + run->sums[ROWS] - own.count;
        int64_t *lengths = run->lengths + part.first;
        for (int64_t row = 0; row < own.count; row++)
            lengths[own.first + row] = starts[row + 1] - starts[row];
        SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_SUM, SLUICE_I64, lengths, part.count));
        for (int64_t row = 0; sluice_ranks_index(ranks) == 0 && row < part.count; row++)
            all->indptr[part.first + row + 1] = all->indptr[part.first + row] + lengths[row];
        SLUICE_TRY(sluice_csr_writer_flush(all->sink->self));
    }
    return add_up(run, false);
}

static sluice_status resume(tracker *run) {
    track_study *study = run->study;
    const sluice_tracks *all = &study->tracks;
    const int64_t word = sizeof(int64_t);
    const record_plan plan = {
        .datasets = {"/matrix/indices", "/matrix/data"},
        .state = {{run->sums, sizeof run->sums},
                  {all->visits, study->cells * word},
                  {all->region_counts, count_region_pairs(study) * word},
                  {all->indptr, all->indptr ? (study->tracking.seed_count + 1) * word : 0}},
        .work = study->live_seeds,
        .guessed_rate = guess_rate(study)};
    SLUICE_TRY(records_load(study->kept, &plan));
    if (run->sums[ENTRIES] > 0)
        SLUICE_TRY(sluice_csr_writer_skip(all->sink->self, run->sums[ENTRIES]));
    SLUICE_TRY(records_restore(study->kept));
    study->earlier_steps = run->sums[STEPS];
    job_move_goal(study->run, (double)(study->live_seeds - records_done(study->kept)) *
                                  (double)study->tracking.samples);
    return SLUICE_OK;
}

static sluice_status track_rest(tracker *run) {
    track_study *study = run->study;
    const sluice_tracking *all = &study->tracking;
    sluice_ranks *ranks = job_ranks(study->run);
    int64_t first = run->sums[ROWS];
    int64_t fewest = sluice_ranks_count(ranks) * divide_up(LEAST_STREAMLINES, all->samples);
    SLUICE_TRY(sluice_ranks_broadcast(ranks, 0, &first, sizeof first));
    while (first < all->seed_count) {
        int64_t live = least(study->live_seeds - records_done(study->kept),
                             most(records_next_part(study->kept), fewest));
        const sluice_tracking part = take_part(study, first, live);
        study->is_cut |= part.seed_count < all->seed_count;
        SLUICE_TRY(choose_block(study, &part, &study->rows));
        const sluice_tracking own = block_of(&part, study->rows);
        if (own.seed_count > 0)
            SLUICE_TRY(track_block(run, &own));
        if (first + part.seed_count < all->seed_count)
            SLUICE_TRY(hand_over(run, (sluice_portion){first, part.seed_count}, study->rows));
        first += part.seed_count;
        SLUICE_TRY(records_visit(study->kept, live, run->sums[ENTRIES] * (int64_t)sizeof(int32_t)));
    }
    return SLUICE_OK;
}

sluice_status track_in_parts(track_study *study) {
    tracker *run = NULL;
    JOB_ALLOCATE(study->run, run, 1);
    run->study = study;
    JOB_ALLOCATE(study->run, run->spare, study->cells + count_region_pairs(study));
    JOB_ALLOCATE(study->run, run->lengths, study->tracking.seed_count);
    SLUICE_TRY(resume(run));
    SLUICE_TRY(track_rest(run));
    study->held_rows = run->sums[ROWS];
    study->own_accepted = run->sums[ACCEPTED];
    study->own_accepted_steps = run->sums[ACCEPTED_STEPS];
    SLUICE_TRY(add_up(run, true));
    sluice_tracks *all = &study->tracks;
    all->started = run->sums[STARTED];
    all->accepted = run->sums[ACCEPTED];
    all->steps = run->sums[STEPS];
    all->accepted_steps = run->sums[ACCEPTED_STEPS];
    all->entries = run->sums[ENTRIES];
    return SLUICE_OK;
}
