#include "pinning.h"

#include "../runtime.h"

#include <stdlib.h>

enum { CROSSINGS_TO_EARN_IT = 2, LEAST_SEGMENTS = 64 };
#define LEAST_SEGMENT_BYTES (64 * KIB)
#define MOST_SEGMENT_BYTES (128 * MIB)

static int64_t index_of(const sluice_context *context, const char *address) {
    uintptr_t unit = context->pinning.bytes, base = (uintptr_t)host_of(context)->arena.base;
    return (int64_t)((uintptr_t)address / unit - base / unit);
}

/* From the arena's start. The first and the last segment may be shorter. */
static int64_t offset_of(const sluice_context *context, int64_t index) {
    const arena *memory = &host_of(context)->arena;
    int64_t unit = context->pinning.bytes, lead = (int64_t)((uintptr_t)memory->base % unit);
    int64_t end = least(memory->capacity + host_of(context)->set_aside, memory->reserved);
    return least(most(0, index * unit - lead), end);
}

static void cut_into_segments(sluice_context *context) {
    pinning *parts = &context->pinning;
    int64_t reserved = host_of(context)->arena.reserved;
    for (parts->bytes = MOST_SEGMENT_BYTES;
         parts->bytes > LEAST_SEGMENT_BYTES && parts->bytes * LEAST_SEGMENTS > reserved;)
        parts->bytes /= 2;
    parts->count = reserved / parts->bytes + 2;
    parts->segments = record_new(parts->count * sizeof(segment));
    for (int64_t i = 0; i < parts->count; i++)
        parts->segments[i] = (segment){0};
}

bool pinning_covers(const block *cached) {
    const sluice_context *context = cached->device->context;
    if (!context->pinning.segments)
        return false;
    const char *start = cached->device->arena.base + cached->offset;
    for (int64_t i = index_of(context, start); i <= index_of(context, start + cached->bytes - 1);
         i++)
        if (!context->pinning.segments[i].pinned_by)
            return false;
    return true;
}

int64_t pinning_start_beyond(const sluice_context *context, int64_t offset) {
    for (int64_t i = 0; i < context->pinning.count; i++)
        if (context->pinning.segments[i].is_tried && offset_of(context, i + 1) > offset)
            return offset_of(context, i);
    return INT64_MAX;
}

void pinning_note_traffic(device *card, const char *address, int64_t bytes) {
    sluice_context *context = card->context;
    if (!context->pinning.segments)
        cut_into_segments(context);
    int64_t index = index_of(context, address), start = offset_of(context, index);
    int64_t length = offset_of(context, index + 1) - start;
    segment *part = &context->pinning.segments[index];
    context->pinning.traffic += bytes;
    if (part->is_tried || context->pinning.traffic <=
                              CROSSINGS_TO_EARN_IT * (host_of(context)->arena.backed + length))
        return;
    /* Pinning holds the driver up for milliseconds, which a lane would feel. */
    if (card->shielded_lanes > 0 || start + length > host_of(context)->arena.capacity)
        return;
    part->is_tried = true;
    char *pages = host_of(context)->arena.base + start;
    context->pinning.under_way++;
    context_unlock(context);
    bool is_pinned = card->backend->pin(card->self, pages, length);
    context_lock(context);
    context->pinning.under_way--;
    part->pinned_by = is_pinned ? card : NULL;
}

void pinning_undo_beyond(sluice_context *context, int64_t offset) {
    for (int64_t i = 0; i < context->pinning.count; i++) {
        const device *card = context->pinning.segments[i].pinned_by;
        if (offset_of(context, i) < offset)
            continue;
        if (card)
            card->backend->unpin(card->self, host_of(context)->arena.base + offset_of(context, i));
        context->pinning.segments[i] = (segment){0};
    }
}

void pinning_close(sluice_context *context) {
    pinning_undo_beyond(context, 0);
    free(context->pinning.segments);
}
