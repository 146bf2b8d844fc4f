#include "place.h"

#include "../memory/cache.h"
#include "../memory/coherence.h"
#include "../runtime.h"
#include "estimate.h"
#include "uses.h"

#include <math.h>

int64_t task_tile_bytes(const item *task, const device *runner) {
    int64_t bytes = 0;
    for (int i = 0; i < task->operand_count; i++) {
        const operand *used = &task->operands[i];
        if (used->access == SLUICE_MEMO)
            bytes += task->lacks_memos ? 0 : used->memo_key.bytes;
        else if (!(used->on_host && is_card(runner)) &&
                 !used_in_place(used->root, runner, &used->box, used->dense))
            bytes += tile_bytes(used->root, &used->box, used->dense);
    }
    return bytes;
}

int64_t task_workspace_bytes(const item *task, const device *runner) {
    /* A sim runs the CPU body under the pressure that a card would be under. */
    sluice_device_kind kind = runner->backend->kind;
    return round_up(most(kind == SLUICE_CUDA ? 0 : task->cost.cpu_workspace,
                         kind == SLUICE_CPU ? 0 : task->cost.cuda_workspace) +
                        (task->lacks_memos ? 0 : task->cost.memo_workspace),
                    BLOCK_ALIGNMENT);
}

sluice_status fail_for_room(const char *name, const device *runner, int64_t bytes) {
    int64_t budget = device_budget_for(runner, bytes);
    if (budget <= runner->budget * runner->sharers * runner->ranks)
        return sluice_fail(SLUICE_ERROR_MEMORY,
                           "%s needs %lld bytes on %s, and that much is not free: other programs, "
                           "lanes or acquired tiles hold it",
                           name, (long long)bytes, runner->name);
    return sluice_fail(
        SLUICE_ERROR_INPUT, "%s does not fit on %s: the least %s that works is %lld bytes", name,
        runner->name, is_card(runner) ? "device-memory" : "host-memory", (long long)budget);
}

/* The group's next task, or NULL. Of a very long group, the first batch stands for the rest. */
static item *next_task(const item *current) {
    const list *end = &current->sequence->waiting;
    for (list *link = current->in_window.next; link != end; link = link->next) {
        item *next = CONTAINER(link, item, in_window);
        if (next->opens_batch)
            return NULL;
        if (next->kind == ITEM_TASK)
            return next;
    }
    return NULL;
}

static bool has_bodies(const item *first, const device *runner) {
    for (const item *task = first; task; task = next_task(task))
        if (!has_body(runner, task->operation))
            return false;
    return true;
}

static int64_t footprint(const item *task, const device *runner) {
    return task_tile_bytes(task, runner) + task_workspace_bytes(task, runner);
}

static int64_t largest_footprint(const item *first, const device *runner) {
    int64_t bytes = 0;
    for (const item *task = first; task; task = next_task(task))
        bytes = most(bytes, footprint(task, runner));
    return bytes;
}

static bool would_lose_room(const list *items, const device *runner, int64_t capacity) {
    for (const list *link = items->next; link != items; link = link->next) {
        const item *task = CONTAINER(link, item, in_window);
        bool is_meant = runner->computes ? task->devices >> runner->index & 1U
                                         : task->devices == 1U << runner->index;
        if (task->kind != ITEM_TASK || !is_meant || !has_body(runner, task->operation))
            continue;
        int64_t bytes = footprint(task, runner);
        if (bytes > capacity && bytes <= runner->arena.capacity)
            return true;
    }
    return false;
}

bool waiting_tasks_need_more(const device *runner, int64_t capacity) {
    window *ahead = &runner->context->window;
    FOR_EACH (link, &ahead->sequences)
        if (would_lose_room(&CONTAINER(link, sluice_sequence, with_waiting_sequences)->waiting,
                            runner, capacity))
            return true;
    FOR_EACH (link, &ahead->open_groups)
        if (would_lose_room(&CONTAINER(link, sluice_sequence, with_open_groups)->group, runner,
                            capacity))
            return true;
    return false;
}

typedef struct {
    double seconds; /* that it keeps the device busy */
    double inputs_ready;
} group_cost;

static group_cost cost_on(const item *first, const device *runner) {
    bool sees_cache = !runner->context->settings.reproducible;
    double compute = 0;
    double fetch = 0;
    double exposed = 0; /* the first fetch and the last flush overlap with nothing */
    group_cost cost = {0};
    for (const item *task = first; task; task = next_task(task)) {
        compute += estimate_task(runner, task->operation, &task->cost);
        for (int i = 0; i < task->operand_count; i++) {
            const operand *used = &task->operands[i];
            if (!uses_is_first(used) || used->access == SLUICE_MEMO)
                continue;
            root *array = used->root;
            bool in_place = used_in_place(array, runner, &used->box, used->dense);
            if (sees_cache && operand_reads(used) && !cache_assembled(array, runner, &used->box))
                cost.inputs_ready =
                    fmax(cost.inputs_ready, coherence_expected_end(array, &used->box));
            if (in_place && sees_cache && !coherence_home_is_current(array, &used->box))
                exposed += (double)tile_bytes(array, &used->box, true) / runner->hardware.link_rate;
            if (in_place || (sees_cache && coherence_is_cached(array, runner, &used->box)))
                continue;
            if (used->access & SLUICE_READ)
                fetch += estimate_home_seconds(array, runner, &used->box, UPWARD);
            else if (!array->is_scratch)
                exposed += estimate_home_seconds(array, runner, &used->box, DOWNWARD);
        }
    }
    cost.seconds = fmax(compute, fetch) + (runner->unfinished_tasks && sees_cache ? 0 : exposed);
    return cost;
}

static device *earliest_finisher(const item *first, device **candidates, int count) {
    sluice_sequence *sequence = first->sequence;
    bool live = follows_measurements(sequence->context);
    double now = live ? sluice_seconds() : 0;
    device *best = candidates[0];
    double best_finish = INFINITY;
    double best_seconds = 0;
    for (int i = 0; i < count; i++) {
        device *runner = candidates[i];
        group_cost cost = cost_on(first, runner);
        double start = sequence->load[runner->index];
        if (live)
            start = fmax(fmax(now, cost.inputs_ready), runner->last_progress + runner->backlog);
        if (start + cost.seconds < best_finish) {
            best = runner;
            best_finish = start + cost.seconds;
            best_seconds = cost.seconds;
        }
    }
    sequence->load[best->index] += best_seconds;
    return best;
}

static void consider_opening_cards(sluice_context *context, const item *first) {
    double cpu_seconds = 0;
    for (const item *task = first; task; task = next_task(task)) {
        if (!task->operation->cuda)
            return;
        cpu_seconds += task->operation->cpu
                           ? estimate_task(host_of(context), task->operation, &task->cost)
                           : INFINITY;
    }
    estimate_expect(context, cpu_seconds);
}

/* The host does not stand in for a listed device. */
static sluice_status check_not_lost(const sluice_context *context, const item *first) {
    bool may_use_host = first->devices == 1U || host_of(context)->computes;
    for (int i = 1; i < context->device_count && !may_use_host; i++)
        if (context->devices[i]->lost && has_bodies(first, context->devices[i]))
            return failure_raise(context->devices[i]->lost);
    return SLUICE_OK;
}

sluice_status place_group(sluice_context *context, item *first) {
    if (context->is_auto && !context->cards_probed && first->devices != 1U)
        consider_opening_cards(context, first);
    uint32_t computing = 0;
    for (int i = 0; i < context->device_count; i++)
        computing |= (uint32_t)context->devices[i]->computes << i;
    uint32_t allowed = computing & first->devices ? computing & first->devices : computing;
    device *candidates[SLUICE_MAX_DEVICES];
    int count = 0;
    device *too_small = NULL;
    for (int i = 0; i < context->device_count; i++) {
        device *runner = context->devices[i];
        if (!(allowed >> i & 1U) || !has_bodies(first, runner))
            continue;
        if (largest_footprint(first, runner) <= runner->arena.capacity)
            candidates[count++] = runner;
        else
            too_small = runner;
    }
    /* What was cut for the host, such as converting a file, need not fit where it was not meant. */
    if (first->devices == 1U && has_bodies(first, host_of(context)))
        too_small = NULL;
    if (count == 0 && !too_small)
        SLUICE_TRY(check_not_lost(context, first));
    /* Planning says so if it does not fit; and the host does what no listed device has a body for.
     */
    if (count == 0 && (too_small || has_bodies(first, host_of(context))))
        candidates[count++] = too_small ? too_small : host_of(context);
    if (count == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "no device has a body for %s",
                           first->operation->name);
    first->sequence->placed_on =
        count == 1 ? candidates[0] : earliest_finisher(first, candidates, count);
    return SLUICE_OK;
}
