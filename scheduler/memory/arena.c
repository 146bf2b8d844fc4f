#include "../runtime.h"

#include <stdlib.h>

enum { IDLE_SEARCH = 32 };

/* A block's bookkeeping is about a kibibyte that no budget counts, so it is kept to a few percent.
 */
static int64_t most_blocks(const device *owner) {
    return most(16384, owner->context->host_budget / (32 * KIB));
}

void arena_init(arena *memory, int64_t capacity) {
    *memory = (arena){.capacity = capacity, .cursor = &memory->blocks};
    list_init(&memory->blocks);
    list_init(&memory->idle);
}

static block *neighbour(const block *of, list *link) {
    return link == &of->device->arena.blocks ? NULL : CONTAINER(link, block, by_address);
}

static block *block_new(device *owner, list *after, int64_t offset, int64_t bytes) {
    block *made = record_new(sizeof *made);
    *made = (block){.device = owner, .offset = offset, .bytes = bytes};
    list_insert_after(after, &made->by_address);
    list_init(&made->with_idle);
    owner->arena.block_count++;
    return made;
}

static void block_free(block *gone) {
    arena *memory = &gone->device->arena;
    if (memory->cursor == &gone->by_address)
        memory->cursor = gone->by_address.next;
    list_remove(&gone->by_address);
    list_remove(&gone->with_idle);
    memory->block_count--;
    free(gone);
}

void arena_close(arena *memory) {
    for (list *link; (link = list_pop(&memory->blocks));)
        free(CONTAINER(link, block, by_address));
}

bool arena_back(device *owner, int64_t end) {
    arena *memory = &owner->arena;
    if (end <= memory->backed)
        return true;
    int64_t unit = owner->hardware.growth_unit;
    if (!memory->base) {
        memory->reserved = round_up(owner->budget, unit);
        memory->base = owner->backend->reserve(owner->self, &memory->reserved);
    }
    int64_t limit = memory->base ? least(round_up(memory->capacity, unit), memory->reserved) : 0;
    int64_t exact = round_up(end, unit);
    int64_t ample = least(limit, most(exact, round_up(memory->backed + memory->backed / 16, unit)));
    if (exact <= limit && owner->backend->grow(owner->self, memory->backed, ample)) {
        memory->backed = ample;
        return true;
    }
    memory->capacity = least(memory->capacity, exact > limit ? limit : memory->backed);
    return false;
}

void arena_trim(device *card) {
    arena *memory = &card->arena;
    memory->backed =
        card->backend->shrink(card->self, round_up(memory->top, card->hardware.growth_unit));
}

static block *claimed(block *taken) {
    arena *memory = &taken->device->arena;
    list_remove(&taken->with_idle);
    memory->top = most(memory->top, taken->offset + taken->bytes);
    memory->peak = most(memory->peak, taken->offset + taken->bytes);
    device_note_peak(taken->device);
    return taken;
}

block *arena_take(device *owner, int64_t bytes) {
    arena *memory = &owner->arena;
    int looked = 0;
    FOR_EACH (link, &memory->idle) {
        block *idle = CONTAINER(link, block, with_idle);
        step *no_fence = NULL;
        if (idle->bytes >= bytes)
            return arena_take_run(idle, bytes, &no_fence);
        if (++looked == IDLE_SEARCH)
            break;
    }
    if (memory->block_count >= most_blocks(owner) || memory->top + bytes > memory->capacity ||
        !arena_back(owner, memory->top + bytes))
        return NULL;
    return claimed(block_new(owner, memory->blocks.previous, memory->top, bytes));
}

static void follow_fence(sluice_context *context, step **join, step *fence) {
    if (!fence)
        return;
    if (!*join)
        *join = step_new(context);
    step_depend(*join, fence, false);
    fence->block = NULL;
}

block *arena_take_run(block *first, int64_t bytes, step **fence) {
    device *owner = first->device;
    int64_t end = first->offset + bytes;
    block *taken = block_new(owner, first->by_address.previous, first->offset, bytes);
    *fence = NULL;
    for (block *part = first; part && part->offset < end;) {
        block *next = neighbour(part, part->by_address.next);
        follow_fence(owner->context, fence, part->fence);
        if (part->offset + part->bytes <= end) {
            block_free(part);
        } else {
            part->bytes -= end - part->offset;
            part->offset = end;
            if (part->fence)
                part->fence->block = part;
            else if (list_empty(&part->with_idle))
                list_append(&owner->arena.idle, &part->with_idle);
        }
        part = next;
    }
    return claimed(taken);
}

static bool is_idle(const block *candidate) {
    return candidate && !list_empty(&candidate->with_idle);
}

void arena_tidy(block *idle) {
    arena *memory = &idle->device->arena;
    block *before = neighbour(idle, idle->by_address.previous);
    block *after = neighbour(idle, idle->by_address.next);
    if (is_idle(before)) {
        idle->offset = before->offset;
        idle->bytes += before->bytes;
        block_free(before);
    }
    if (is_idle(after)) {
        idle->bytes += after->bytes;
        block_free(after);
    }
    if (idle->offset + idle->bytes < memory->top) {
        list_append(&memory->idle, &idle->with_idle);
        return;
    }
    memory->top = idle->offset;
    block_free(idle);
}

static void fence_finished(sluice_context *context, step *fence) {
    (void)context;
    if (!fence->block)
        return;
    fence->block->fence = NULL;
    arena_tidy(fence->block);
}

void arena_give_back(block *freed, step *fence) {
    freed->buffer = NULL;
    freed->fence = fence;
    if (!fence)
        return;
    fence->block = freed;
    fence->on_finish = fence_finished;
    step_commit(freed->device->context, fence);
}
