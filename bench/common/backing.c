#include "backing.h"

#include "cleanup.h"

#include <sizes.h>
#include <sluice/monitor.h>
#include <sluice/task.h>

enum { PIECES = 64 };

static sluice_status leave_unwritten(const sluice_call *call) {
    (void)call;
    return SLUICE_OK;
}

static const sluice_operation occupy = {
    .name = "occupy", .cpu = leave_unwritten, .cuda = leave_unwritten};

static sluice_status occupy_device(sluice_context *context, int device, sluice_array *array) {
    int64_t piece = sluice_array_extent(array)->shape[0] / PIECES;
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    for (int i = 0; i < PIECES; i++) {
        const sluice_operand operand = {
            .array = array, .box = {{i * piece}, {(i + 1) * piece}}, .access = SLUICE_WRITE};
        sluice_group_begin(sequence, 1U << device);
        sluice_submit(
            sequence,
            &(sluice_task){.operation = &occupy, .operands = &operand, .operand_count = 1});
        sluice_group_end(sequence);
    }
    return sluice_sequence_destroy(sequence);
}

sluice_status back_cards(sluice_context *context, int64_t bytes) {
    for (int i = 0; i < sluice_device_count(context); i++) {
        sluice_device_info device = sluice_device_describe(context, i);
        /* Whole mebibytes, so that no piece is padded and none has to be evicted. */
        int64_t piece = least(bytes, device.tile_room) / PIECES / MIB * MIB;
        if (device.kind == SLUICE_CPU || !device.computes || piece == 0)
            continue;
        sluice_array *array = NULL;
        SLUICE_TRY(sluice_array_scratch(context, &(sluice_extent){SLUICE_U8, 1, {PIECES * piece}},
                                        &array));
        sluice_status status = occupy_device(context, i, array);
        SLUICE_TRY(first_failure(status, sluice_array_destroy(array)));
    }
    return SLUICE_OK;
}
