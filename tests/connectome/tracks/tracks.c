#include "field.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *devices;

static bool are_same(const results *a, const results *b) {
    size_t bytes = a->entries.count * sizeof(int32_t);
    return a->entries.count == b->entries.count && a->tracks.steps == b->tracks.steps &&
           memcmp(a->indptr, b->indptr, sizeof a->indptr) == 0 &&
           memcmp(a->visits, b->visits, sizeof a->visits) == 0 &&
           memcmp(a->region_counts, b->region_counts, sizeof a->region_counts) == 0 &&
           (bytes == 0 || (memcmp(a->entries.indices, b->entries.indices, bytes) == 0 &&
                           memcmp(a->entries.counts, b->entries.counts, bytes) == 0));
}

static void every_device_tile_and_budget_gives_the_same_bits(void) {
    sluice_context *plain = open_context("cpu", "threads", "1", NULL);
    for (uint64_t seed = 1; seed <= 12; seed++) {
        const char *budget = seed % 4 == 0 ? "1G" : strstr(devices, "cuda") ? "8M" : "1M";
        sluice_context *context = open_context(devices, "device-memory", budget, "tile",
                                               seed % 5 < 2 ? "3" : "auto", NULL);
        scene *world = tangled_scene(seed);
        results *expected = track_scene(plain, world, seed / 2 % 2, seed != 7);
        results *found = track_scene(context, world, seed / 2 % 2, seed != 7);
        CU_ASSERT(expected->tracks.accepted > 0 && are_same(expected, found));
        results_free(found);
        world->tracking.random_seed++;
        found = track_scene(context, world, seed / 2 % 2, seed != 7);
        CU_ASSERT(!are_same(expected, found));
        results_free(expected);
        results_free(found);
        free(world);
        ASSERT_OK(sluice_context_destroy(context));
    }
    ASSERT_OK(sluice_context_destroy(plain));
}

typedef struct {
    const scene *world;
    int64_t streamlines, steps, doubtful, faults, returns;
    int64_t visits[VOXELS], by_rule[2][REGIONS * REGIONS];
} recount;

/* A point within rounding of a face may be in either voxel. */
static int64_t voxel_of(recount *again, const float *point) {
    double place[3];
    place_of(point, place);
    for (int d = 0; d < 3; d++)
        again->doubtful += fabs(place[d] - floor(place[d]) - 0.5) < 1e-5;
    return voxel_number(lround(place[0]), lround(place[1]), lround(place[2]));
}

static void check_shape(recount *again, const float *points, int64_t count) {
    const sluice_track_limits *limits = &again->world->tracking.limits;
    double before[3] = {0}, length = (double)(count - 1) * limits->step;
    for (int64_t p = 1; p < count; p++) {
        double squares = 0, along = 0;
        for (int d = 0; d < 3; d++) {
            double step = (points[3 * p + d] - points[3 * p + d - 3]) / limits->step;
            squares += step * step;
            along += step * before[d];
            before[d] = step;
        }
        again->faults += fabs(squares - 1) > 3e-3 ||
                         (p > 1 && along < cos(limits->max_angle * M_PI / 180) - 1e-3);
    }
    again->faults += length < limits->min_length || length > limits->max_length;
}

static sluice_status count_again(const float *points, int64_t count, void *data) {
    recount *again = data;
    const scene *world = again->world;
    bool seen[VOXELS] = {0}, passed[REGIONS] = {0}, met[2] = {0};
    int64_t doubtful = again->doubtful, faults = 0, before = -1;
    int32_t ends[2] = {0};
    for (int64_t p = 0; p < count; p++) {
        int64_t voxel = voxel_of(again, points + 3 * p);
        if (voxel < 0 || voxel >= VOXELS)
            continue;
        again->visits[voxel] += !seen[voxel];
        again->returns += seen[voxel] && voxel != before;
        seen[before = voxel] = true;
        ends[1] = world->regions[voxel];
        ends[0] = p ? ends[0] : ends[1];
        if (ends[1] >= 0)
            passed[ends[1]] = true;
        met[0] |= world->waypoints[0][voxel];
        met[1] |= world->waypoints[1][voxel];
        faults +=
            world->fractions[voxel][0] == 0 || (world->tracking.exclude && world->exclude[voxel]);
        faults += world->tracking.stop && world->stop[voxel] && voxel != world->seeds[0] && p > 0 &&
                  p < count - 1;
    }
    for (int i = 0; i < REGIONS * REGIONS; i++) {
        int a = i / REGIONS, b = i % REGIONS;
        again->by_rule[SLUICE_BY_PASSAGE][i] += passed[a] && passed[b];
        again->by_rule[SLUICE_BY_ENDS][i] +=
            (a == ends[0] && b == ends[1]) || (b == ends[0] && a == ends[1]);
    }
    faults += world->tracking.waypoint_count && !(met[0] && met[1]);
    again->faults += doubtful == again->doubtful ? faults : 0;
    again->streamlines++;
    again->steps += count - 1;
    check_shape(again, points, count);
    return SLUICE_OK;
}

static int64_t distance(const int64_t *a, const int64_t *b, int64_t count) {
    int64_t sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += llabs(a[i] - b[i]);
    return sum;
}

/* Of a row of the whole matrix, against that seed alone. Returns how often it met a voxel again. */
static int64_t check_seed(sluice_context *context, scene *alone, const results *whole,
                          int64_t row) {
    static recount again;
    again = (recount){.world = alone};
    ASSERT_OK(sluice_track_streamlines(context, &alone->tracking, count_again, &again));
    sluice_region_rule rule = row % 2;
    results *found = track_scene(context, alone, rule, row % 3);
    CU_ASSERT_EQUAL(again.faults, 0);
    CU_ASSERT(again.streamlines == found->tracks.accepted &&
              again.steps == found->tracks.accepted_steps);
    CU_ASSERT(distance(again.visits, found->visits, VOXELS) <= 2 * again.doubtful);
    CU_ASSERT(again.doubtful ||
              distance(again.by_rule[rule], found->region_counts, (int64_t)REGIONS * REGIONS) == 0);
    int64_t at = whole->indptr[row], wrong = 0;
    for (int32_t column = 0; column < alone->target_count; column++) {
        bool is_listed = at < whole->indptr[row + 1] && whole->entries.indices[at] == column;
        int64_t visits = found->visits[alone->targets[column]];
        wrong += is_listed ? whole->entries.counts[at++] != visits || visits == 0 : visits != 0;
    }
    CU_ASSERT(wrong == 0 && at == whole->indptr[row + 1]);
    results_free(found);
    return again.returns;
}

static void counts_are_those_of_the_streamlines(void) {
    sluice_context *context = open_context(devices, NULL);
    int64_t returns = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        scene *world = tangled_scene(seed), *alone = tangled_scene(seed);
        results *whole = track_scene(context, world, SLUICE_BY_ENDS, true);
        CU_ASSERT(whole->tracks.started < world->tracking.seed_count * world->tracking.samples);
        alone->tracking.seed_count = 1;
        for (int64_t row = 0; row < world->tracking.seed_count; row += 5) {
            alone->seeds[0] = world->seeds[row];
            returns += check_seed(context, alone, whole, row);
        }
        results_free(whole);
        free(world);
        free(alone);
    }
    CU_ASSERT(returns > 1000);
    ASSERT_OK(sluice_context_destroy(context));
}

/* Along i with a fraction of 0.6, and along j with 0.2. */
static scene *crossing_scene(double dispersion) {
    scene *world = empty_scene();
    for (int64_t v = 0; v < VOXELS; v++) {
        set_fibre(world, v, 0, (const double[]){v % 2 ? 1 : -1, 0, 0}, 0.6, dispersion);
        set_fibre(world, v, 1, (const double[]){0, 1, 0}, 0.2, dispersion);
    }
    world->seeds[world->tracking.seed_count++] = voxel_number(5, 6, 4);
    world->tracking.samples = 4000;
    return world;
}

static void streamlines_go_both_ways_through_a_crossing(void) {
    sluice_context *context = open_context(devices, NULL);
    scene *world = crossing_scene(0);
    for (int follows_second = 1; follows_second >= 0; follows_second--) {
        results *found = track_scene(context, world, SLUICE_BY_ENDS, true);
        int64_t along_i = found->visits[voxel_number(0, 6, 4)];
        CU_ASSERT_EQUAL(found->entries.count, NI + follows_second * (NJ - 1));
        CU_ASSERT_EQUAL(found->visits[world->seeds[0]], 4000);
        CU_ASSERT_EQUAL(found->visits[voxel_number(NI - 1, 6, 4)], along_i);
        CU_ASSERT_EQUAL(found->visits[voxel_number(5, NJ - 1, 4)], 4000 - along_i);
        CU_ASSERT(follows_second ? llabs(along_i - 3000) < 120 : along_i == 4000);
        results_free(found);
        world->tracking.limits.min_fraction = 0.2;
    }
    free(world);
    ASSERT_OK(sluice_context_destroy(context));
}

static sluice_status add_squared_sine(const float *points, int64_t count, void *data) {
    double *sums = data, along = count > 1 ? (points[4] - points[1]) / 0.5 : 0;
    sums[0] += count > 1 ? 1 - along * along : 0;
    sums[1] += count > 1;
    return SLUICE_OK;
}

static void steps_scatter_by_the_dispersion(void) {
    sluice_context *context = open_context(devices, NULL);
    const double dispersions[] = {0.002, 0.05, 0.3, 0.6};
    for (int i = 0; i < 4; i++) {
        scene *world = crossing_scene(dispersions[i]);
        world->tracking.limits = (sluice_track_limits){0.5, 90, 0, 0.5, 0.5};
        world->tracking.samples = 20000;
        double sums[2] = {0};
        ASSERT_OK(sluice_track_streamlines(context, &world->tracking, add_squared_sine, sums));
        CU_ASSERT_DOUBLE_EQUAL(sums[0] / sums[1], dispersions[i], 0.04 * dispersions[i]);
        free(world);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void wrong_calls_are_named(void) {
    sluice_context *context = open_context(devices, NULL);
    const char *const words[] = {"which is 2 mm", "at most 90", "least length", "singular",
                                 "seed 0 is",     "samples",    "(0, 0, 7)",    "same voxel"};
    for (int i = 0; i < 8; i++) {
        scene *world = crossing_scene(0);
        sluice_tracking *tracking = &world->tracking;
        tracking->limits.step += i == 0 ? 2 : 0;
        tracking->limits.max_angle += i == 1 ? 90 : 0;
        tracking->limits.min_length += i == 2 ? 1000 : 0;
        tracking->field.affine[2][2] *= i != 3;
        world->seeds[0] += i == 4 ? VOXELS : 0;
        tracking->samples *= i != 5;
        world->directions[7][1][0] += i == 6 ? NAN : 0;
        world->targets[1] *= i != 7;
        int64_t indptr[2];
        sluice_tracks tracks = {&(sluice_sparse_sink){0}, indptr, world->targets, VOXELS};
        ASSERT_FAILS(sluice_track(context, tracking, &tracks), SLUICE_ERROR_INPUT, words[i]);
        free(world);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void the_least_budget_that_is_named_works(void) {
    scene *world = tangled_scene(2);
    int64_t indptr[VOXELS + 1], visits[VOXELS];
    sluice_context *context = open_context("sim", "device-memory", "128K", NULL);
    sluice_sparse_entries entries = {.type = SLUICE_I32};
    sluice_sparse_sink sink = sluice_sparse_entries_sink(&entries);
    sluice_tracks tracks = {&sink, indptr, world->targets, world->target_count, visits};
    ASSERT_FAILS(sluice_track(context, &world->tracking, &tracks), SLUICE_ERROR_INPUT, "works is ");
    char budget[32] = "";
    sscanf(strstr(sluice_last_error(), "works is "), "works is %31s", budget);
    ASSERT_OK(sluice_context_destroy(context));
    context = open_context("sim", "device-memory", budget, NULL);
    ASSERT_OK(sluice_track(context, &world->tracking, &tracks));
    CU_ASSERT(entries.count > 0 && entries.count == tracks.entries);
    ASSERT_OK(sluice_context_destroy(context));
    sluice_sparse_entries_free(&entries);
    free(world);
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "cpu";
    require_devices(devices);
    const test_case cases[] = {TEST_CASE(every_device_tile_and_budget_gives_the_same_bits),
                               TEST_CASE(counts_are_those_of_the_streamlines),
                               TEST_CASE(streamlines_go_both_ways_through_a_crossing),
                               TEST_CASE(steps_scatter_by_the_dispersion),
                               TEST_CASE(wrong_calls_are_named),
                               TEST_CASE(the_least_budget_that_is_named_works)};
    return RUN_TESTS(cases);
}
