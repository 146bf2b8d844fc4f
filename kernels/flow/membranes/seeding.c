#include "packing.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

/* Shares of the fluid that hulls and their gaps may take. Above the second, packing is not tried.
 */
static const double roomy_share = 0.5, hopeless_share = 0.9;
static const double narrow_gap = 0.5; /* in edges; the roomy gap is one, the range of contact */

typedef struct {
    packing_order order;
    const sluice_seeding *wish;
    const sluice_mesh_size *size;
    pose *poses;
} seeder;

static double count_at_share(const seeder *own, double share, double gap) {
    return share * own->order.room->fluid_volume / hull_volume(&own->order.outline, gap / 4);
}

/* Few cells jam by chance, so they get several attempts. Cells that start aligned pack tighter. */
static sluice_status try_count(seeder *own, int64_t count, bool *fits) {
    const int64_t cells_to_try = 200, most_attempts = 16;
    packing_order *order = &own->order;
    double edge = own->size->mean_edge;
    bool is_roomy = (double)count < count_at_share(own, roomy_share, 2 * edge);
    int64_t attempts = is_roomy + least(divide_up(cells_to_try, count), most_attempts);
    order->count = count;
    *fits = false;
    for (int attempt = 0; !*fits && attempt < attempts; attempt++) {
        order->attempt = attempt;
        order->gap = is_roomy && attempt == 0 ? 2 * edge : narrow_gap * edge;
        order->axis =
            own->wish->aligned ? own->wish->axis : (int)most(attempt - is_roomy, 0) % 4 - 1;
        SLUICE_TRY(pack_cells(order, own->poses, fits));
    }
    return SLUICE_OK;
}

static double percent_of(const seeder *own, double count) {
    return 100 * count * own->size->volume / own->order.room->fluid_volume;
}

/* By bisection. The count that it finds has been packed, so asking for it works. */
static sluice_status find_most(seeder *own, int64_t too_many, int64_t *fitting) {
    const int64_t precision = 40;
    *fitting = 0;
    while (too_many - *fitting > most(1, *fitting / precision)) {
        int64_t count = *fitting ? (*fitting + too_many) / 2 : too_many * 3 / 4;
        bool fits;
        SLUICE_TRY(try_count(own, count, &fits));
        *(fits ? fitting : &too_many) = count;
    }
    return SLUICE_OK;
}

/* Many cells take long to jam, so a crowd is first tried in a small periodic box. */
static sluice_status try_sample(const seeder *own, double wanted) {
    const double sample_hulls = 300;
    double volume = sample_hulls * hull_volume(&own->order.outline, 0), side = cbrt(volume);
    double share = volume / own->order.room->fluid_volume;
    if (share > 0.25 || wanted < count_at_share(own, roomy_share, 0))
        return SLUICE_OK;
    seeder sample = *own;
    sample.order.room = &(space){
        {{1, 1, 1}, .spacing = side}, {.lengths = {side, side, side}}, .fluid_volume = volume};
    int64_t count = (int64_t)fmin(round(wanted * share), sample_hulls), fitting;
    bool fits;
    SLUICE_TRY(try_count(&sample, count, &fits));
    if (fits)
        return SLUICE_OK;
    SLUICE_TRY(find_most(&sample, count, &fitting));
    return REFUSE("a haematocrit of %.3g%% (%.0f cells) is impossible: the most that fits is about "
                  "%.0f%%, and less near walls",
                  percent_of(own, wanted), wanted, floor(percent_of(&sample, (double)fitting)));
}

static sluice_status refuse_count(seeder *own, double wanted, int64_t too_many) {
    int64_t fitting;
    SLUICE_TRY(find_most(own, too_many, &fitting));
    if (fitting == 0)
        return REFUSE("a haematocrit of %.3g%% is impossible: not one cell, %g wide, fits in the "
                      "fluid; enlarge the box or the vessel",
                      percent_of(own, wanted), 2 * own->size->radius);
    return REFUSE("a haematocrit of %.3g%% (%.0f cells) is impossible: the most that fits is "
                  "%.6g%% (%lld cells)",
                  percent_of(own, wanted), wanted, percent_of(own, (double)fitting),
                  (long long)fitting);
}

static sluice_status write_positions(const seeder *own, double **positions) {
    const packing_order *order = &own->order;
    const box_sides *box = &order->room->box;
    vec3 *at = malloc(order->count * order->point_count * sizeof *at);
    if (!at)
        return out_of_memory();
    *positions = (double *)at;
    for (const pose *cell = own->poses; cell < own->poses + order->count; cell++) {
        vec3 centre = cell->centre;
        for (int d = 0; d < 3; d++)
            centre.at[d] -= box->lengths[d] * floor(centre.at[d] / box->lengths[d]);
        for (int64_t v = 0; v < order->point_count; v++)
            *at++ = plus(centre, applied(&cell->turn, order->points[v]));
    }
    return SLUICE_OK;
}

static sluice_status place_cells(seeder *own, int64_t *count, double **positions) {
    const sluice_seeding *wish = own->wish;
    if (!(own->order.room->fluid_volume > 0))
        return REFUSE("the vessel holds no fluid for the cells");
    double wanted = wish->haematocrit > 0 ? round(100 * wish->haematocrit / percent_of(own, 1))
                                          : (double)wish->count;
    if (wanted < 1)
        return REFUSE(
            "a haematocrit of %.3g%% is less than one cell, which makes %.3g%%: raise it, "
            "or enlarge the box",
            100 * wish->haematocrit, percent_of(own, 1));
    double ceiling = floor(count_at_share(own, hopeless_share, narrow_gap * own->size->mean_edge));
    int64_t most_cells = MOST_VERTICES / own->order.point_count;
    if (fmin(wanted, ceiling) > (double)most_cells)
        return REFUSE("%.0f cells are too many: with this mesh there may be %lld", wanted,
                      (long long)most_cells);
    int64_t tried = (int64_t)fmin(wanted, ceiling + 1);
    own->poses = calloc(tried, sizeof *own->poses);
    if (!own->poses)
        return out_of_memory();
    SLUICE_TRY(try_sample(own, wanted));
    bool fits = false;
    if (wanted <= ceiling)
        SLUICE_TRY(try_count(own, tried, &fits));
    if (!fits)
        return refuse_count(own, wanted, tried);
    *count = tried;
    return write_positions(own, positions);
}

static sluice_status check_wish(const sluice_seeding *wish) {
    if (!(wish->haematocrit >= 0 && wish->haematocrit < 1))
        return REFUSE("a haematocrit of %g is impossible: it is a share, such as 0.4",
                      wish->haematocrit);
    if (wish->haematocrit == 0 && wish->count < 1)
        return REFUSE("seeding needs a positive haematocrit or count of cells");
    if (wish->aligned && (wish->axis < 0 || wish->axis > 2))
        return REFUSE("cells cannot be aligned with axis %d: it must be 0, 1 or 2", wish->axis);
    return SLUICE_OK;
}

sluice_status sluice_seed_cells(const sluice_flow_setup *setup, const sluice_mesh *mesh,
                                const sluice_seeding *seeding, int64_t *count, double **positions) {
    if (!setup || !seeding || !count || !positions)
        return REFUSE("seeding needs a setup, its settings, and places for its results");
    *count = 0;
    *positions = NULL;
    SLUICE_TRY(check_wish(seeding));
    surface rest;
    space room = {0};
    sluice_status status = surface_create(mesh, &rest);
    if (status == SLUICE_OK)
        status = space_create(setup, rest.size.radius, &room);
    if (status == SLUICE_OK) {
        for (int64_t v = 0; v < mesh->vertex_count; v++)
            rest.points[v] = minus(rest.points[v], *(const vec3 *)rest.size.centre);
        seeder own = {{&room, rest.points, mesh->vertex_count, rest.size.radius,
                       hull_around(rest.points, mesh->vertex_count, &rest.axes),
                       .seed = seeding->seed, .may_turn = !seeding->aligned},
                      seeding,
                      .size = &rest.size};
        status = place_cells(&own, count, positions);
        free(own.poses);
    }
    space_free(&room);
    surface_free(&rest);
    return status;
}
