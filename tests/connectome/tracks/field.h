/* Small fibre fields, and results worked out again from the streamlines' points. */
#ifndef TESTS_TRACK_FIELD_H
#define TESTS_TRACK_FIELD_H

#include <harness.h>
#include <sluice/tracks.h>

enum { NI = 24, NJ = 22, NK = 9, VOXELS = NI * NJ * NK, FIBRES = 3, REGIONS = 7 };

typedef struct {
    float directions[VOXELS][FIBRES][3], fractions[VOXELS][FIBRES], dispersions[VOXELS][FIBRES];
    int64_t seeds[VOXELS], targets[VOXELS], target_count;
    uint8_t stop[VOXELS], exclude[VOXELS], waypoints[2][VOXELS];
    const uint8_t *waypoint_list[2];
    int32_t regions[VOXELS];
    sluice_tracking tracking;
} scene;

static inline int64_t voxel_number(int64_t i, int64_t j, int64_t k) {
    return (i * NJ + j) * NK + k;
}

/* With voxels of 2 x 2.5 x 3 mm whose axes are the world's -y, x and z, and no fibres or seeds. */
scene *empty_scene(void);

/* `along` is in the voxels' axes. */
void set_fibre(scene *world, int64_t voxel, int rank, const double along[3], double fraction,
               double dispersion);

/* Rings, on which streamlines come back to their voxels, with noise, holes and masks. */
scene *tangled_scene(uint64_t seed);

/* In voxels, where a centre is a whole number. */
void place_of(const float *point, double place[3]);

typedef struct {
    sluice_sparse_entries entries;
    int64_t indptr[VOXELS + 1], visits[VOXELS], region_counts[REGIONS * REGIONS];
    sluice_tracks tracks;
} results;

results *track_scene(sluice_context *context, const scene *world, sluice_region_rule rule,
                     bool has_matrix);
void results_free(results *found);

#endif
