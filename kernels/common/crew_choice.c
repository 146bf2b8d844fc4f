#include "crew_choice.h"

#include "executor.h"

#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <strings.h>

static const double card_task_seconds = 8e-6;

static sluice_tile_estimate estimate_whole(const sluice_array *array, int device) {
    return array ? sluice_estimate_tile(array, device, sluice_array_extent(array)->shape, false)
                 : (sluice_tile_estimate){0};
}

bool is_in_place(const sluice_array *array, int device) {
    return array && estimate_whole(array, device).bytes == 0;
}

/* A small call is left to one core, which then has the memory to itself. */
static double slowness_on_host(sluice_context *context, const whole_call *call) {
    const double cores_worth_alone = 4;
    int cores = sluice_device_describe(context, 0).cores;
    return host_team(cores, call->cells) == 1 ? fmax(1, cores / cores_worth_alone) : 1;
}

static double launch_seconds(const whole_call *call) {
    return card_latency_seconds + card_task_seconds * (double)call->task_count;
}

/* Its slowness is no reason to start cards whose launches alone would take longer. */
static void announce(sluice_context *context, const whole_call *call) {
    sluice_cost cost = call->cost;
    double slowness = slowness_on_host(context, call);
    if (slowness * sluice_estimate_task(context, 0, call->operation, &cost) >
        launch_seconds(call)) {
        cost.bytes *= slowness;
        cost.flops *= slowness;
    }
    sluice_expect_work(context, call->operation, &cost);
}

static double seconds_on(sluice_context *context, const whole_call *call, const crew *members) {
    int device = members->smallest;
    double slowness = device == 0 ? slowness_on_host(context, call) : 1;
    return slowness * sluice_estimate_task(context, device, call->operation, &call->cost) +
           estimate_whole(call->in, device).fetch_seconds +
           estimate_whole(call->out, device).flush_seconds +
           (device > 0 ? launch_seconds(call) : 0);
}

static crew cards_for(sluice_context *context, const whole_call *call) {
    crew cards = crew_of(context, true);
    for (int i = 1; i < SLUICE_MAX_DEVICES && cards.count > 1; i++)
        if (cards.mask >> i & 1U && (is_in_place(call->in, i) || is_in_place(call->out, i)))
            return (crew){.mask = 1U << i,
                          .cuda_mask = cards.cuda_mask & 1U << i,
                          .count = 1,
                          .smallest = i,
                          .info = sluice_device_describe(context, i)};
    return cards;
}

sluice_status choose_crew(sluice_context *context, const whole_call *call, crew *chosen) {
    announce(context, call);
    const sluice_settings *settings = sluice_context_settings(context);
    crew host = crew_of(context, false), cards = cards_for(context, call);
    *chosen = cards.count > 0 ? cards : host;
    if (cards.count > 0 && host.count > 0) {
        bool is_auto = !settings->devices || strcasecmp(settings->devices, "auto") == 0;
        bool is_there =
            is_in_place(call->in, cards.smallest) || is_in_place(call->out, cards.smallest);
        bool is_slower = is_auto && !is_there &&
                         seconds_on(context, call, &cards) > seconds_on(context, call, &host);
        bool host_fits = call->least_room(call->self, 0) <= host.info.tile_room;
        bool cards_fit = call->least_room(call->self, cards.smallest) <= cards.info.tile_room;
        if (host_fits && (is_slower || !cards_fit))
            *chosen = host;
    }
    int64_t room = call->least_room(call->self, chosen->smallest);
    return chosen->count > 0 && room <= chosen->info.tile_room
               ? SLUICE_OK
               : crew_refuse(context, chosen, call->name, room);
}

uint32_t crew_turn(const crew *members, int64_t turn) {
    uint32_t later = members->mask;
    for (int64_t skipped = 0; skipped < turn % members->count; skipped++)
        later &= later - 1;
    return later & ~(later - 1);
}

uint32_t crew_slab_owner(const crew *members, int64_t slab, int64_t slab_count) {
    return crew_turn(members, slab * members->count / slab_count);
}

sluice_status make_even_cuts(int64_t planes, int64_t thickness, int64_t **cuts) {
    int64_t slab_count = divide_up(planes, thickness);
    *cuts = malloc((slab_count + 1) * sizeof **cuts);
    if (!*cuts)
        return out_of_memory();
    for (int64_t slab = 0; slab <= slab_count; slab++)
        (*cuts)[slab] = least(slab * thickness, planes);
    return SLUICE_OK;
}
