#include "sketch_access.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_PAGE_BITS = 4, MOST_PAGE_BITS = 31, PAGES_IN_ROOM = 1024, CACHE_LINE_BUCKETS = 32 };

sluice_status sketch_access_begin(sluice_context *context, sluice_array *array,
                                  sketch_access *access) {
    int64_t room = sluice_device_describe(context, 0).tile_room / 8 * 7;
    *access = (sketch_access){.array = array, .page_bits = LEAST_PAGE_BITS};
    while ((int64_t)SKETCH_BYTES << access->page_bits < room / PAGES_IN_ROOM)
        access->page_bits++;
    int64_t page_bytes = (int64_t)SKETCH_BYTES << access->page_bits;
    access->page_count = divide_up(sluice_array_extent(array)->shape[0], page_bytes);
    access->most_held = most(1, room / page_bytes);
    access->pages = calloc(access->page_count, sizeof *access->pages);
    return access->pages ? SLUICE_OK : out_of_memory();
}

sketch_access sketch_access_within(int16_t *sketches, sketch_page *whole) {
    *whole = (sketch_page){.sketches = sketches, .use = SLUICE_READ_WRITE};
    return (sketch_access){.page_bits = MOST_PAGE_BITS, .pages = whole};
}

static void let_go(sketch_access *access, sketch_page *page) {
    if (!page->sketches)
        return;
    sluice_array_release(page->hold);
    *page = (sketch_page){0};
    access->held_count--;
}

void sketch_access_end(sketch_access *access) {
    for (int64_t i = 0; i < access->page_count; i++)
        let_go(access, &access->pages[i]);
    free(access->pages);
}

static sluice_status take_hold(sketch_access *access, int64_t number, sluice_access use) {
    sketch_page *page = &access->pages[number];
    let_go(access, page);
    while (access->held_count >= access->most_held)
        let_go(access, &access->pages[access->next_to_go++ % access->page_count]);
    int64_t bytes = (int64_t)SKETCH_BYTES << access->page_bits;
    const sluice_box box = {
        {number * bytes},
        {least((number + 1) * bytes, sluice_array_extent(access->array)->shape[0])}};
    sluice_tile tile;
    sluice_status status = sluice_array_acquire(access->array, &box, use, &tile, &page->hold);
    if (status == SLUICE_ERROR_MEMORY && access->held_count > 0) {
        /* There are gaps between the pages, or the caller holds some of the room. */
        access->most_held = most(1, access->held_count * 7 / 8);
        return take_hold(access, number, use);
    }
    SLUICE_TRY(status);
    page->sketches = tile.data;
    page->use = use;
    access->held_count++;
    return SLUICE_OK;
}

static int16_t *within_page(const sketch_access *access, const sketch_page *page, int64_t row) {
    return page->sketches + (row & ((INT64_C(1) << access->page_bits) - 1)) * BUCKETS;
}

sluice_status reach_sketch(sketch_access *access, int64_t row, sluice_access use,
                           int16_t **sketch) {
    const sketch_page *page = &access->pages[row >> access->page_bits];
    if (page->use != use && page->use != SLUICE_READ_WRITE)
        SLUICE_TRY(take_hold(access, row >> access->page_bits, use));
    *sketch = within_page(access, page, row);
    return SLUICE_OK;
}

sluice_status copy_sketch(sketch_access *access, int64_t row, int16_t *copy) {
    int16_t *sketch = NULL;
    SLUICE_TRY(reach_sketch(access, row, SLUICE_READ, &sketch));
    memcpy(copy, sketch, SKETCH_BYTES);
    return SLUICE_OK;
}

sluice_status put_sketch(sketch_access *access, int64_t row, const int16_t *copy) {
    int16_t *sketch = NULL;
    SLUICE_TRY(reach_sketch(access, row, SLUICE_READ_WRITE, &sketch));
    memcpy(sketch, copy, SKETCH_BYTES);
    return SLUICE_OK;
}

void expect_sketch(const sketch_access *access, int64_t row) {
    const sketch_page *page = &access->pages[row >> access->page_bits];
    for (int bucket = 0; page->sketches && bucket < BUCKETS; bucket += CACHE_LINE_BUCKETS)
        __builtin_prefetch(within_page(access, page, row) + bucket);
}
