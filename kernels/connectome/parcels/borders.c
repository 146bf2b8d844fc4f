/* Hartigan's k-means among neighbours, with Besag's (1986) prior that neighbours are alike. */
#include "borders.h"

#include "layout.h"

#include <string.h>

enum { MOST_SWEEPS = 50, ROWS_FOR_A_MOVE_AT_REST = 5000, PARTIAL_SUMS = 16 };

/* What a face that is shared with a parcel adds to the logarithm of the odds of belonging to it. On
 * the phantoms, the parcels are then still as homogeneous as Ward leaves them. */
static const double face_weight = 4;

WITH_WIDE_VECTORS static void add_sketch(parcel *to, const int16_t *sketch, int sign) {
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        to->sums[bucket] += (float)(sign * sketch[bucket]);
    to->profiles += sign;
}

static bool has_profile(const partition *all, int64_t row) {
    return all->labels[row] > 0 && all->states[row] == ROW_LIVE;
}

sluice_status add_up_parcels(const partition *all) {
    memset(all->parcels, 0, all->parcel_count * sizeof *all->parcels);
    for (int64_t row = 0; row < all->rows; row++) {
        if (!has_profile(all, row))
            continue;
        int16_t *sketch = NULL;
        SLUICE_TRY(reach_sketch(all->sketches, row, SLUICE_READ, &sketch));
        add_sketch(&all->parcels[all->labels[row] - 1], sketch, 1);
    }
    return SLUICE_OK;
}

/* The order of the sum is fixed, whatever the width of the CPU's vectors. */
WITH_WIDE_VECTORS static double squared_distance_to(const parcel *from, const int16_t *sketch) {
    float share = 1 / (float)from->profiles, partial[PARTIAL_SUMS] = {0};
    for (int first = 0; first < BUCKETS; first += PARTIAL_SUMS)
        for (int i = 0; i < PARTIAL_SUMS; i++) {
            float difference = share * from->sums[first + i] - (float)sketch[first + i];
            partial[i] += difference * difference;
        }
    double sum = 0;
    for (int i = 0; i < PARTIAL_SUMS; i++)
        sum += partial[i];
    return sum;
}

double squared_length(const parcel *of) {
    static const int16_t origin[BUCKETS];
    return squared_distance_to(of, origin);
}

static int32_t label_across(const partition *all, int64_t row, int face) {
    int32_t other = all->neighbours[FACES * row + face];
    return other == NO_ROW ? 0 : all->labels[other];
}

/* A bit for each face of the row that has this label across it. */
static unsigned faces_with(const partition *all, int64_t row, int32_t label) {
    unsigned faces = 0;
    for (int face = 0; face < FACES; face++)
        faces |= (unsigned)(label_across(all, row, face) == label) << face;
    return faces;
}

/* Whether its neighbours in its parcel reach each other round its edges. */
static bool can_leave(const partition *all, int64_t row) {
    unsigned kin = faces_with(all, row, all->labels[row]), reached = kin & -kin, visited = 0;
    while (reached != visited) {
        int face = __builtin_ctz(reached & ~visited);
        unsigned opposite = 1U << (face ^ 1);
        visited |= 1U << face;
        reached |= kin & ~opposite &
                   faces_with(all, all->neighbours[FACES * row + face], all->labels[row]);
    }
    return reached == kin;
}

/* What the row adds to the sum of squares in that parcel, less what its faces are worth there. */
static double cost_in(const partition *all, int64_t row, const int16_t *sketch, int32_t label,
                      double face_worth) {
    const parcel *own = &all->parcels[label - 1];
    double count = (double)own->profiles, changed = count + (label == all->labels[row] ? -1 : 1);
    return count / changed * squared_distance_to(own, sketch) -
           face_worth * __builtin_popcount(faces_with(all, row, label));
}

static sluice_status consider_move(const partition *all, int64_t row, double face_worth,
                                   int64_t *moves) {
    int32_t label = all->labels[row], best = label;
    unsigned unseen = ((1U << FACES) - 1) & ~faces_with(all, row, label) & ~faces_with(all, row, 0);
    if (!unseen || all->parcels[label - 1].profiles == 1)
        return SLUICE_OK;
    int16_t *sketch = NULL;
    SLUICE_TRY(reach_sketch(all->sketches, row, SLUICE_READ, &sketch));
    const double rounding = 1e-6 * SKETCH_LENGTH * SKETCH_LENGTH;
    double least = cost_in(all, row, sketch, label, face_worth) - rounding;
    while (unseen) {
        int32_t other = label_across(all, row, __builtin_ctz(unseen));
        unseen &= ~faces_with(all, row, other);
        double cost = cost_in(all, row, sketch, other, face_worth);
        if (cost < least) {
            least = cost;
            best = other;
        }
    }
    if (best == label || !can_leave(all, row))
        return SLUICE_OK;
    add_sketch(&all->parcels[label - 1], sketch, -1);
    add_sketch(&all->parcels[best - 1], sketch, 1);
    all->labels[row] = best;
    ++*moves;
    return SLUICE_OK;
}

/* Of a bucket about its parcel's mean. */
static double variance_of(const partition *all) {
    double squares = 0, profiles = 0;
    for (const parcel *each = all->parcels; each < all->parcels + all->parcel_count; each++) {
        squares += (double)each->profiles * (SKETCH_LENGTH * SKETCH_LENGTH - squared_length(each));
        profiles += (double)each->profiles;
    }
    return squares > 0 ? squares / profiles / BUCKETS : 0;
}

sluice_status settle_borders(const partition *all) {
    double face_worth = 2 * variance_of(all) * face_weight;
    int64_t moves = all->rows;
    for (int sweep = 0; sweep < MOST_SWEEPS && moves > all->rows / ROWS_FOR_A_MOVE_AT_REST;
         sweep++) {
        moves = 0;
        for (int64_t row = 0; row < all->rows; row++)
            if (has_profile(all, row))
                SLUICE_TRY(consider_move(all, row, face_worth, &moves));
    }
    return SLUICE_OK;
}
