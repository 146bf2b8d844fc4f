#include "field.h"

#include <math.h>
#include <stdlib.h>

static void *zeros(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        abort();
    return memory;
}

scene *empty_scene(void) {
    scene *world = zeros(sizeof *world);
    sluice_tracking *tracking = &world->tracking;
    tracking->field = (sluice_fibre_field){{NI, NJ, NK},
                                           {{0, 2.5, 0, -20}, {-2, 0, 0, 30}, {0, 0, 3, 5}},
                                           FIBRES,
                                           world->directions[0][0],
                                           world->fractions[0],
                                           world->dispersions[0]};
    tracking->limits = sluice_track_limits_default(&tracking->field);
    tracking->seeds = world->seeds;
    tracking->samples = 1;
    for (int64_t i = 0; i < VOXELS; i++)
        world->targets[world->target_count++] = i;
    return world;
}

void place_of(const float *point, double place[3]) {
    place[0] = (30 - point[1]) / 2.0;
    place[1] = (point[0] + 20) / 2.5;
    place[2] = (point[2] - 5) / 3.0;
}

void set_fibre(scene *world, int64_t voxel, int rank, const double along[3], double fraction,
               double dispersion) {
    const double in_world[] = {2.5 * along[1], -2 * along[0], 3 * along[2]};
    double length = hypot(hypot(in_world[0], in_world[1]), in_world[2]);
    for (int d = 0; d < 3; d++)
        world->directions[voxel][rank][d] = (float)(in_world[d] / length);
    world->fractions[voxel][rank] = (float)fraction;
    world->dispersions[voxel][rank] = (float)dispersion;
}

static double signed_unit(uint64_t *state) {
    return ((double)random_below(state, 1000) - 499.5) / 500;
}

scene *tangled_scene(uint64_t seed) {
    uint64_t state = seed;
    scene *world = empty_scene();
    sluice_tracking *tracking = &world->tracking;
    world->target_count = 0;
    for (int64_t v = 0; v < VOXELS; v++) {
        int64_t i = v / NK / NJ, j = v / NK % NJ;
        const double ring[] = {10.4 - (double)j, (double)i - 11.6, 0};
        int64_t fibres = random_below(&state, 400) ? 1 + random_below(&state, FIBRES) : 0;
        for (int rank = 0; rank < fibres; rank++) {
            const double any[] = {signed_unit(&state), signed_unit(&state), signed_unit(&state)};
            set_fibre(world, v, rank, rank ? any : ring, 0.5 / (1 + 30 * rank),
                      random_below(&state, 100) ? 0.02 : 0.7);
        }
        world->stop[v] = random_below(&state, 500) == 0;
        world->exclude[v] = random_below(&state, 500) == 0;
        world->waypoints[0][v] = i == 12;
        world->waypoints[1][v] = j == 8;
        world->regions[v] = (int32_t)(i / 3 + j / 8) % (REGIONS + 2) - 2;
        if (random_below(&state, 100) == 0 || (fibres == 0 && v < VOXELS / 2))
            world->seeds[tracking->seed_count++] = v;
        if (random_below(&state, 10))
            world->targets[world->target_count++] = VOXELS - 1 - v;
    }
    tracking->samples = 1 + random_below(&state, 60);
    tracking->random_seed = seed;
    if (seed % 3 == 0) {
        tracking->limits.step = 2;
        tracking->limits.max_length = 2000;
    }
    if (seed % 2) {
        tracking->stop = world->stop;
        tracking->exclude = world->exclude;
        world->waypoint_list[0] = world->waypoints[0];
        world->waypoint_list[1] = world->waypoints[1];
        tracking->waypoints = world->waypoint_list;
        tracking->waypoint_count = 2;
        tracking->limits.min_length = 20;
    }
    return world;
}

results *track_scene(sluice_context *context, const scene *world, sluice_region_rule rule,
                     bool has_matrix) {
    results *found = zeros(sizeof *found);
    found->entries.type = SLUICE_I32;
    sluice_sparse_sink sink = sluice_sparse_entries_sink(&found->entries);
    found->tracks = (sluice_tracks){has_matrix ? &sink : NULL,
                                    has_matrix ? found->indptr : NULL,
                                    world->targets,
                                    world->target_count,
                                    found->visits,
                                    world->regions,
                                    REGIONS,
                                    rule,
                                    found->region_counts};
    ASSERT_OK(sluice_track(context, &world->tracking, &found->tracks));
    found->tracks.sink = NULL;
    return found;
}

void results_free(results *found) {
    sluice_sparse_entries_free(&found->entries);
    free(found);
}
