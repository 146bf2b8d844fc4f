#include "../node/share.h"
#include "../runtime.h"
#include "../settings.h"
#include "../window/place.h"
#include "../window/window.h"
#include "cache.h"

#include <unistd.h>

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

/* What is free says nothing of a rank's share, since the others may have taken theirs. */
static int64_t card_budget(const device *card, int64_t free_bytes) {
    int64_t given = card->context->settings.device_memory;
    int64_t total = card->hardware.total_memory;
    if (card->ranks == 1)
        return given == SLUICE_AUTO ? free_bytes : least(given, total) / card->sharers;
    int64_t share = share_of_card_memory(total, card->ranks);
    return most(1,
                least(share, given == SLUICE_AUTO ? total : given / card->ranks) / card->sharers);
}

void device_set_budget(device *opened) {
    const sluice_context *context = opened->context;
    if (!is_card(opened)) {
        int64_t budget = opened->budget = context->host_budget;
        arena_init(&opened->arena,
                   budget - host_slot_allowance(budget) - host_scratch_allowance(budget));
        return;
    }
    int64_t free_bytes = free_share(opened);
    opened->budget = card_budget(opened, free_bytes);
    opened->room_checked = sluice_seconds();
    arena_init(&opened->arena, capacity_within(opened, least(opened->budget, free_bytes)));
}

static int64_t room_now(const device *owner) {
    if (!is_card(owner))
        return owner->arena.capacity;
    return least(owner->budget - owner->set_aside, owner->arena.backed + free_share(owner));
}

void device_check_room(device *card, double bytes) {
    bool must_grow = bytes > 2 * (double)card->arena.backed;
    double now = sluice_seconds();
    if (!card->computes || (!must_grow && now < card->room_checked + room_check_seconds))
        return;
    card->room_checked = now;
    card->arena.capacity = capacity_within(card, room_now(card));
}

static bool is_acquired_beyond(const device *owner, int64_t offset) {
    FOR_EACH (link, &owner->arena.blocks) {
        const block *next = CONTAINER(link, block, by_address);
        if (next->buffer && next->buffer->pins > 0 && next->offset + next->bytes > offset)
            return true;
    }
    return false;
}

static void give_back_beyond(device *owner, int64_t kept) {
    const unsigned look_microseconds = 500;
    sluice_context *context = owner->context;
    arena *memory = &owner->arena;
    context->window.is_paused = true;
    cache_evict_beyond(owner, kept);
    while (memory->top > kept || context->pinning.under_way > 0) {
        context_unlock(context);
        usleep(look_microseconds);
        context_lock(context);
    }
    if (!is_card(owner))
        pinning_undo_beyond(context, kept);
    memory->backed = least(memory->backed, owner->backend->shrink(owner->self, kept));
    context->window.is_paused = false;
    window_advance(context);
}

sluice_status device_set_aside(device *owner, int64_t bytes, const char *for_whom) {
    arena *memory = &owner->arena;
    int64_t left = room_now(owner) - bytes;
    int64_t capacity = is_card(owner) ? capacity_within(owner, left) : left;
    /* Memory goes back in the pieces in which it was backed or pinned, so a card's tiles all leave.
     */
    int64_t pinned_from = is_card(owner) ? INT64_MAX : pinning_start_beyond(owner->context, left);
    int64_t kept = is_card(owner) ? 0 : least(capacity, pinned_from);
    if (left < 0 || is_acquired_beyond(owner, kept))
        return fail_for_room(for_whom, owner, owner->set_aside + bytes);
    if (waiting_tasks_need_more(owner, capacity))
        return sluice_fail(SLUICE_ERROR_MEMORY,
                           "%s needs %lld bytes on %s, which work under way counts on: open it "
                           "before that work starts, or after it ends",
                           for_whom, (long long)bytes, owner->name);
    memory->capacity = capacity;
    memory->peak = least(memory->top, capacity);
    owner->set_aside += bytes;
    if (memory->top > capacity || pinned_from != INT64_MAX ||
        memory->backed > round_up(capacity, owner->hardware.growth_unit))
        give_back_beyond(owner, kept);
    device_note_peak(owner);
    return SLUICE_OK;
}

void device_take_back(device *owner, int64_t bytes) {
    owner->set_aside -= bytes;
    owner->arena.capacity =
        is_card(owner) ? capacity_within(owner, room_now(owner)) : room_now(owner) + bytes;
}

int64_t device_budget_for(const device *target, int64_t tile_room) {
    if (!is_card(target))
        return target->ranks *
               most(LEAST_HOST_BUDGET,
                    least(2 * tile_room,
                          divide_up((tile_room + MOST_SLOT_BYTES) * HOST_SHARES, HOST_SHARES - 1)));
    int64_t unit = target->hardware.growth_unit;
    return (tile_room <= unit ? tile_room : round_up(tile_room, unit)) * target->sharers *
           target->ranks;
}
