/* Worlds that fit side by side run in a wave, a trip of each in turn. Each has a sequence of its
 * own, so their tasks overlap on a card's streams. */
#include "setup.h"
#include "tick/ledger.h"
#include "tick/trip.h"
#include "world.h"

#include <common/crew_choice.h>
#include <sizes.h>

enum { WORLDS_A_CARD = 8, MOST_WORLDS = WORLDS_A_CARD * SLUICE_MAX_DEVICES };

typedef struct {
    sluice_context *context;
    const sluice_tissue_setup *members;
    int64_t count, ticks;
    double (*rows)[SLUICE_SERIES_COUNT];
    void (*on_progress)(void *data, int64_t done);
    void *data;
    crew devices;
    int64_t worlds_a_device; /* 0 if a world needs them all */
    int64_t ticks_done;
} ensemble;

/* The member that takes the most room stands for all. */
static sluice_status share_out(ensemble *all) {
    int64_t most_bytes = 0, largest = 0;
    sluice_tissue_setup copy;
    for (int64_t i = 0; i < all->count; i++) {
        sluice_status status = setup_copy(&all->members[i], &copy);
        int64_t bytes = status == SLUICE_OK ? plan_whole_bytes(&copy) : 0;
        setup_release(&copy);
        if (status != SLUICE_OK)
            return sluice_fail(status, "member %lld: %s", (long long)i, sluice_last_error());
        SLUICE_TRY(world_check_ticks(all->members[i].tick, all->ticks));
        largest = bytes > most_bytes ? i : largest;
        most_bytes = most(most_bytes, bytes);
    }
    sluice_status status = setup_copy(&all->members[largest], &copy);
    if (status == SLUICE_OK)
        status =
            plan_choose_crew(all->context, &copy, all->count * most(1, all->ticks), &all->devices);
    setup_release(&copy);
    int64_t useful = all->devices.smallest > 0 ? WORLDS_A_CARD : 1;
    all->worlds_a_device = least(useful, all->devices.info.tile_room / (2 * most(1, most_bytes)));
    return status;
}

static sluice_status start_member(ensemble *all, int64_t member, sluice_tissue **world) {
    crew own = all->devices;
    if (all->worlds_a_device > 0) {
        own.mask = crew_turn(&all->devices, member);
        own.count = 1;
    }
    SLUICE_TRY(world_create(all->context, &all->members[member], all->ticks, &own, world));
    if (all->worlds_a_device > 1)
        sluice_sequence_use_streams((*world)->sequence, (int)all->worlds_a_device);
    return trip_submit_census(*world, all->rows[member * (all->ticks + 1)]);
}

static sluice_status run_wave(ensemble *all, int64_t first, int64_t count, sluice_tissue **worlds) {
    for (int64_t i = 0; i < count; i++)
        SLUICE_TRY(start_member(all, first + i, &worlds[i]));
    while (all->ticks_done < (first + count) * all->ticks) {
        for (int64_t i = 0; i < count; i++) {
            int64_t done = worlds[i]->tick - all->members[first + i].tick;
            int64_t now = least(all->ticks - done, worlds[i]->plan.ticks_a_trip);
            SLUICE_TRY(trip_submit(worlds[i], (int)now,
                                   all->rows + (first + i) * (all->ticks + 1) + 1 + done));
            all->ticks_done += now;
        }
        if (all->on_progress)
            all->on_progress(all->data, all->ticks_done);
    }
    for (int64_t i = 0; i < count; i++)
        SLUICE_TRY(ledger_settle(worlds[i]));
    return SLUICE_OK;
}

sluice_status sluice_tissue_run_ensemble(sluice_context *context,
                                         const sluice_tissue_setup *members, int64_t count,
                                         int64_t ticks, double (*rows)[SLUICE_SERIES_COUNT],
                                         void (*on_progress)(void *data, int64_t done),
                                         void *data) {
    if (!context || !members || count < 1 || !rows)
        return sluice_fail(SLUICE_ERROR_INPUT, "an ensemble needs a context, a member, and rows");
    ensemble all = {context, members, count, ticks, rows, on_progress, .data = data};
    sluice_status status = share_out(&all);
    int64_t wave = most(1, all.worlds_a_device * all.devices.count);
    for (int64_t first = 0; first < count && status == SLUICE_OK; first += wave) {
        sluice_tissue *worlds[MOST_WORLDS] = {0};
        status = run_wave(&all, first, least(wave, count - first), worlds);
        for (int64_t i = 0; i < wave; i++)
            sluice_tissue_destroy(worlds[i]);
    }
    return status;
}
