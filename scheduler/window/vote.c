#include "vote.h"

#include "../runtime.h"
#include "item.h"

#include <sluice/estimate.h>
#include <stdlib.h>
#include <string.h>

enum { HOST_ALONE = 1 };

/* What each run writes in an operand's stead. */
typedef struct {
    sluice_array of[VOTERS];
} ballots;

/* Scratch that serves each of a sequence's votes on one operand of one extent. */
struct ballot_box {
    ballot_box *next;
    int index; /* of the operand */
    sluice_array *scratch[VOTERS];
};

static bool is_written(const sluice_operand *given) {
    return given->access & (SLUICE_WRITE | SLUICE_ACCUMULATE);
}

static bool is_box_for(const ballot_box *box, int index, const sluice_extent *extent) {
    const sluice_extent *own = &box->scratch[0]->extent;
    return box->index == index && own->type == extent->type && own->rank == extent->rank &&
           memcmp(own->shape, extent->shape, (size_t)own->rank * sizeof *own->shape) == 0;
}

/* They have the array's own axes and offsets, so that a body sees the tile that it expects. */
static sluice_status make_ballots(sluice_sequence *sequence, int index, const sluice_array *like,
                                  ballots *made) {
    ballot_box *box = sequence->ballot_boxes;
    while (box && !is_box_for(box, index, &like->root->extent))
        box = box->next;
    if (!box) {
        ballot_box added = {.next = sequence->ballot_boxes, .index = index};
        for (int run = 0; run < VOTERS; run++)
            SLUICE_TRY(sluice_sequence_scratch(sequence, &like->root->extent, &added.scratch[run]));
        box = sequence->ballot_boxes = memcpy(record_new(sizeof added), &added, sizeof added);
    }
    for (int run = 0; run < VOTERS; run++) {
        made->of[run] = *like;
        made->of[run].root = box->scratch[run]->root;
    }
    return SLUICE_OK;
}

void vote_forget_scratch(sluice_sequence *sequence) {
    while (sequence->ballot_boxes) {
        ballot_box *gone = sequence->ballot_boxes;
        sequence->ballot_boxes = gone->next;
        free(gone);
    }
}

/* The old values are gathered from the array itself, which no run changes. */
static sluice_operand redirected(sluice_operand given, sluice_array *ballot) {
    if (given.access == SLUICE_READ_WRITE) {
        given.access = SLUICE_ACCUMULATE;
        given.beta = (sluice_scalar){1, 0};
        given.in = NULL;
    }
    if (!given.in)
        given.in = given.array;
    given.array = ballot;
    return given;
}

static uint32_t able_devices(sluice_context *context, const sluice_operation *operation) {
    uint32_t able = 0;
    context_lock(context);
    for (int i = 0; i < context->device_count; i++) {
        const device *runner = context->devices[i];
        able |= (uint32_t)(runner->computes && has_body(runner, operation)) << i;
    }
    context_unlock(context);
    return able;
}

static uint32_t next_in_turn(sluice_sequence *sequence, uint32_t devices) {
    if (!devices)
        return SLUICE_ANY_DEVICE;
    for (int64_t passed = sequence->voted_runs++ % __builtin_popcount(devices); passed > 0;
         passed--)
        devices &= devices - 1;
    return devices & -devices;
}

static void submit_runs(sluice_sequence *sequence, sluice_task plain, ballots *cast,
                        uint32_t wanted) {
    const sluice_operand *given = plain.operands;
    sluice_operand *operands = record_new((size_t)(plain.operand_count + 1) * sizeof *operands);
    plain.operands = operands;
    sluice_expect_work(sequence->context, plain.operation, &plain.cost);
    uint32_t able = able_devices(sequence->context, plain.operation);
    for (int run = 0; run < VOTERS; run++) {
        for (int i = 0; i < plain.operand_count; i++)
            operands[i] = is_written(&given[i]) ? redirected(given[i], &cast[i].of[run]) : given[i];
        sluice_group_begin(sequence, next_in_turn(sequence, able & wanted ? able & wanted : able));
        sluice_submit(sequence, &plain);
    }
    free(operands);
}

static void submit_count(sluice_sequence *sequence, const sluice_task *task,
                         const sluice_operand *result, ballots *cast) {
    sluice_operand operands[VOTERS + 1];
    for (int i = 0; i <= VOTERS; i++)
        operands[i] = (sluice_operand){.array = i < VOTERS ? &cast->of[i] : result->array,
                                       .box = result->box,
                                       .access = i < VOTERS ? SLUICE_READ : SLUICE_WRITE};
    double bytes = (double)result->array->root->element_bytes;
    for (int d = 0; d < result->array->extent.rank; d++)
        bytes *= (double)(result->box.hi[d] - result->box.lo[d]);
    const vote_terms terms = {task->operation->name, task->vote_tolerance};
    sluice_group_begin(sequence, HOST_ALONE);
    sluice_submit(sequence, &(sluice_task){.operation = &vote_count_operation,
                                           .operands = operands,
                                           .operand_count = VOTERS + 1,
                                           .arguments = &terms,
                                           .argument_bytes = sizeof terms,
                                           .cost = {.bytes = (2 * VOTERS + 1) * bytes},
                                           .priority = task->priority});
    for (int run = 0; run < VOTERS; run++)
        sluice_discard(sequence, &cast->of[run], &result->box);
}

static void submit_all(sluice_sequence *sequence, const sluice_task *plain, ballots *cast) {
    bool was_in_group = sequence->in_group;
    uint32_t wanted = was_in_group ? sequence->group_devices : SLUICE_ANY_DEVICE;
    submit_runs(sequence, *plain, cast, wanted);
    for (int i = 0; i < plain->operand_count; i++)
        if (is_written(&plain->operands[i]))
            submit_count(sequence, plain, &plain->operands[i], &cast[i]);
    if (was_in_group)
        sluice_group_begin(sequence, wanted);
    else
        sluice_group_end(sequence);
}

sluice_status vote_submit(sluice_sequence *sequence, const sluice_task *task) {
    sluice_task plain = *task;
    plain.is_voted = false;
    ballots *cast = record_new((size_t)(task->operand_count + 1) * sizeof *cast);
    sluice_status status = SLUICE_OK;
    for (int i = 0; i < task->operand_count && status == SLUICE_OK; i++)
        if (is_written(&task->operands[i]))
            status = make_ballots(sequence, i, task->operands[i].array, &cast[i]);
    if (sluice_sequence_report(sequence, status) == SLUICE_OK)
        submit_all(sequence, &plain, cast);
    else /* it is skipped, and poisons what it would have written */
        sluice_submit(sequence, &plain);
    free(cast);
    return sluice_sequence_report(sequence, SLUICE_OK);
}
