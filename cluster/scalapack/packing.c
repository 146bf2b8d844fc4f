#include "packing.h"

#include <sluice/monitor.h>
#include <sluice/ranks.h>
#include <sluice/task.h>
#include <string.h>

typedef struct {
    const packing *pieces;
    int count;
    packing_way way;
    int64_t element_bytes;
    int least_threads;
} copying;

static void copy_column(const copying *work, const runs *rows, char *column, char *dense) {
    for (int i = 0; i < rows->count; i++) {
        char *block = column + rows->of[i].start * work->element_bytes;
        size_t bytes = (size_t)(rows->of[i].length * work->element_bytes);
        memcpy(work->way == PACK ? dense : block, work->way == PACK ? block : dense, bytes);
        dense += bytes;
    }
}

static void copy_portion(const copying *work, const packing *piece, sluice_portion own) {
    const runs *rows = piece->chosen[ROWS], *columns = piece->chosen[COLUMNS];
    int64_t passed = 0;
    for (const run *next = columns->of; next < columns->of + columns->count; next++) {
        int64_t end = least(passed + next->length, own.first + own.count);
        for (int64_t j = most(passed, own.first); j < end; j++)
            copy_column(work, rows,
                        piece->matrix +
                            (next->start + j - passed) * piece->leading * work->element_bytes,
                        piece->dense + j * rows->total * work->element_bytes);
        passed += next->length;
    }
}

static void copy_with(const copying *work, int threads) {
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int thread = 0; thread < threads; thread++)
        for (const packing *piece = work->pieces; piece < work->pieces + work->count; piece++)
            copy_portion(work, piece,
                         sluice_portion_of(piece->chosen[COLUMNS]->total, 1, threads, thread));
}

static sluice_status copy_body(const sluice_call *call) {
    const copying *work = call->arguments;
    copy_with(work, (int)most(call->threads, work->least_threads));
    return SLUICE_OK;
}

sluice_status copy_pieces(sluice_context *context, sluice_type type, packing_way way,
                          const packing *pieces, int count) {
    static const sluice_operation operations[] = {[PACK] = {.name = "pack", .cpu = copy_body},
                                                  [UNPACK] = {.name = "unpack", .cpu = copy_body}};
    /* The movers would be left their cores, but soon have nothing to send without this. */
    const copying work = {pieces, count, way, sluice_type_size(type),
                          sluice_device_describe(context, 0).cores * 3 / 4};
    int64_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += packed_elements(&pieces[i]) * work.element_bytes;
    if (bytes < MIB) {
        copy_with(&work, 1);
        return SLUICE_OK;
    }
    sluice_sequence *sequence;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    sluice_group_begin(sequence, 1U); /* the host, even if it is not listed */
    sluice_submit(sequence, &(sluice_task){.operation = &operations[way],
                                           .arguments = &work,
                                           .argument_bytes = sizeof work,
                                           .cost.bytes = 2.0 * (double)bytes,
                                           .priority = 1}); /* other processes wait for it */
    sluice_group_end(sequence);
    return sluice_sequence_destroy(sequence);
}
