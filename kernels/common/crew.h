/* The devices that a planner chooses between: the CPU, or the cards. It is not installed. */
#ifndef SLUICE_CREW_H
#define SLUICE_CREW_H

#include <sluice/estimate.h>
#include <sluice/monitor.h>

static const double card_latency_seconds = 3e-4; /* to wake movers, there and back */

/* Devices that share a plan. The one with the least room stands for all. */
typedef struct {
    uint32_t mask, cuda_mask;
    int count, smallest;
    sluice_device_info info;
} crew;

static inline crew crew_of(sluice_context *context, bool cards) {
    crew members = {0};
    for (int i = cards; i < (cards ? sluice_device_count(context) : 1); i++) {
        sluice_device_info info = sluice_device_describe(context, i);
        if (!info.computes)
            continue;
        if (members.count++ == 0 || info.tile_room < members.info.tile_room) {
            members.smallest = i;
            members.info = info;
        }
        members.mask |= 1U << i;
        members.cuda_mask |= (uint32_t)(info.kind == SLUICE_CUDA) << i;
    }
    return members;
}

/* Names the least budget that leaves `bytes` of room. */
static inline sluice_status crew_refuse(sluice_context *context, const crew *members,
                                        const char *name, int64_t bytes) {
    if (members->count == 0)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "%s cannot run: every listed device was lost; add cpu to the devices to "
                           "go on without them",
                           name);
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s does not fit on %s: the least %s that works is %lld bytes", name,
                       members->info.name, members->smallest > 0 ? "device-memory" : "host-memory",
                       (long long)sluice_budget_for(context, members->smallest, bytes));
}

#endif
