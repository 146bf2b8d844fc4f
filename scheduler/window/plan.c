#include "plan.h"

#include "../memory/cache.h"
#include "../memory/coherence.h"
#include "../runtime.h"
#include "estimate.h"
#include "place.h"
#include "uses.h"
#include "window.h"

#include <limits.h>
#include <math.h>

static void item_step_finished(sluice_context *context, step *finished) {
    (void)context;
    window_finish(finished->item, finished->failed);
}

static step *step_for(sluice_context *context, item *owner) {
    step *made = step_new(context);
    made->item = owner;
    made->on_finish = item_step_finished;
    return made;
}

static buffer *partial_to_continue(const operand *sum, const device *runner) {
    buffer *holder = operand_adds_on(sum) ? partial_find(sum->root, runner, &sum->box) : NULL;
    return holder && (!sum->dense || buffer_is_dense(holder, &sum->box)) ? holder : NULL;
}

static void settle_partials(item *task, const device *runner) {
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

static void unpin_operands(item *task) {
    FOR_OPERANDS (used, task) {
        if (used->buffer)
            buffer_unpin(used->buffer);
        used->buffer = NULL;
    }
}

static bool needs_fetch(const operand *used) {
    return used->sum == IN_FULL && (operand_reads(used) || used->in);
}

/* All or nothing. */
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

static sluice_status reserve(item *task, device *runner, buffer **workspace) {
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

static void fetch_operands(item *task) {
    window *ahead = &task->sequence->context->window;
    FOR_OPERANDS (used, task) {
        sluice_tile *tile = &task->tiles[used - task->operands];
        if (operand_is_left_out(used))
            continue;
        if (used->access == SLUICE_MEMO) {
            used->memo = memo_share(used->buffer->memo);
            task->marks[used - task->operands] = &used->memo->mark;
            tile->data = used->buffer->at.data;
            continue;
        }
        /* The few bytes that a launch waits for must not queue behind results. */
        ahead->priority = used->on_host ? INT_MAX : task->priority;
        if (needs_fetch(used) && used->in)
            coherence_gather(used->buffer, &used->box, used->in, &used->to_in);
        else if (needs_fetch(used))
            coherence_fetch(used->buffer, &used->box);
        ahead->priority = task->priority;

        place at = buffer_place(used->buffer, &used->box);
        tile->data = at.data;
        for (int d = 0; d < tile->rank; d++)
            tile->strides[d] = at.strides[used->axes[d]];
        tile->beta = used->sum == STARTS_PARTIAL ? (sluice_scalar){0} : used->beta;
    }
}

static void access_operands(item *task, step *user) {
    FOR_OPERANDS (used, task) {
        if (operand_is_left_out(used))
            continue;
        bool reads = needs_fetch(used) || used->sum == CONTINUES_PARTIAL;
        bool writes = operand_writes(used) || used->memo;
        hazards_access(&used->buffer->hazards, &used->box,
                       (reads ? SLUICE_READ : 0) | (writes ? SLUICE_WRITE : 0), user);
        used->watcher = operand_writes(used) ? watcher_of(used->buffer) : NULL;
        if (used->buffer->block)
            used->buffer->block->busy_until = used->buffer->device->clock;
    }
}

static void record_writes(item *task) {
    mapping identity = mapping_identity();
    FOR_OPERANDS (used, task) {
        if (used->sum == STARTS_PARTIAL)
            partial_begin(used->buffer, used->beta, used->in ? used->in : used->root,
                          used->in ? &used->to_in : &identity);
        else if (used->sum == IN_FULL && operand_writes(used))
            coherence_written(used->buffer, &used->box);
    }
}

/* A task that cannot run leaves what it would have written poisoned. What earlier tasks wrote there
 * still goes home. */
static void plan_failed_task(sluice_context *context, item *task) {
    FOR_OPERANDS (used, task) {
        if (operand_writes(used)) {
            partials_settle(used->root, &used->box, true, NULL);
            if (!used->root->is_scratch)
                coherence_write_back(used->root, &used->box);
            coherence_forget(used->root, &used->box);
        }
    }
    step *skipped = step_for(context, task);
    skipped->failed = failure_share(task->sequence->failed);
    FOR_OPERANDS (used, task)
        if (operand_writes(used))
            hazards_access(&used->root->home.hazards, &used->box, SLUICE_WRITE, skipped);
    step_commit(context, skipped);
}

static void expect_on(device *runner, item *task, step *launch) {
    sluice_context *context = runner->context;
    double compute = estimate_task(runner, task->operation, &task->cost);
    if (!is_card(runner) && task->operation->cuda)
        context->cpu_seconds_for_cards += compute;
    if (runner->unfinished_tasks++ == 0)
        runner->last_progress = sluice_seconds();
    task->device = runner;
    task->expected_seconds = fmax(compute, context->window.transfer_seconds);
    runner->backlog += task->expected_seconds;
    runner->clock += task->expected_seconds;
    launch->expected_end = runner->last_progress + runner->backlog;
}

static bool has_memos(item *task) {
    FOR_OPERANDS (used, task)
        if (used->access == SLUICE_MEMO && !operand_is_left_out(used))
            return true;
    return false;
}

static sluice_status plan_task_on(device *runner, item *task) {
    sluice_context *context = runner->context;
    if (!has_body(runner, task->operation))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s has no body for %s, where its group runs",
                           task->operation->name, runner->name);
    SLUICE_TRY(launcher_start(runner));
    buffer *workspace = NULL;
    sluice_status reserved = reserve(task, runner, &workspace);
    if (reserved != SLUICE_OK && has_memos(task)) {
        task->lacks_memos = true;
        reserved = reserve(task, runner, &workspace);
    }
    SLUICE_TRY(reserved);
    context->window.transfer_seconds = 0;
    fetch_operands(task);

    step *launch = step_for(context, task);
    launcher_adopt(runner, launch);
    expect_on(runner, task, launch);
    access_operands(task, launch);
    if (workspace) {
        /* Its users only read it as far as order goes, since each stream has its own slice. */
        hazards_access(&workspace->hazards, &workspace->box, SLUICE_READ, launch);
        task->call.workspace = workspace->at.data;
        task->call.workspace_bytes = task_workspace_bytes(task, runner);
        task->workspace_slice = runner->workspace_slice;
        workspace->block->busy_until = runner->clock;
        buffer_unpin(workspace);
    }
    record_writes(task);
    unpin_operands(task);
    step_commit(context, launch);
    return SLUICE_OK;
}

static void plan_task(sluice_context *context, item *task) {
    sluice_sequence *sequence = task->sequence;
    if (!sequence->failed) {
        device *host = host_of(context);
        sluice_status status = plan_task_on(sequence->placed_on, task);
        /* Another program may have taken the card's memory since the tiles were chosen. */
        if (status == SLUICE_ERROR_MEMORY && host->computes && task->operation->cpu)
            status = plan_task_on(host, task);
        if (status == SLUICE_OK)
            return;
        failure_note(&sequence->failed, status);
    }
    plan_failed_task(context, task);
}

/* The buffer stays pinned until the release. */
static void plan_hold(sluice_context *context, item *hold) {
    operand *held = hold->operands;
    sluice_status status = SLUICE_OK;
    if (held->root->home.device) {
        settle_partials(hold, NULL);
        held->buffer = &held->root->home;
        held->buffer->pins++;
    } else {
        buffer *no_workspace = NULL;
        status = reserve(hold, host_of(context), &no_workspace);
    }
    if (status == SLUICE_OK)
        fetch_operands(hold);
    step *handover = step_for(context, hold);
    handover->queue = hold->hold_queue;
    handover->failed = failure_from(status);
    if (status == SLUICE_OK) {
        access_operands(hold, handover);
        record_writes(hold);
        tell_watcher(held->watcher);
    }
    step_commit(context, handover);
}

/* Flush, evict, spill, discard, and retire: the eviction of an array that is being destroyed. */
static void plan_housekeeping(sluice_context *context, item *chore) {
    root *array = chore->operands->root;
    const sluice_box *box = &chore->operands->box;
    bool retires = chore->kind == ITEM_RETIRE;
    bool sends_home = chore->kind != ITEM_DISCARD && array->writable && !array->is_scratch;
    partials_settle(array, box, retires, NULL);
    if (sends_home)
        coherence_write_back(array, box);
    if (chore->kind == ITEM_SPILL)
        coherence_spill(array, box);
    else if (chore->kind != ITEM_FLUSH && !(chore->kind == ITEM_EVICT && array->is_scratch))
        coherence_forget(array, box);
    step *end = step_for(context, chore);
    if (sends_home)
        hazards_access(&array->home.hazards, box, SLUICE_READ, end);
    if (retires)
        hazards_access(&array->home.hazards, box, SLUICE_WRITE, end);
    step_commit(context, end);
}

void plan_item(sluice_context *context, item *next) {
    if (next->kind == ITEM_TASK)
        plan_task(context, next);
    else if (next->kind == ITEM_HOLD)
        plan_hold(context, next);
    else
        plan_housekeeping(context, next);
}
