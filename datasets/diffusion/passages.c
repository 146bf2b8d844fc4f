/* Which bundles pass through a voxel of the phantom. */
#include "fsl_axes.h"
#include "layout.h"
#include "phantom/phantom.h"

static const double end_share = 0.12, least_end = 1.5, most_end = 5;

/* Of a voxel whose centre is that far inside a surface. */
static double share_inside(double depth) {
    return fmin(1, fmax(0, 0.5 + depth));
}

static passage pass(const bundle *path, const double *point) {
    double ahead = 0, aside = 0, squares = 0, turn = 0;
    for (int d = 0; d < 3; d++) {
        double offset = point[d] - path->middle[d];
        ahead += offset * path->along[d];
        aside += offset * path->inward[d];
        squares += offset * offset;
    }
    double above = sqrt(fmax(0, squares - ahead * ahead - aside * aside));
    double bend = path->bend_radius;
    if (above > 2 * path->half_height + 1)
        return (passage){0};
    if (bend > 0) {
        turn = atan2(ahead, bend - aside);
        aside = bend - hypot(ahead, bend - aside);
        ahead = bend * turn;
    }
    double depth = (1 - hypot(aside / path->half_width, above / path->half_height)) *
                   fmin(path->half_width, path->half_height);
    double from_end = path->length / 2 - fabs(ahead);
    passage found = {.cover = share_inside(depth) * share_inside(from_end)};
    if (from_end < fmin(most_end, fmax(least_end, end_share * path->length)))
        found.end = ahead < 0 ? 1 : 2;
    for (int d = 0; found.cover > 0 && d < 3; d++)
        found.direction[d] = cos(turn) * path->along[d] + sin(turn) * path->inward[d];
    return found;
}

/* The waves are anatomy, so every subject has the same. */
static void bring_to_grid(const layout *made, const int64_t *voxel, passage *through) {
    const double *scale = made->scale;
    turn_direction(&(nifti_dmat33){{{scale[0]}, {0, scale[1]}, {0, 0, scale[2]}}},
                   through->direction);
    uint32_t words[PHILOX_WORDS];
    philox(0, (voxel[0] * made->shape[1] + voxel[1]) * made->shape[2] + voxel[2],
           (uint64_t)FOR_WAVE << 56 | through->bundle, words);
    for (int d = 0; d < 3; d++)
        through->direction[d] += made->waviness * bell_of(words[d]);
    double length = length_of(through->direction);
    for (int d = 0; d < 3; d++)
        through->direction[d] /= length;
}

int find_passages(const layout *made, const int64_t *voxel, passage *found) {
    double point[3], covers = 0;
    for (int d = 0; d < 3; d++)
        point[d] = (double)(2 * voxel[d] + 1 - made->shape[d]) / 2 / made->scale[d];
    int count = 0;
    for (int b = 0; b < made->count; b++) {
        passage through = pass(&made->bundles[b], point);
        if (through.cover == 0)
            continue;
        through.bundle = b;
        through.fraction = through.cover * made->bundles[b].density;
        bring_to_grid(made, voxel, &through);
        covers += through.cover;
        int place = count++;
        for (; place > 0 && found[place - 1].fraction < through.fraction; place--)
            found[place] = found[place - 1];
        found[place] = through;
    }
    for (int i = 0; i < count; i++)
        found[i].fraction /= fmax(1, covers);
    return count;
}
