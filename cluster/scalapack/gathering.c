/* The boxes' memory. What goes through them is in round.c. */
#include "gathering.h"

#include <out_of_memory.h>
#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE (2 * MIB)
#define LEAST_SHARED_BYTES MIB /* of the factors, for each process */

sluice_status gathering_begin(sluice_context *context, const cyclic_product *product,
                              gathering *work) {
    *work = (gathering){.context = context, .product = product};
    SLUICE_TRY(route_lines(product, ROWS, &work->lines[ROWS]));
    return route_lines(product, COLUMNS, &work->lines[COLUMNS]);
}

void gathering_end(gathering *work) {
    routes_free(&work->lines[ROWS]);
    routes_free(&work->lines[COLUMNS]);
    if (!work->shared)
        free(work->outbox);
    free(work->inbox);
}

sluice_status bytes_for_depth(const gathering *work, int64_t *leaving, int64_t *arriving) {
    const cyclic_product *product = work->product;
    const panel all = {0, inner_axis(product, ROWS)->length, EVERYONE};
    int64_t size = sluice_type_size(product->type);
    *leaving = *arriving = 0;
    for (int side = ROWS; side <= COLUMNS; side++) {
        const axis_routes *lines = &work->lines[side];
        axis_routes depths = {0};
        sluice_status status = route_depths(product, side, all, &depths);
        bool needs_copy = status == SLUICE_OK && has_part_of_c(product, product->grid.place) &&
                          !is_in_place(product, side, lines, &depths, all.end);
        routes_free(&depths);
        SLUICE_TRY(status);
        if (needs_copy) /* once as it comes, and once laid out */
            *arriving += 2 * local_length(product, side) * size;
        for (int user = 0; user < lines->leaving_count; user++)
            if (is_sent(product, side, user) || (needs_copy && user == product->grid.place[side]))
                *leaving += lines->leaving[user].total * size;
    }
    return SLUICE_OK;
}

static sluice_status allocate(int64_t bytes, char **memory) {
    bool is_large = bytes >= HUGE_PAGE;
    *memory = is_large ? aligned_alloc(HUGE_PAGE, (size_t)round_up(bytes, HUGE_PAGE))
                       : malloc((size_t)bytes + 1);
    if (!*memory)
        return out_of_memory();
    if (is_large)
        madvise(*memory, (size_t)bytes, MADV_HUGEPAGE);
    return SLUICE_OK;
}

static bool is_worth_sharing(const cyclic_product *product) {
    int64_t lines = product->c.axes[ROWS].length + product->c.axes[COLUMNS].length;
    int processes = product->grid.shape[ROWS] * product->grid.shape[COLUMNS];
    return lines * inner_axis(product, ROWS)->length / processes >=
           LEAST_SHARED_BYTES / sluice_type_size(product->type);
}

sluice_status open_boxes(gathering *work, int slots, int64_t round_depth) {
    const process_grid *grid = &work->product->grid;
    SLUICE_TRY(bytes_for_depth(work, &work->outbox_bytes, &work->inbox_bytes));
    work->outbox_bytes *= round_depth;
    work->inbox_bytes *= round_depth;
    if (is_worth_sharing(work->product)) {
        SLUICE_TRY(
            node_memory_provide(grid->shared, grid->communicator, slots * work->outbox_bytes));
        work->outbox = grid->shared->own;
        work->shared = work->outbox ? grid->shared : NULL;
    }
    if (!work->shared)
        SLUICE_TRY(allocate(slots * work->outbox_bytes, &work->outbox));
    return allocate(slots * work->inbox_bytes, &work->inbox);
}

sluice_status await_readers(const gathering *work) {
    return work->shared ? node_memory_meet(work->shared) : SLUICE_OK;
}
