#include "kernel.h"

#include "card_tiling.h"

#include <array_parts.h>
#include <string.h>

view view_of(const sluice_tile *tile) {
    view made = {.data = tile->data, .shape = {1, 1, 1}};
    for (int d = 0; d < tile->rank; d++) {
        int axis = d == tile->rank - 1 ? X : d;
        made.shape[axis] = tile->shape[d];
        made.strides[axis] = tile->strides[d];
        made.origin[axis] = tile->origin[d];
    }
    return made;
}

sluice_status kernel_run(executor where, const kernel *cells, bool single, const frame *tiles,
                         const void *parameters) {
    if (where.on_card)
        return cells->on_card[single](tiles, parameters, where.call);
    host_walk(cells->on_host[single], cells->order, tiles, parameters, where.call->threads);
    return SLUICE_OK;
}

static sluice_status run_task(executor where) {
    const kernel_arguments *arguments = where.call->arguments;
    const sluice_tile *next = where.call->tiles;
    frame tiles = {0};
    for (int i = 0; i < VIEW_COUNT; i++)
        if (arguments->present >> i & 1U)
            tiles.at[i] = view_of(next++);
    for (int d = 0; d < GRID_AXES; d++)
        tiles.shape[d] =
            arguments->shape[d] ? arguments->shape[d] : tiles.at[arguments->shaped_by].shape[d];
    return kernel_run(where, arguments->cells, arguments->single, &tiles, arguments->parameters);
}

sluice_status kernel_body_on_host(const sluice_call *call) {
    return run_task((executor){call, false});
}

sluice_status kernel_body_on_card(const sluice_call *call) {
    return run_task((executor){call, true});
}

kernel_arguments kernel_arguments_of(const kernel *cells, bool single, const void *parameters) {
    kernel_arguments made = {.cells = cells, .single = single};
    if (parameters)
        memcpy(made.parameters, parameters, cells->parameter_bytes);
    return made;
}

sluice_cost kernel_cost(const kernel_arguments *arguments, const int64_t *shape) {
    sluice_cost cost = {.single_precision = arguments->single};
    if (has_total(arguments->cells->order)) {
        card_tiling cut = card_tiling_of(shape, WITH_SUMS);
        cost.cuda_workspace = cut.across * cut.down * cut.layers * (int64_t)sizeof(tally);
    }
    return cost;
}

sluice_status kernel_submit(sluice_sequence *sequence, kernel_arguments arguments,
                            const sluice_operand operands[VIEW_COUNT]) {
    sluice_operand present[VIEW_COUNT];
    sluice_task task = {.operation = &arguments.cells->operation,
                        .operands = present,
                        .arguments = &arguments,
                        .argument_bytes = sizeof arguments};
    double bytes = 0;
    for (int i = 0; i < VIEW_COUNT; i++) {
        const sluice_operand *used = &operands[i];
        if (!used->array)
            continue;
        const sluice_extent *extent = sluice_array_extent(used->array);
        sluice_tile tile = {.rank = extent->rank};
        int64_t tile_bytes = sluice_type_size(extent->type);
        for (int d = 0; d < extent->rank; d++)
            tile_bytes *= tile.shape[d] = used->box.hi[d] - used->box.lo[d];
        for (int d = 0; i == arguments.shaped_by && d < GRID_AXES; d++)
            arguments.shape[d] = arguments.shape[d] ? arguments.shape[d] : view_of(&tile).shape[d];
        bytes += (double)tile_bytes * (used->access == SLUICE_READ_WRITE ? 2 : 1);
        arguments.present |= 1U << i;
        present[task.operand_count++] = *used;
    }
    task.cost = kernel_cost(&arguments, arguments.shape);
    task.cost.bytes = bytes;
    return sluice_submit(sequence, &task);
}

sluice_status kernel_read_total(sluice_sequence *sequence, walk order, sluice_array *sums,
                                int64_t count, tally *total) {
    *total = (tally){0};
    SLUICE_TRY(sluice_sequence_report(sequence, SLUICE_OK));
    sluice_operand rows = planes_of(sums, 0, count, SLUICE_READ);
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(sums, &rows.box, SLUICE_READ, &tile, &hold));
    for (int64_t i = 0; i < count; i++)
        join_tally(order, total, *(const tally *)((const double *)tile.data + i * tile.strides[0]));
    sluice_array_release(hold);
    return SLUICE_OK;
}
