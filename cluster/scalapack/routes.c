#include "routes.h"

#include <out_of_memory.h>
#include <stdlib.h>

static sluice_status make_room(int **list, int count) {
    bool is_full = (count & (count - 1)) == 0; /* it doubles */
    int *grown = is_full ? realloc(*list, (size_t)most(1, 2 * (int64_t)count) * sizeof **list) : *list;
    if (!grown)
        return out_of_memory();
    *list = grown;
    return SLUICE_OK;
}

static sluice_status add_run(runs *list, int64_t start, int64_t length) {
    int last = list->count - 1;
    if (last >= 0 && list->starts[last] + list->lengths[last] == start) {
        list->lengths[last] += (int)length;
        return SLUICE_OK;
    }
    SLUICE_TRY(make_room(&list->starts, list->count));
    SLUICE_TRY(make_room(&list->lengths, list->count));
    list->starts[list->count] = (int)start;
    list->lengths[list->count++] = (int)length;
    return SLUICE_OK;
}

static sluice_status routes_create(int leaving_count, int arriving_count, axis_routes *routes) {
    runs *lists = calloc((size_t)leaving_count + (size_t)arriving_count, sizeof *lists);
    if (!lists)
        return out_of_memory();
    *routes = (axis_routes){lists, lists + leaving_count, leaving_count, arriving_count};
    return SLUICE_OK;
}

void routes_free(axis_routes *routes) {
    for (int i = 0; i < routes->leaving_count + routes->arriving_count; i++) {
        free(routes->leaving[i].starts);
        free(routes->leaving[i].lengths);
    }
    free(routes->leaving);
    *routes = (axis_routes){0};
}

sluice_status route_lines(const cyclic_product *product, int side, axis_routes *routes) {
    const cyclic_axis *held = outer_axis(product, side), *needed = &product->c.axes[side];
    int as_holder = product->grid.place[held->side], as_user = product->grid.place[side];
    SLUICE_TRY(routes_create(needed->processes, held->processes, routes));
    int64_t filled = 0;
    for (int64_t line = 0, end = 0; line < held->length; line = end) {
        end = least(block_end(held, line), block_end(needed, line));
        int holder = owner_of(held, line, as_holder);
        for (int user = 0; holder == as_holder && user < needed->processes; user++)
            if (owner_of(needed, line, user) == user)
                SLUICE_TRY(add_run(&routes->leaving[user], local_index(held, line, holder),
                                   end - line));
        if (owner_of(needed, line, as_user) == as_user) {
            SLUICE_TRY(add_run(&routes->arriving[holder], filled, end - line));
            filled += end - line;
        }
    }
    return SLUICE_OK;
}

int64_t panel_depth(const cyclic_product *product, panel wanted) {
    return wanted.owner == EVERYONE
               ? wanted.end - wanted.first
               : owned_between(inner_axis(product, ROWS), wanted.first, wanted.end, wanted.owner);
}

sluice_status route_depths(const cyclic_product *product, int side, panel wanted,
                           axis_routes *routes) {
    const cyclic_axis *held = inner_axis(product, side), *of_a = inner_axis(product, ROWS);
    int own = product->grid.place[held->side];
    SLUICE_TRY(routes_create(1, held->processes, routes));
    int64_t filled = 0;
    for (int64_t depth = wanted.first, end = 0; depth < wanted.end; depth = end) {
        end = least(wanted.end, least(block_end(held, depth), block_end(of_a, depth)));
        if (wanted.owner != EVERYONE && owner_of(of_a, depth, wanted.owner) != wanted.owner)
            continue;
        int holder = owner_of(held, depth, own);
        if (holder == own)
            SLUICE_TRY(add_run(routes->leaving, local_index(held, depth, own), end - depth));
        SLUICE_TRY(add_run(&routes->arriving[holder], filled, end - depth));
        filled += end - depth;
    }
    return SLUICE_OK;
}
