#include "routes.h"

#include <out_of_memory.h>
#include <stdlib.h>

static sluice_status add_run(runs *list, int64_t start, int64_t length) {
    list->total += length;
    int count = list->count;
    if (count > 0 && list->of[count - 1].start + list->of[count - 1].length == start) {
        list->of[count - 1].length += length;
        return SLUICE_OK;
    }
    if ((count & (count - 1)) == 0) { /* full, since it doubles */
        run *grown = realloc(list->of, (size_t)most(1, 2 * (int64_t)count) * sizeof *grown);
        if (!grown)
            return out_of_memory();
        list->of = grown;
    }
    list->of[list->count++] = (run){start, length};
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
    for (int i = 0; i < routes->leaving_count + routes->arriving_count; i++)
        free(routes->leaving[i].of);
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
                SLUICE_TRY(
                    add_run(&routes->leaving[user], local_index(held, line, holder), end - line));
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

bool is_in_place(const cyclic_product *product, int side, const axis_routes *lines,
                 const axis_routes *depths, int64_t depth) {
    const runs *own = &lines->leaving[product->grid.place[side]];
    return depths->leaving->count == 1 && depths->leaving->total == depth && own->count == 1 &&
           own->total == local_length(product, side);
}

bool sends_to(const cyclic_product *product, int side, const int *peer) {
    const process_grid *grid = &product->grid;
    /* What everyone has along a side of the grid, no one sends along it. */
    for (int along = ROWS; along <= COLUMNS; along++)
        if (product->factors[side].axes[along].source == EVERYONE &&
            peer[along] != grid->place[along])
            return false;
    return rank_at(grid, peer) != rank_at(grid, grid->place) && has_part_of_c(product, peer);
}

bool is_sent(const cyclic_product *product, int side, int user) {
    int peer[2];
    peer[side] = user;
    for (peer[!side] = 0; peer[!side] < product->grid.shape[!side]; peer[!side]++)
        if (sends_to(product, side, peer))
            return true;
    return false;
}
