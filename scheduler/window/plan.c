#include "plan.h"

#include "../memory/cache.h"
#include "../memory/coherence.h"
#include "../memory/partial.h"
#include "../runtime.h"
#include "estimate.h"
#include "place.h"
#include "reserve.h"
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
        used->home_of = operand_writes(used) ? home_of(used->buffer) : NULL;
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
    sluice_status reserved = reserve_room(task, runner, &workspace);
    if (reserved != SLUICE_OK && has_memos(task)) {
        task->lacks_memos = true;
        reserved = reserve_room(task, runner, &workspace);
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
    const device *home = held->root->home.device;
    if (home && home->lost) {
        status = failure_raise(home->lost);
    } else if (home) {
        settle_partials(hold, NULL);
        held->buffer = &held->root->home;
        held->buffer->pins++;
    } else {
        buffer *no_workspace = NULL;
        status = reserve_room(hold, host_of(context), &no_workspace);
    }
    if (status == SLUICE_OK)
        fetch_operands(hold);
    step *handover = step_for(context, hold);
    handover->queue = hold->hold_queue;
    handover->failed = failure_from(status);
    if (status == SLUICE_OK) {
        access_operands(hold, handover);
        record_writes(hold);
        tell_watcher(held->home_of);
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
