/* Reads several runs. One thread inflates a gzipped file, so those are read side by side. */
#include "boxes.h"
#include "fill.h"
#include "gather.h"
#include "run_reader.h"

#include <pthread.h>
#include <sluice/monitor.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_READERS = 16 };

typedef struct {
    run_reader *runs;
    int64_t count;
    int readers;
    const sluice_space *space; /* NULL while they are surveyed */
    sluice_portion wanted;     /* of its rows */
    sluice_array **arrays;
    _Atomic int64_t next;
    atomic_int status; /* the first failure */
    char message[2048];
} reading;

static void *read_runs(void *argument) {
    reading *all = argument;
    for (int64_t i = all->next++; i < all->count && all->status == SLUICE_OK; i = all->next++) {
        sluice_status status =
            all->space ? run_gather(&all->runs[i], all->space, all->wanted, &all->arrays[i])
                       : run_survey(&all->runs[i]);
        if (status != SLUICE_OK &&
            atomic_compare_exchange_strong(&all->status, &(int){0}, (int)status))
            APPEND(all->message, "%s", sluice_last_error());
    }
    return NULL;
}

static sluice_status pass_over_runs(reading *all, const sluice_space *space) {
    all->space = space;
    all->next = 0;
    pthread_t threads[MAX_READERS];
    int started = 0;
    while (started + 1 < all->readers &&
           pthread_create(&threads[started], NULL, read_runs, all) == 0)
        started++;
    read_runs(all);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    return all->status == SLUICE_OK ? SLUICE_OK : sluice_fail(all->status, "%s", all->message);
}

static int count_readers(sluice_context *context, const sluice_image *const *runs, int64_t count) {
    int64_t gzipped = 0;
    for (int64_t i = 0; i < count; i++)
        gzipped += runs[i]->gzipped;
    int64_t batch = most(BATCH_BYTES, runs[0]->space->places * (int64_t)sizeof(double));
    int64_t readers = least(least(gzipped, batch_room(context, 1) / batch),
                            least(sluice_device_describe(context, CPU).cores, MAX_READERS));
    return (int)most(1, readers);
}

static sluice_status leave_out_background(reading *all, sluice_ranks *ranks, sluice_space *space) {
    SLUICE_TRY(sluice_ranks_agree(ranks, pass_over_runs(all, NULL)));
    uint8_t *keep = all->runs[0].seen;
    for (int64_t i = 0; i < all->count; i++)
        for (int64_t place = 0; place < space->places; place++)
            keep[place] = (keep[place] | all->runs[i].seen[place]) & SEEN_NUMBER;
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_MOST, SLUICE_U8, keep, space->places));
    if (!memchr(keep, SEEN_NUMBER, space->places))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "every voxel of %s is zero or NaN in every frame; give another image",
                           all->runs[0].image->name);
    space_narrow(space, keep);
    space->info.background = space->places - space->info.rows;
    return SLUICE_OK;
}

static sluice_status open_runs(sluice_context *context, const sluice_ranks *ranks,
                               const sluice_image *const *runs, const sluice_space *space,
                               reading *all) {
    if (all->count < 1 || !space->sources)
        return sluice_fail(SLUICE_ERROR_INPUT, "rows need a run, and a space created from it");
    for (int64_t i = 0; i < all->count; i++)
        SLUICE_TRY(space_check_run(space, runs[i]));
    all->readers = count_readers(context, runs, all->count);
    if (!(all->runs = calloc(all->count, sizeof *all->runs)))
        return out_of_memory();
    int64_t room = sluice_device_describe(context, CPU).tile_room;
    for (int64_t i = 0; i < all->count; i++)
        all->runs[i] = (run_reader){.context = context,
                                    .image = runs[i],
                                    .ranks = ranks,
                                    .readers = all->readers,
                                    .room_to_stay = room / 2 / all->count};
    return SLUICE_OK;
}

static sluice_status read_wanted_rows(reading *all, sluice_ranks *ranks, bool wants_all,
                                      sluice_space *space) {
    if (space->whole_grid)
        SLUICE_TRY(leave_out_background(all, ranks, space));
    const sluice_ranks *sharers = wants_all ? NULL : ranks;
    all->wanted = sluice_portion_of(space->info.rows, 1, sluice_ranks_count(sharers),
                                    sluice_ranks_index(sharers));
    return sluice_ranks_agree(ranks, pass_over_runs(all, space));
}

sluice_status sluice_image_read_own_rows(sluice_context *context, sluice_ranks *ranks,
                                         bool wants_all, const sluice_image *const *runs,
                                         int64_t run_count, sluice_space *space,
                                         sluice_array **arrays) {
    for (int64_t i = 0; i < run_count; i++)
        arrays[i] = NULL;
    reading all = {.count = run_count, .arrays = arrays};
    sluice_status status = sluice_ranks_agree(ranks, open_runs(context, ranks, runs, space, &all));
    if (status == SLUICE_OK && all.runs)
        status = read_wanted_rows(&all, ranks, wants_all, space);
    for (int64_t i = 0; all.runs && i < run_count; i++) {
        run_end(&all.runs[i]);
        if (status != SLUICE_OK) {
            array_drop(arrays[i]);
            arrays[i] = NULL;
        }
    }
    free(all.runs);
    return status;
}

sluice_status sluice_image_read_rows(sluice_context *context, const sluice_image *const *runs,
                                     int64_t run_count, sluice_space *space,
                                     sluice_array **arrays) {
    return sluice_image_read_own_rows(context, NULL, true, runs, run_count, space, arrays);
}
