#include "item.h"

#include <math.h>
#include <stdalign.h>
#include <stdlib.h>

enum { MAX_OPERANDS = 4096, MAX_ARGUMENT_BYTES = 1 << 20 };

/* One allocation holds the item, its operands, its tiles, its marks and its arguments. */
static item *item_new(item_kind kind, int operand_count, const void *arguments,
                      size_t argument_bytes) {
    size_t tiles_at = sizeof(item) + (size_t)operand_count * sizeof(operand);
    size_t marks_at = tiles_at + (size_t)operand_count * sizeof(sluice_tile);
    size_t arguments_at = (size_t)round_up(
        (int64_t)(marks_at + (size_t)operand_count * sizeof(int64_t *)), alignof(max_align_t));
    char *memory = record_new(arguments_at + argument_bytes);
    item *made = (item *)memory;
    *made = (item){.kind = kind,
                   .tiles = (sluice_tile *)(memory + tiles_at),
                   .marks = (int64_t **)(memory + marks_at),
                   .operand_count = operand_count};
    made->call = (sluice_call){.tiles = made->tiles,
                               .tile_count = operand_count,
                               .marks = made->marks,
                               .forgoes_int8 = &made->forgoes_int8,
                               .verdict = &made->verdict};
    if (argument_bytes > 0)
        made->call.arguments = memcpy(memory + arguments_at, arguments, argument_bytes);
    return made;
}

void item_free(item *over) {
    FOR_OPERANDS (used, over)
        memo_release(used->memo);
    free(over);
}

static sluice_status take_memo(const sluice_operand *given, operand *own) {
    if (given->memo_bytes < 1 || given->memo_bytes > GIB << 20)
        return sluice_fail(SLUICE_ERROR_INPUT, "a memo has from 1 to 2^50 bytes");
    own->memo_key =
        (memo_key){.kind = given->memo_kind, .bytes = round_up(given->memo_bytes, BLOCK_ALIGNMENT)};
    memcpy(own->memo_key.axes, own->axes, sizeof own->axes);
    return SLUICE_OK;
}

static sluice_status take_addend(const sluice_operand *given, operand *own) {
    const sluice_array *out = given->array;
    const sluice_array *in = given->in;
    own->beta = given->beta;
    if (!in || scalar_is(given->beta, 0) || sluice_array_same(in, out))
        return SLUICE_OK;
    if (in->root->context != out->root->context || in->extent.type != out->extent.type ||
        in->extent.rank != out->extent.rank ||
        memcmp(in->extent.shape, out->extent.shape, (size_t)in->extent.rank * sizeof(int64_t)) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "`in` must have the array's context, type and shape");
    mapping from_root = mapping_inverse(&out->to_root);
    own->in = in->root;
    own->to_in = mapping_then(&from_root, &in->to_root);
    return SLUICE_OK;
}

static sluice_status take_operand(const sluice_context *context, item *owner, int index,
                                  const sluice_operand *given, const sluice_box *box) {
    const sluice_array *array = given->array;
    if (!array || array->root->context != context)
        return sluice_fail(SLUICE_ERROR_INPUT, "the array is NULL or of another context");
    operand *own = &owner->operands[index];
    *own = (operand){.item = owner,
                     .root = array->root,
                     .access = given->access,
                     .dense = given->dense,
                     .on_host = given->on_host};
    owner->marks[index] = NULL;
    SLUICE_TRY(array_box(array, box, &own->box));
    memcpy(own->axes, array->to_root.axes, sizeof own->axes);

    sluice_tile *tile = &owner->tiles[index];
    *tile = (sluice_tile){.type = array->extent.type, .rank = array->extent.rank};
    for (int d = 0; d < tile->rank; d++) {
        tile->shape[d] = box_length(&own->box, own->axes[d]);
        tile->origin[d] = box ? box->lo[d] : 0;
    }
    if (owner->kind != ITEM_TASK && owner->kind != ITEM_HOLD)
        return SLUICE_OK;
    sluice_access highest = owner->kind == ITEM_TASK ? SLUICE_ACCUMULATE : SLUICE_READ_WRITE;
    bool is_memo = owner->kind == ITEM_TASK && given->access == SLUICE_MEMO;
    if (!is_memo && (given->access < SLUICE_READ || given->access > highest))
        return sluice_fail(SLUICE_ERROR_INPUT, "%d is not a mode of access here", given->access);
    if (box_volume(&own->box) == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "the box is empty");
    if (operand_writes(own) && !own->root->writable)
        return sluice_fail(SLUICE_ERROR_INPUT, "the array is read-only");
    if (given->on_host && given->access != SLUICE_READ)
        return sluice_fail(SLUICE_ERROR_INPUT, "an operand on the host can only be read");
    if (is_memo)
        return take_memo(given, own);
    return given->access == SLUICE_ACCUMULATE ? take_addend(given, own) : SLUICE_OK;
}

static bool disturbs(const operand *written, const operand *other) {
    if (written != other && other->root == written->root && box_meets(&other->box, &written->box))
        return true;
    if (other->in != written->root)
        return false;
    sluice_box addend = box_mapped(&other->box, &other->to_in);
    return box_meets(&addend, &written->box);
}

static sluice_status take_operands(const sluice_context *context, const sluice_task *task,
                                   item *owner) {
    for (int i = 0; i < task->operand_count; i++) {
        sluice_status status =
            take_operand(context, owner, i, &task->operands[i], &task->operands[i].box);
        if (status != SLUICE_OK)
            return sluice_fail(status, "%s, operand %d: %s", task->operation->name, i,
                               sluice_last_error());
    }
    for (int i = 0; i < task->operand_count; i++)
        for (int j = 0; operand_writes(&owner->operands[i]) && j < task->operand_count; j++)
            if (disturbs(&owner->operands[i], &owner->operands[j]))
                return sluice_fail(SLUICE_ERROR_INPUT,
                                   "%s: operand %d is written and overlaps what operand %d uses",
                                   task->operation->name, i, j);
    return SLUICE_OK;
}

static sluice_status keep_if_sound(sluice_status status, item **made) {
    if (status != SLUICE_OK) {
        free(*made);
        *made = NULL;
    }
    return status;
}

static bool is_amount(double value) {
    return isfinite(value) && value >= 0;
}

sluice_status item_for_task(sluice_context *context, const sluice_task *task, item **made) {
    *made = NULL;
    const sluice_operation *operation = task->operation;
    const sluice_cost *cost = &task->cost;
    if (!operation || !operation->name || (!operation->cpu && !operation->cuda))
        return sluice_fail(SLUICE_ERROR_INPUT, "a task needs an operation with a name and a body");
    if (task->operand_count < 0 || task->operand_count > MAX_OPERANDS ||
        task->argument_bytes > MAX_ARGUMENT_BYTES)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s: a task has at most %d operands and 1 MiB of arguments",
                           operation->name, MAX_OPERANDS);
    if (!is_amount(cost->flops) || !is_amount(cost->bytes) || !is_amount(cost->int8_ops) ||
        least(least(cost->cpu_workspace, cost->cuda_workspace), cost->memo_workspace) < 0 ||
        most(most(cost->cpu_workspace, cost->cuda_workspace), cost->memo_workspace) > GIB << 20)
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "%s: a cost is finite and not negative, and a workspace at most 2^50 bytes",
            operation->name);
    if (task->is_voted && !is_amount(task->vote_tolerance))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s: a vote's tolerance is finite and not negative",
                           operation->name);
    if (!records_available())
        return out_of_memory();
    *made = item_new(ITEM_TASK, task->operand_count, task->arguments, task->argument_bytes);
    (*made)->operation = operation;
    (*made)->cost = *cost;
    (*made)->priority = task->priority;
    return keep_if_sound(take_operands(context, task, *made), made);
}

sluice_status item_for_box(sluice_context *context, item_kind kind, const sluice_operand *on,
                           const sluice_box *box, item **made) {
    *made = item_new(kind, 1, NULL, 0);
    return keep_if_sound(take_operand(context, *made, 0, on, box), made);
}
