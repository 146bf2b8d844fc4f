/* What a lane takes from the context's other work: memory, a core, and part of a card. */
#include "state.h"

#include <math.h>
#include <stdio.h>

sluice_status sharing_take_memory(sluice_lane *lane) {
    device *owner = lane->device;
    const lane_buffers *buffers = &lane->buffers;
    int64_t on_card = is_card(owner) ? buffers->on_device.bytes : 0;
    int64_t on_host = buffers->mapped.bytes + buffers->on_device.bytes - on_card;
    context_lock(owner->context);
    sluice_status status = on_card ? device_set_aside(owner, on_card, "the lane") : SLUICE_OK;
    if (status == SLUICE_OK) {
        lane->card_bytes = on_card;
        status = device_set_aside(host_of(owner->context), on_host, "the lane");
    }
    if (status == SLUICE_OK)
        lane->host_bytes = on_host;
    context_unlock(owner->context);
    return status;
}

/* Takes the lane's CPUs from the runtime's threads, or gives them back. */
static void toggle_cpus(const sluice_lane *lane) {
    sluice_context *context = lane->device->context;
    cpu_mask *taken = &context->lane_cpus;
    CPU_XOR_S(sizeof *taken, taken->sets, taken->sets, lane->cpus.sets);
    for (int i = 0; i < context->device_count; i++) {
        const device *owner = context->devices[i];
        cpu_mask cpus = cpus_for(owner);
        if (owner->launcher.started)
            thread_bind(owner->launcher.thread, &cpus);
        pool_bind(&owner->movers, &cpus);
        pool_bind(&owner->file_movers, &cpus);
    }
}

void sharing_take_core(sluice_lane *lane) {
    const int least_left = 2;
    device *owner = lane->device;
    sluice_context *context = owner->context;
    context_lock(context);
    /* A quota or a setting may allow fewer cores than the CPUs that the threads can visit. */
    if (context->cores - context->open_lanes >= least_left) {
        if (!owner->near.topology)
            owner->near = locality_of_card(owner->hardware.pci_address, &context->allowed_cpus);
        lane->cpus = locality_spare_core(&owner->near, &context->allowed_cpus, &context->lane_cpus);
    }
    for (int cpu = 0; cpu < MAX_CPUS && !owns_core(lane); cpu++)
        if (CPU_ISSET_S(cpu, sizeof lane->cpus, lane->cpus.sets))
            lane->info.core = cpu;
    if (owns_core(lane))
        toggle_cpus(lane);
    context_unlock(context);
}

void sluice_lane_avoid_core(const sluice_lane *lane) {
    thread_avoid(&lane->cpus);
}

static bool is_same_card(const device *first, const device *second) {
    return first->backend == second->backend && first->ordinal == second->ordinal;
}

/* Every entry of the list that names the card must make way. */
static uint32_t count_shield(const sluice_lane *lane, int change) {
    const sluice_context *context = lane->device->context;
    uint32_t entries = 0;
    for (int i = 1; i < context->device_count; i++) {
        if (is_same_card(context->devices[i], lane->device)) {
            context->devices[i]->shielded_lanes += change;
            entries |= 1U << i;
        }
    }
    return entries;
}

static void raise_shield(sluice_lane *lane) {
    frame_notice *notices = lane->device->context->frame_notices;
    uint32_t entries = count_shield(lane, 1);
    for (int i = 0; i < MOST_NOTICES && entries && !lane->notice; i++) {
        if (notices[i].devices == 0) {
            lane->notice = &notices[i];
            notices[i].due = INFINITY;
            notices[i].devices = entries;
        }
    }
}

static sluice_status move_other_work(const sluice_lane *lane, uint64_t lane_groups) {
    const sluice_context *context = lane->device->context;
    sluice_status status = SLUICE_OK;
    for (int i = 1; i < context->device_count; i++) {
        device *card = context->devices[i];
        if (!is_same_card(card, lane->device))
            continue;
        card->lane_groups = lane_groups;
        if (card->computes && launcher_move(card) != SLUICE_OK)
            status = SLUICE_ERROR_DEVICE;
    }
    return status;
}

static void give_back_groups(sluice_lane *lane) {
    if (lane->groups)
        move_other_work(lane, lane->device->lane_groups & ~lane->groups);
    lane->groups = 0;
}

/* Other work keeps a whole group, since the remainder alone cannot run every kernel. */
static sluice_status take_groups(sluice_lane *lane) {
    device *card = lane->device;
    const group_layout *layout = &lane->layout;
    if (!is_card(card))
        return sluice_fail(SLUICE_ERROR_DEVICE, "it has no multiprocessors");
    SLUICE_TRY(card->backend->lanes->divide(card->self, &lane->layout));
    int wanted = (int)divide_up(lane->settings.multiprocessors, layout->size);
    int spare = (int)most(0, layout->count - 1 - __builtin_popcountll(card->lane_groups));
    if (wanted > spare)
        return sluice_fail(SLUICE_ERROR_DEVICE, "only %d of its %d multiprocessors can be spared",
                           spare * layout->size, layout->multiprocessors);
    for (int group = 0; __builtin_popcountll(lane->groups) < wanted; group++)
        lane->groups |= ((uint64_t)1 << group) & ~card->lane_groups;
    lane->info.multiprocessors = wanted * layout->size;
    return move_other_work(lane, card->lane_groups | lane->groups);
}

void sharing_give_up_partition(sluice_lane *lane) {
    sluice_context *context = lane->device->context;
    snprintf(lane->info.reason, sizeof lane->info.reason, "%s cannot give it a partition: %.180s",
             lane->device->name, sluice_last_error());
    lane->info.isolation = SLUICE_LANE_PRIORITY;
    lane->info.multiprocessors = 0;
    context_lock(context);
    give_back_groups(lane);
    context_unlock(context);
}

void sharing_take_card(sluice_lane *lane) {
    sluice_context *context = lane->device->context;
    sluice_lane_isolation wanted = lane->info.isolation = lane->settings.isolation;
    context_lock(context);
    lane->is_shielded = wanted != SLUICE_LANE_PLAIN;
    if (lane->is_shielded)
        raise_shield(lane);
    sluice_status status = wanted == SLUICE_LANE_PARTITION ? take_groups(lane) : SLUICE_OK;
    context_unlock(context);
    if (status != SLUICE_OK)
        sharing_give_up_partition(lane);
}

void sharing_give_back(sluice_lane *lane) {
    sluice_context *context = lane->device->context;
    context_lock(context);
    count_shield(lane, -lane->is_shielded);
    if (lane->notice)
        lane->notice->devices = 0;
    if (owns_core(lane))
        toggle_cpus(lane);
    if (!lane->engine.is_stuck) {
        give_back_groups(lane);
        if (lane->card_bytes > 0)
            device_take_back(lane->device, lane->card_bytes);
        device_take_back(host_of(context), lane->host_bytes);
    }
    context_unlock(context);
}
