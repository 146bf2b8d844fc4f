#include "../runtime.h"
#include "hazard.h"

#include <stdlib.h>

static bool goes_before(const step *a, const step *b) {
    return a->priority != b->priority ? a->priority > b->priority : a->order < b->order;
}

/* A skew heap needs no memory of its own. */
static step *heap_merge(step *a, step *b) {
    step *top = NULL;
    step **link = &top;
    while (a && b) {
        step *first = goes_before(a, b) ? a : b;
        b = first == a ? b : a;
        *link = first;
        a = first->right;
        first->right = first->left;
        link = &first->left;
    }
    *link = a ? a : b;
    return top;
}

step *ready_pop(ready_queue *queue) {
    step *first = queue->first;
    if (first)
        queue->first = heap_merge(first->left, first->right);
    return first;
}

step *step_new(sluice_context *context) {
    step *made = record_new(sizeof *made);
    *made = (step){.priority = context->window.priority,
                   .order = ++context->next_step_order,
                   .blockers = 1,
                   .unfinished = 1};
    list_init(&made->hazards);
    context->step_count++;
    return made;
}

static bool chained(const step *later, const step *earlier) {
    return later->chains_on && later->chains_on == earlier->chains_on;
}

void step_depend(step *later, step *earlier, bool carries_data) {
    if (earlier == later)
        return;
    if (carries_data)
        failure_keep(&later->failed, earlier->failed);
    /* A step gets all its edges before the next gets any, so a repeat can only be the newest. */
    if (earlier->successors && earlier->successors->to == later) {
        earlier->successors->carries_data |= carries_data;
        return;
    }
    edge *made = record_new(sizeof *made);
    *made = (edge){.from = earlier,
                   .to = later,
                   .next_successor = earlier->successors,
                   .next_predecessor = later->predecessors,
                   .carries_data = carries_data,
                   .blocks = !(earlier->launched && chained(later, earlier))};
    earlier->successors = later->predecessors = made;
    later->blockers += made->blocks;
    later->unfinished++;
}

void step_take_turn(step *later, device *card) {
    if (!is_card(card) || card->context->settings.streams != 0)
        return;
    if (card->latest)
        step_depend(later, card->latest, false);
    card->latest = later;
    later->latest_on = card;
}

static void count_off(sluice_context *context, step *counted) {
    if (--counted->unfinished > 0)
        return;
    counted->left = context->finished;
    context->finished = counted;
}

static void unblock(sluice_context *context, step *waiting) {
    if (--waiting->blockers > 0)
        return;
    ready_queue *queue = waiting->queue;
    if (!queue) {
        count_off(context, waiting);
        return;
    }
    queue->first = heap_merge(queue->first, waiting);
    if (queue->is_watched)
        return;
    if (waiting->wakes_all)
        pthread_cond_broadcast(queue->wake);
    else
        pthread_cond_signal(queue->wake);
}

static void pass_on(sluice_context *context, edge *along) {
    if (along->carries_data)
        failure_keep(&along->to->failed, along->from->failed);
    if (along->blocks) {
        along->blocks = false;
        unblock(context, along->to);
    }
}

static void finish(sluice_context *context, step *over) {
    for (edge *along = over->successors; along; along = along->next_successor) {
        pass_on(context, along);
        along->from = NULL;
        count_off(context, along->to);
    }
    hazards_retire(over);
    if (over->latest_on && over->latest_on->latest == over)
        over->latest_on->latest = NULL;
    if (over->on_finish)
        over->on_finish(context, over);
    while (over->predecessors) {
        edge *gone = over->predecessors;
        over->predecessors = gone->next_predecessor;
        free(gone);
    }
    failure_release(over->failed);
    free(over->transfer);
    free(over);
    if (--context->step_count == 0)
        pthread_cond_signal(&context->all_steps_over);
}

static void finish_all(sluice_context *context) {
    while (context->finished) {
        step *over = context->finished;
        context->finished = over->left;
        finish(context, over);
    }
}

void step_commit(sluice_context *context, step *ready) {
    unblock(context, ready);
    finish_all(context);
}

void step_launched(sluice_context *context, step *launched) {
    launched->launched = true;
    for (edge *along = launched->successors; along; along = along->next_successor)
        if (chained(along->to, launched))
            pass_on(context, along);
}

void step_done(sluice_context *context, step *done) {
    if (done->failed)
        devices_note_failure(context, done);
    count_off(context, done);
    finish_all(context);
}
