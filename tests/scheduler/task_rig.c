#include "task_rig.h"

#include "mix.h"

#include <stdlib.h>

const sluice_extent vector = {.type = SLUICE_F64, .rank = 1, .shape = {LENGTH}};
static const sluice_box everything = {.hi = {LENGTH}};

rig *rig_open(sluice_context *context) {
    rig *r = calloc(1, sizeof *r);
    r->context = context;
    ASSERT_OK(sluice_sequence_create(context, &r->sequence));
    ASSERT_OK(sluice_array_wrap(context, &vector, r->values[0], NULL, SLUICE_READ_WRITE, &r->x));
    ASSERT_OK(sluice_array_wrap(context, &vector, r->values[1], NULL, SLUICE_READ_WRITE, &r->y));
    return r;
}

void rig_close(rig *r) {
    sluice_sequence_destroy(r->sequence);
    sluice_array_destroy(r->x);
    sluice_array_destroy(r->y);
    ASSERT_OK(sluice_context_destroy(r->context));
    free(r);
}

void restart_sequence(rig *r) {
    sluice_sequence_destroy(r->sequence);
    ASSERT_OK(sluice_sequence_create(r->context, &r->sequence));
}

static sluice_status count_up(const sluice_call *call) {
    const sluice_tile *tile = call->tiles;
    sluice_access access = *(const sluice_access *)call->arguments;
    double kept = access == SLUICE_ACCUMULATE ? tile->beta.re : access == SLUICE_READ_WRITE;
    for (int64_t i = 0; i < tile_volume(tile); i++)
        *tile_element(tile, i) = 1 + (kept != 0 ? kept * *tile_element(tile, i) : 0);
    return SLUICE_OK;
}

static sluice_status spoil(const sluice_call *call) {
    count_up(call);
    return sluice_fail(SLUICE_ERROR_INPUT, "the body gave up");
}

const sluice_operation counting = {.name = "count", .cpu = count_up};
const sluice_operation spoiling = {.name = "spoil", .cpu = spoil};

sluice_status submit(sluice_sequence *sequence, const sluice_operation *operation,
                     sluice_operand written, sluice_array *read) {
    sluice_operand operands[] = {written,
                                 {.array = read, .box = written.box, .access = SLUICE_READ}};
    return sluice_submit(sequence, &(sluice_task){.operation = operation,
                                                  .operands = operands,
                                                  .operand_count = read ? 2 : 1,
                                                  .arguments = &written.access,
                                                  .argument_bytes = sizeof written.access});
}

sluice_operand all_of(sluice_array *array, sluice_access access) {
    return (sluice_operand){.array = array, .box = everything, .access = access, .beta = {.re = 1}};
}

bool all_equal(const double *values, double expected) {
    for (int i = 0; i < LENGTH; i++)
        if (values[i] != expected)
            return false;
    return true;
}

sluice_status count_in_parts(rig *r, int parts) {
    for (int64_t i = 0; i < parts; i++) {
        sluice_operand part = all_of(r->x, SLUICE_READ_WRITE);
        part.box = (sluice_box){.lo = {i * LENGTH / parts}, .hi = {(i + 1) * LENGTH / parts}};
        submit(r->sequence, &counting, part, r->y);
    }
    sluice_flush(r->sequence, r->x, NULL);
    return sluice_sequence_wait(r->sequence);
}
