#include "reserve.h"

#include "../memory/cache.h"
#include "../memory/coherence.h"
#include "../memory/partial.h"
#include "../runtime.h"
#include "estimate.h"
#include "place.h"
#include "uses.h"

static buffer *partial_to_continue(const operand *sum, const device *runner) {
    buffer *holder = operand_adds_on(sum) ? partial_find(sum->root, runner, &sum->box) : NULL;
    return holder && (!sum->dense || buffer_is_dense(holder, &sum->box)) ? holder : NULL;
}

void settle_partials(item *task, const device *runner) {
    FOR_OPERANDS (used, task) {
        partials_settle(used->root, &used->box, operand_writes(used),
                        partial_to_continue(used, runner));
        if (used->in) {
            sluice_box addend = box_mapped(&used->box, &used->to_in);
            partials_settle(used->in, &addend, false, NULL);
        }
    }
}

static bool home_is_on_host_side(const root *array) {
    return !array->is_scratch && !is_card(array->home.device);
}

/* A partial sum spares the upload of `in`. Where it is merged depends on timing, and the rounding
 * on that, so a reproducible run has none. */
static bool should_start_partial(const operand *sum, const device *runner) {
    root *addend = sum->in ? sum->in : sum->root;
    if (sum->access != SLUICE_ACCUMULATE || scalar_is(sum->beta, 0) || !is_card(runner) ||
        runner->context->settings.reproducible || sum->root->extent.type > SLUICE_C128 ||
        !home_is_on_host_side(sum->root) || !home_is_on_host_side(addend))
        return false;
    sluice_box box = sum->in ? box_mapped(&sum->box, &sum->to_in) : sum->box;
    return !coherence_is_cached(addend, runner, &box) && coherence_home_is_current(addend, &box) &&
           uses_end_in_flush(sum->root, &sum->box);
}

static device *memory_for(const operand *used, device *runner) {
    return used->on_host ? host_of(runner->context) : runner;
}

static void find_buffer(operand *used, device *runner) {
    used->buffer = partial_to_continue(used, runner);
    used->sum = IN_FULL;
    if (used->buffer) {
        used->sum = CONTINUES_PARTIAL;
        used->buffer->pins++;
    } else if (should_start_partial(used, runner)) {
        used->sum = STARTS_PARTIAL;
    } else if (used->access != SLUICE_MEMO) {
        used->buffer = cache_find(used->root, memory_for(used, runner), &used->box, used->dense);
    } else if (!operand_is_left_out(used)) {
        used->buffer = memo_find(used->root, runner, &used->box, &used->memo_key);
    }
}

static buffer *new_buffer(room_request room, const operand *used) {
    room.device = memory_for(used, room.device);
    return used->access == SLUICE_MEMO ? memo_new(&room, used->root, &used->box, &used->memo_key)
                                       : cache_new_tile(&room, used->root, &used->box, used->dense);
}

static int64_t bytes_of(const operand *used) {
    return used->access == SLUICE_MEMO ? used->memo_key.bytes
                                       : box_volume(&used->box) * used->root->element_bytes;
}

static operand *largest_without_buffer(item *task) {
    operand *largest = NULL;
    FOR_OPERANDS (used, task)
        if (!used->buffer && !operand_is_left_out(used) &&
            (!largest || bytes_of(used) > bytes_of(largest)))
            largest = used;
    return largest;
}

void unpin_operands(item *task) {
    FOR_OPERANDS (used, task) {
        if (used->buffer)
            buffer_unpin(used->buffer);
        used->buffer = NULL;
    }
}

static bool try_to_reserve(item *task, device *runner, room_policy policy, buffer **workspace) {
    double fetch_seconds = 0;
    FOR_OPERANDS (used, task) {
        find_buffer(used, runner);
        if (!used->buffer && needs_fetch(used))
            fetch_seconds += estimate_home_seconds(used->root, runner, &used->box, UPWARD);
    }
    room_request room = {.device = runner, .policy = policy};
    int64_t slice = task_workspace_bytes(task, runner);
    bool fits = slice == 0 || (*workspace = cache_workspace(&room, slice, task->streams));
    for (operand *next; fits && (next = largest_without_buffer(task));) {
        room.lead_seconds = needs_fetch(next) ? 2 * fetch_seconds : 0;
        fits = (next->buffer = new_buffer(room, next));
    }
    if (!fits) {
        unpin_operands(task);
        if (*workspace)
            buffer_unpin(*workspace);
        *workspace = NULL;
    }
    return fits;
}

static int streams_that_fit(const item *task, const device *runner, int64_t tile_room) {
    int64_t fixed = runner->context->settings.streams;
    int64_t streams = !is_card(runner) ? 1 : fixed == SLUICE_AUTO ? task->streams : fixed;
    int64_t slice = task_workspace_bytes(task, runner);
    if (slice > 0)
        streams = least(streams, (runner->arena.capacity - tile_room) / slice);
    return (int)most(1, streams);
}

sluice_status reserve_room(item *task, device *runner, buffer **workspace) {
    int64_t tile_room = task_tile_bytes(task, runner);
    int64_t bytes = tile_room + task_workspace_bytes(task, runner);
    settle_partials(task, runner);
    for (int attempt = 0; attempt < 2 && bytes <= runner->arena.capacity; attempt++) {
        /* What is cached may sit just where the rest does not fit around it. */
        if (attempt > 0)
            cache_evict_beyond(runner, 0);
        task->streams = streams_that_fit(task, runner, tile_room);
        if (try_to_reserve(task, runner, attempt ? ROOM_PACKED : ROOM_BY_EVICTION, workspace))
            return SLUICE_OK;
    }
    return fail_for_room(task->operation ? task->operation->name : "acquire", runner, bytes);
}
