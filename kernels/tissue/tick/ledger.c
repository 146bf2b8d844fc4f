#include "ledger.h"

#include "../world.h"

#include <common/array_parts.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

enum { PAGES = 2 * MOST_TICKS_A_TRIP, LINES_AT_ONCE = 256 };

struct ledger {
    sluice_array *pages[PAGES];
    double *rows[PAGES];
    int64_t opened, closed, added;
};

sluice_status ledger_create(sluice_tissue *world) {
    ledger *book = world->ledger = calloc(1, sizeof *book);
    if (!book)
        return out_of_memory();
    const sluice_extent extent = {SLUICE_F64, 2, {world->shape.planes, SLUICE_SERIES_COUNT}};
    for (int i = 0; i < PAGES; i++)
        SLUICE_TRY(sluice_array_scratch(world->context, &extent, &book->pages[i]));
    return SLUICE_OK;
}

void ledger_destroy(ledger *book) {
    for (int i = 0; book && i < PAGES; i++)
        sluice_array_destroy(book->pages[i]);
    free(book);
}

/* The census comes before the daughters are placed. */
static void finish_row(const layout *shape, double *row) {
    double patches = (double)(shape->planes * shape->rows * shape->columns);
    for (int l = 0; l < LEVELS; l++)
        row[l] /= patches;
    for (int m = 0; m < COMPONENTS; m++) {
        row[SLUICE_NEW_COLLAGEN + m] /= patches;
        row[SLUICE_DAMAGE] += row[SLUICE_COLLAGEN_FRAGMENTS + m];
    }
    row[SLUICE_DAMAGE] /= COMPONENTS;
    row[SLUICE_FIBROBLASTS] += row[SLUICE_FIBROBLAST_BIRTHS];
    for (int kind = SLUICE_PLATELETS; kind <= SLUICE_FIBROBLASTS; kind++)
        row[SLUICE_CELLS] += row[kind];
}

static sluice_status add_up_oldest(sluice_tissue *world) {
    ledger *book = world->ledger;
    sluice_array *page = book->pages[book->added % PAGES];
    double *row = book->rows[book->added++ % PAGES];
    memset(row, 0, SLUICE_SERIES_COUNT * sizeof *row);
    for (int64_t first = 0; first < world->shape.planes; first += LINES_AT_ONCE) {
        sluice_operand part =
            planes_of(page, first, least(first + LINES_AT_ONCE, world->shape.planes), SLUICE_READ);
        sluice_tile lines;
        sluice_hold *hold;
        sluice_status status = sluice_array_acquire(page, &part.box, SLUICE_READ, &lines, &hold);
        if (status != SLUICE_OK)
            return sluice_sequence_report(world->sequence, status);
        for (int64_t line = 0; line < lines.shape[0]; line++)
            for (int column = 0; column < SLUICE_SERIES_COUNT; column++)
                row[column] += ((const double *)lines.data)[line * lines.strides[0] + column];
        sluice_array_release(hold);
    }
    finish_row(&world->shape, row);
    return sluice_discard(world->sequence, page, NULL);
}

static sluice_status touch(executor where) {
    (void)where;
    return SLUICE_OK;
}

OPERATION_OF(touch);

/* Written whole first, a page is one tile, and not a small one among the large for each slab. */
static sluice_status keep_together(const sluice_tissue *world, sluice_array *page) {
    const crew *members = &world->plan.members;
    if (world->plan.slab_count == 1 || members->count > 1 ||
        array_bytes(page) * PAGES > members->info.tile_room / 32)
        return SLUICE_OK;
    sluice_operand whole = all_of(page, SLUICE_WRITE);
    sluice_group_begin(world->sequence, members->mask);
    sluice_status status = sluice_submit(
        world->sequence,
        &(sluice_task){.operation = &touch_operation, .operands = &whole, .operand_count = 1});
    sluice_group_end(world->sequence);
    return status;
}

sluice_status ledger_open_page(sluice_tissue *world, double *row, sluice_array **page) {
    ledger *book = world->ledger;
    /* The pages that a failure left point to the rows of a call that has returned. */
    SLUICE_TRY(sluice_sequence_report(world->sequence, SLUICE_OK));
    if (book->opened - book->added == PAGES)
        SLUICE_TRY(add_up_oldest(world));
    book->rows[book->opened % PAGES] = row;
    *page = book->pages[book->opened++ % PAGES];
    return keep_together(world, *page);
}

void ledger_close_pages(sluice_tissue *world) {
    for (ledger *book = world->ledger; book->closed < book->opened; book->closed++)
        sluice_spill(world->sequence, book->pages[book->closed % PAGES], NULL);
}

sluice_status ledger_settle(sluice_tissue *world) {
    while (world->ledger->added < world->ledger->closed &&
           sluice_sequence_report(world->sequence, SLUICE_OK) == SLUICE_OK)
        add_up_oldest(world);
    return sluice_sequence_wait(world->sequence);
}
