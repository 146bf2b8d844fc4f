#include "blocks.h"

#include <sizes.h>

/* The trial gives a block's steps to a few percent, and is at most a 64th of the work. */
enum { TRIALS_A_RANK = 4096, WORK_A_TRIAL = 64 };

/* What starting and counting a streamline costs. */
enum { STEPS_A_START = 4 };

typedef struct {
    const int64_t *rows; /* of the seeds that are tried */
    int64_t samples, traced;
    int64_t *weights; /* of all rows */
} trial;

static sluice_status weigh_streamline(const float *points, int64_t count, void *data) {
    (void)points;
    trial *tried = data;
    tried->weights[tried->rows[tried->traced++ / tried->samples]] += count + STEPS_A_START;
    return SLUICE_OK;
}

static int64_t count_live(const track_study *study, const sluice_tracking *all) {
    int64_t live = 0;
    for (int64_t row = 0; row < all->seed_count; row++)
        live += has_fibre(study, all->seeds[row]);
    return live;
}

/* Of evenly spaced seeds, which the ranks take in turns. Each stands for those up to the next. */
static sluice_status try_own_seeds(const track_study *study, const sluice_tracking *all,
                                   int64_t *weights) {
    int64_t all_live = most(count_live(study, all), 1);
    int64_t ranks = sluice_ranks_count(job_ranks(study->run)), wanted = ranks * TRIALS_A_RANK;
    int64_t own = sluice_ranks_index(job_ranks(study->run));
    int64_t stride = divide_up(all_live, wanted), *rows = NULL, *seeds = NULL;
    JOB_ALLOCATE(study->run, rows, TRIALS_A_RANK);
    JOB_ALLOCATE(study->run, seeds, TRIALS_A_RANK);
    /* None is rejected, since that comes after the work. */
    sluice_tracking few = {.field = all->field,
                           .limits = all->limits,
                           .seeds = seeds,
                           .samples =
                               least(all->samples / WORK_A_TRIAL, divide_up(wanted, all_live)),
                           .random_seed = all->random_seed,
                           .stop = all->stop};
    few.limits.min_length = 0;
    for (int64_t row = 0, live = 0; row < all->seed_count; row++)
        if (has_fibre(study, all->seeds[row]) && live++ % (stride * ranks) == own * stride) {
            rows[few.seed_count] = row;
            seeds[few.seed_count++] = all->seeds[row];
        }
    return few.seed_count == 0
               ? SLUICE_OK
               : sluice_track_streamlines(job_context(study->run), &few, weigh_streamline,
                                          &(trial){rows, few.samples, 0, weights});
}

static sluice_status weigh_rows(const track_study *study, const sluice_tracking *all,
                                int64_t *weights) {
    if (all->samples >= WORK_A_TRIAL) {
        SLUICE_TRY(try_own_seeds(study, all, weights));
        return sluice_ranks_reduce(job_ranks(study->run), SLUICE_SUM, SLUICE_I64, weights,
                                   all->seed_count);
    }
    for (int64_t row = 0; row < all->seed_count; row++)
        weights[row] = has_fibre(study, all->seeds[row]);
    return SLUICE_OK;
}

sluice_status choose_block(const track_study *study, const sluice_tracking *all,
                           sluice_portion *rows) {
    const sluice_ranks *ranks = job_ranks(study->run);
    int64_t count = all->seed_count, *weights = NULL, total = 0;
    int parts = sluice_ranks_count(ranks), own = sluice_ranks_index(ranks);
    *rows = (sluice_portion){0, count};
    if (parts == 1)
        return SLUICE_OK;
    JOB_ALLOCATE(study->run, weights, count);
    SLUICE_TRY(weigh_rows(study, all, weights));
    for (int64_t row = 0; row < count; row++)
        total += weights[row];
    /* A row goes to the rank whose even share holds the middle of its weight. */
    rows->count = 0;
    for (int64_t row = 0, before = 0; row < count; before += weights[row++]) {
        int64_t rank = least(parts - 1, (2 * before + weights[row]) * parts / most(2 * total, 1));
        rows->first += rank < own;
        rows->count += rank == own;
    }
    return SLUICE_OK;
}

sluice_tracking block_of(const sluice_tracking *all, sluice_portion rows) {
    sluice_tracking block = *all;
    block.seeds += rows.first;
    block.seed_count = rows.count;
    return block;
}
