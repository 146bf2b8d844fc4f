#include "cache.h"

#include "../runtime.h"
#include "../window/estimate.h"
#include "../window/uses.h"
#include "coherence.h"
#include "memo.h"

#include <math.h>
#include <stdlib.h>

/* Long rows are padded so that each starts where a card's widest loads can. */
enum { ROW_ALIGNMENT = 32, LEAST_PADDED_ROW = 1024, VICTIM_SEARCH = 128 };

static sluice_box padded(const root *array, const sluice_box *box, bool dense) {
    sluice_box room = *box;
    int last = array->extent.rank - 1;
    int64_t row_bytes = box_length(box, last) * array->element_bytes;
    if (!dense && last > 0 && row_bytes >= LEAST_PADDED_ROW)
        room.hi[last] = room.lo[last] + round_up(row_bytes, ROW_ALIGNMENT) / array->element_bytes;
    return room;
}

int64_t tile_bytes(const root *array, const sluice_box *box, bool dense) {
    sluice_box room = padded(array, box, dense);
    return round_up(box_volume(&room) * array->element_bytes, BLOCK_ALIGNMENT);
}

bool buffer_is_dense(const buffer *holder, const sluice_box *box) {
    int64_t dense[AXES];
    box_dense_strides(box, dense);
    for (int d = 0; d < AXES; d++)
        if (box_length(box, d) > 1 && holder->at.strides[d] != dense[d])
            return false;
    return true;
}

bool used_in_place(const root *array, const device *user, const sluice_box *box, bool dense) {
    const buffer *home = &array->home;
    return home->device == user && home->at.strides[array->extent.rank - 1] == 1 &&
           (!dense || buffer_is_dense(home, box));
}

place buffer_place(const buffer *holder, const sluice_box *box) {
    return place_within(holder->at, holder->root->element_bytes, &holder->box, box);
}

buffer *cache_assembled(const root *array, const device *user, const sluice_box *box) {
    buffer *holder = array->last_assembled[user->index];
    return holder && box_contains(&holder->assembled, box) ? holder : NULL;
}

buffer *cache_find(root *array, device *user, const sluice_box *box, bool dense) {
    buffer *best =
        used_in_place(array, user, box, dense) ? &array->home : cache_assembled(array, user, box);
    if (best && dense && !buffer_is_dense(best, box))
        best = NULL;
    int64_t best_valid = 0;
    FOR_HITS (copy, best ? NULL : boxmap_query(&array->copies, box)) {
        buffer *holder = copy->owner;
        if (holder->device != user || !box_contains(&holder->box, box) ||
            (dense && !buffer_is_dense(holder, box)))
            continue;
        sluice_box common = box_common(&copy->box, box);
        int64_t valid = box_volume(&common);
        /* On a tie the larger wins: a tile written inside its halo's buffer needs no copy later. */
        if (!best || valid > best_valid ||
            (valid == best_valid && box_volume(&holder->box) > box_volume(&best->box))) {
            best = holder;
            best_valid = valid;
        }
    }
    if (best)
        best->pins++;
    return best;
}

/* Leaves its block in place, free but not yet tidied. */
static block *release(buffer *gone) {
    device *owner = gone->device;
    block *freed = gone->block;
    if (owner->workspace == gone)
        owner->workspace = NULL;
    if (gone->root && gone->root->last_assembled[owner->index] == gone)
        gone->root->last_assembled[owner->index] = NULL;
    if (gone->memo)
        memo_detach(gone);
    arena_give_back(freed, hazards_close(owner->context, &gone->hazards));
    free(gone);
    return freed;
}

static void release_and_tidy(buffer *gone) {
    block *freed = release(gone);
    if (!freed->fence)
        arena_tidy(freed);
}

void buffer_free_if_unused(buffer *holder) {
    if (holder->block && holder->pins == 0 && list_empty(&holder->copies) && !holder->partial &&
        !holder->memo && holder != holder->device->workspace)
        release_and_tidy(holder);
}

void buffer_unpin(buffer *holder) {
    holder->pins--;
    buffer_free_if_unused(holder);
}

static bool is_dirty(const buffer *holder) {
    for (const list *link = holder->copies.next; link != &holder->copies; link = link->next)
        if (CONTAINER(link, region, with_owner)->dirty)
            return true;
    return holder->partial != NULL;
}

/* In seconds: the stall until the block's users are over, plus a share of fetching it again. That
 * is only a share because it can usually be hidden, and less the further off it is. */
static double eviction_cost(const room_request *request, const block *victim) {
    device *owner = victim->device;
    buffer *holder = victim->buffer;
    if (!holder && !victim->fence)
        return 0;
    double free_at = victim->busy_until;
    double refetch = 0;
    if (holder && holder->root) {
        double seconds = (double)victim->bytes / estimate_home_rate(holder->root, owner, UPWARD);
        int64_t distance = uses_distance(holder);
        if (distance != NEVER_USED)
            refetch = seconds * (0.125 + 1.0 / (double)(8 + distance));
        if (is_dirty(holder)) /* it leaves behind the downloads that are already planned */
            free_at = fmax(free_at, fmax(owner->clock, owner->download_clock)) + seconds;
    }
    return fmax(0, free_at + request->lead_seconds - owner->clock) + refetch;
}

/* Of the run of blocks from `*link`. INFINITY if it costs `bound` or more, or is impossible; then
 * `*link` moves on to the last start that is just as impossible. */
static double run_cost(const room_request *request, list **link, int64_t bytes, double bound) {
    arena *memory = &request->device->arena;
    int64_t end = CONTAINER(*link, block, by_address)->offset + bytes;
    if (end > memory->capacity)
        return INFINITY;
    double cost = 0;
    for (list *part = *link; part != &memory->blocks && cost < bound; part = part->next) {
        const block *victim = CONTAINER(part, block, by_address);
        if (victim->offset >= end)
            break;
        if (victim->buffer && victim->buffer->pins > 0) {
            *link = part;
            return INFINITY;
        }
        cost += request->policy == ROOM_PACKED ? 0 : eviction_cost(request, victim);
    }
    return cost < bound ? cost : INFINITY;
}

/* In a large cache, a sample that rotates keeps the cost of a task flat. */
static block *choose_run(const room_request *request, int64_t bytes) {
    arena *memory = &request->device->arena;
    list *start = request->policy == ROOM_PACKED ? &memory->blocks : memory->cursor;
    block *best = NULL;
    double best_cost = INFINITY;
    list *link = start;
    for (int64_t looked = 0; looked <= memory->block_count; looked++, link = link->next) {
        if (link == &memory->blocks)
            continue;
        double cost = run_cost(request, &link, bytes, best_cost);
        if (cost < best_cost) {
            best = CONTAINER(link, block, by_address);
            best_cost = cost;
        }
        if (best_cost == 0 || (isfinite(best_cost) && looked >= VICTIM_SEARCH))
            break;
    }
    return best;
}

static block *take_by_eviction(const room_request *request, int64_t bytes, step **fence) {
    arena *memory = &request->device->arena;
    block *first = choose_run(request, bytes);
    while (first && !arena_back(request->device, first->offset + bytes))
        first = choose_run(request, bytes);
    if (!first)
        return NULL;
    for (list *link = &first->by_address; link != &memory->blocks; link = link->next) {
        block *victim = CONTAINER(link, block, by_address);
        if (victim->offset >= first->offset + bytes)
            break;
        if (victim->buffer) {
            coherence_evacuate(victim->buffer);
            release(victim->buffer);
        }
    }
    block *taken = arena_take_run(first, bytes, fence);
    memory->cursor = taken->by_address.next;
    return taken;
}

buffer *cache_new_buffer(const room_request *request, const sluice_box *box, int64_t bytes) {
    device *owner = request->device;
    step *fence = NULL;
    bool packed = request->policy == ROOM_PACKED;
    block *taken = packed ? NULL : arena_take(owner, bytes);
    if (!taken && request->policy != ROOM_IF_FREE)
        taken = take_by_eviction(request, bytes, &fence);
    if (!taken && packed)
        taken = arena_take(owner, bytes);
    if (!taken)
        return NULL;
    buffer *made = taken->buffer = record_new(sizeof *made);
    *made = (buffer){.device = owner,
                     .block = taken,
                     .box = *box,
                     .at.data = owner->arena.base + taken->offset,
                     .pins = 1};
    taken->busy_until = owner->clock;
    hazards_init(&made->hazards);
    list_init(&made->copies);
    if (fence) {
        hazards_access(&made->hazards, box, SLUICE_WRITE, fence);
        step_commit(owner->context, fence);
    }
    return made;
}

buffer *cache_new_tile(const room_request *request, root *array, const sluice_box *box,
                       bool dense) {
    buffer *made = cache_new_buffer(request, box, tile_bytes(array, box, dense));
    if (made) {
        sluice_box room = padded(array, box, dense);
        box_dense_strides(&room, made->at.strides);
        made->root = array;
    }
    return made;
}

void cache_drop_workspace(device *owner) {
    if (owner->workspace)
        release_and_tidy(owner->workspace);
}

buffer *cache_workspace(const room_request *request, int64_t slice_bytes, int slices) {
    device *owner = request->device;
    buffer *present = owner->workspace;
    if (present && owner->workspace_slice >= slice_bytes &&
        present->block->bytes >= owner->workspace_slice * slices) {
        present->pins++;
        return present;
    }
    cache_drop_workspace(owner);
    sluice_box single = box_of_shape(0, NULL);
    owner->workspace = cache_new_buffer(request, &single, slice_bytes * slices);
    owner->workspace_slice = slice_bytes;
    return owner->workspace;
}

void cache_evict_beyond(device *owner, int64_t offset) {
    list *blocks = &owner->arena.blocks;
    for (list *link = blocks->next; link != blocks;) {
        buffer *holder = CONTAINER(link, block, by_address)->buffer;
        /* Tidying frees idle neighbours, so step past them first. */
        do
            link = link->next;
        while (link != blocks && !CONTAINER(link, block, by_address)->buffer);
        if (holder && holder->pins == 0 && holder->block->offset + holder->block->bytes > offset) {
            coherence_evacuate(holder);
            release_and_tidy(holder);
        }
    }
}
