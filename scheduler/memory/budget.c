#include "../runtime.h"
#include "../settings.h"

#define MOST_SLOT_BYTES (2 * GIB)

static const double room_check_seconds = 0.1; /* asking the driver takes as long as a small call */

int64_t host_slot_allowance(int64_t budget) {
    return least(budget / HOST_SHARES, MOST_SLOT_BYTES);
}

int64_t host_scratch_allowance(int64_t budget) {
    return budget / HOST_SHARES;
}

/* A card is backed in whole units, so only a budget under one unit cannot be kept to the byte. */
static int64_t capacity_within(const device *card, int64_t bytes) {
    int64_t unit = card->hardware.growth_unit;
    return bytes <= unit ? most(0, bytes) : bytes / unit * unit;
}

static int64_t free_share(const device *card) {
    return card->backend->free_memory(card->self) / card->sharers;
}

void device_set_budget(device *opened) {
    const sluice_context *context = opened->context;
    if (!is_card(opened)) {
        int64_t budget = opened->budget = context->host_budget;
        arena_init(&opened->arena,
                   budget - host_slot_allowance(budget) - host_scratch_allowance(budget));
        return;
    }
    int64_t given = context->settings.device_memory;
    int64_t free_bytes = free_share(opened);
    opened->budget = given == SLUICE_AUTO
                         ? free_bytes
                         : least(given, opened->hardware.total_memory) / opened->sharers;
    opened->room_checked = sluice_seconds();
    arena_init(&opened->arena, capacity_within(opened, least(opened->budget, free_bytes)));
}

void device_check_room(device *card, double bytes) {
    bool must_grow = bytes > 2 * (double)card->arena.backed;
    double now = sluice_seconds();
    if (!card->computes || (!must_grow && now < card->room_checked + room_check_seconds))
        return;
    card->room_checked = now;
    card->arena.capacity =
        capacity_within(card, least(card->budget, card->arena.backed + free_share(card)));
}

int64_t device_budget_for(const device *target, int64_t tile_room) {
    if (!is_card(target))
        return most(LEAST_HOST_BUDGET,
                    least(2 * tile_room,
                          divide_up((tile_room + MOST_SLOT_BYTES) * HOST_SHARES, HOST_SHARES - 1)));
    int64_t unit = target->hardware.growth_unit;
    return (tile_room <= unit ? tile_room : round_up(tile_room, unit)) * target->sharers;
}
