#include "space.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

/* Linked lists of points. A bin's index runs on across periodic sides, and the lists go round. */
typedef struct {
    const box_sides *box;
    const vec3 *points;
    int64_t counts[3];
    int64_t *heads, *links;
} point_bins;

static int64_t bin_along(const point_bins *bins, int d, double coordinate) {
    int64_t bin = (int64_t)floor(coordinate / bins->box->lengths[d] * (double)bins->counts[d]);
    return bins->box->has_walls[d] ? most(0, least(bin, bins->counts[d] - 1)) : bin;
}

static int64_t *head_at(const point_bins *bins, const int64_t bin[3]) {
    int64_t index = 0;
    for (int d = 0; d < 3; d++)
        index = index * bins->counts[d] + wrapped(bin[d], bins->counts[d]);
    return &bins->heads[index];
}

static sluice_status visit_bin(const point_bins *bins, int64_t first, const int64_t bin[3],
                               double reach, pair_visitor *visit, void *user) {
    for (int64_t second = *head_at(bins, bin); second >= first; second = bins->links[second]) {
        near_pair pair = {first, second, {{0}}};
        int64_t leading_turns = 0;
        for (int d = 2; d >= 0; d--) {
            int64_t turns =
                (bin[d] - bin_along(bins, d, bins->points[second].at[d])) / bins->counts[d];
            pair.shift.at[d] = (double)turns * bins->box->lengths[d];
            leading_turns = turns ? turns : leading_turns;
        }
        vec3 apart = minus(plus(bins->points[second], pair.shift), bins->points[first]);
        if ((second > first || leading_turns > 0) && dot(apart, apart) < reach * reach)
            SLUICE_TRY(visit(user, pair));
    }
    return SLUICE_OK;
}

static sluice_status visit_around(const point_bins *bins, int64_t first, double reach,
                                  pair_visitor *visit, void *user) {
    int64_t low[3], high[3], bin[3];
    for (int d = 0; d < 3; d++) {
        low[d] = bin_along(bins, d, bins->points[first].at[d] - reach);
        high[d] = bin_along(bins, d, bins->points[first].at[d] + reach);
    }
    for (bin[Z] = low[Z]; bin[Z] <= high[Z]; bin[Z]++)
        for (bin[Y] = low[Y]; bin[Y] <= high[Y]; bin[Y]++)
            for (bin[X] = low[X]; bin[X] <= high[X]; bin[X]++)
                SLUICE_TRY(visit_bin(bins, first, bin, reach, visit, user));
    return SLUICE_OK;
}

sluice_status visit_near_pairs(const box_sides *box, const vec3 *points, int64_t count,
                               double reach, pair_visitor *visit, void *user) {
    point_bins bins = {.box = box, .points = points};
    double volume = box->lengths[Z] * box->lengths[Y] * box->lengths[X];
    double width = fmax(reach, cbrt(volume / (double)count));
    int64_t total = 1;
    for (int d = 0; d < 3; d++)
        total *= bins.counts[d] = most(1, least((int64_t)(box->lengths[d] / width), count));
    bins.heads = malloc((total + count) * sizeof *bins.heads);
    if (!bins.heads)
        return out_of_memory();
    bins.links = bins.heads + total;
    for (int64_t i = 0; i < total; i++)
        bins.heads[i] = -1;
    for (int64_t i = 0; i < count; i++) {
        int64_t bin[3];
        for (int d = 0; d < 3; d++)
            bin[d] = bin_along(&bins, d, points[i].at[d]);
        bins.links[i] = *head_at(&bins, bin);
        *head_at(&bins, bin) = i;
    }
    sluice_status status = SLUICE_OK;
    for (int64_t i = 0; status == SLUICE_OK && i < count; i++)
        status = visit_around(&bins, i, reach, visit, user);
    free(bins.heads);
    return status;
}
