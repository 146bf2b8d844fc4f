#include "by_region.h"

#include "correlate/regions.h"
#include "parts.h"
#include "voxels.h"

#include <inttypes.h>
#include <stdlib.h>

/* So that a reach of two voxels has them both, however the affine was rounded. */
static const double slack = 1 + 1e-5;

typedef struct {
    int32_t step[3];
    double distance;
} offset;

static int by_distance(const void *first, const void *second) {
    double difference = ((const offset *)first)->distance - ((const offset *)second)->distance;
    return (difference > 0) - (difference < 0);
}

/* Those within the reach, the nearest first. */
static sluice_status list_offsets(const track_study *study, offset **offsets, int64_t *count) {
    const double *affine = *study->fibres.affine;
    int32_t radius = (int32_t)(slack * study->reach / shortest_edge(affine));
    const int64_t side = 2 * radius + 1, shape[] = {side, side, side};
    JOB_ALLOCATE(study->run, *offsets, side * side * side);
    for (int64_t i = 0; i < side * side * side; i++) {
        offset *next = *offsets + *count;
        double world[3] = {0};
        locate_voxel(shape, i, next->step);
        for (int axis = 0; axis < 3; axis++) {
            next->step[axis] -= radius;
            for (int d = 0; d < 3; d++)
                world[d] += affine[4 * d + axis] * next->step[axis];
        }
        next->distance = hypot(world[0], hypot(world[1], world[2]));
        *count += next->distance <= slack * study->reach;
    }
    qsort(*offsets, *count, sizeof **offsets, by_distance);
    return SLUICE_OK;
}

static int32_t region_at(const track_study *study, const int32_t *voxel, const offset *way) {
    int64_t number = 0;
    for (int d = 0; d < 3; d++) {
        int64_t index = (int64_t)voxel[d] + way->step[d];
        if (index < 0 || index >= study->fibres.shape[d])
            return -1;
        number = number * study->fibres.shape[d] + index;
    }
    return study->atlas.regions[number];
}

/* A tie goes to the lowest label, which does not depend on the order of the axes. */
static int32_t nearest_region(const track_study *study, int64_t number, const offset *offsets,
                              int64_t count) {
    int32_t voxel[3], nearest = -1;
    double limit = INFINITY;
    locate_voxel(study->fibres.shape, number, voxel);
    for (int64_t i = 0; i < count && offsets[i].distance <= limit; i++) {
        int32_t region = region_at(study, voxel, &offsets[i]);
        if (region >= 0 && (nearest < 0 || region < nearest)) {
            nearest = region;
            limit = fmin(limit, slack * offsets[i].distance);
        }
    }
    return nearest;
}

/* Gives each voxel that has a fibre its region, and says how many regions got none. */
static sluice_status spread_regions(track_study *study) {
    offset *offsets = NULL;
    int32_t *regions = NULL;
    bool *is_reached = NULL;
    int64_t count = 0, reached = 0, total = study->atlas.count;
    SLUICE_TRY(list_offsets(study, &offsets, &count));
    JOB_ALLOCATE(study->run, regions, study->cells);
    JOB_ALLOCATE(study->run, is_reached, total);
    for (int64_t voxel = 0; voxel < study->cells; voxel++) {
        int32_t region = regions[voxel] =
            has_fibre(study, voxel) ? nearest_region(study, voxel, offsets, count) : -1;
        if (region >= 0 && !is_reached[region]) {
            is_reached[region] = true;
            reached++;
        }
    }
    if (reached == 0)
        return REFUSAL("the atlas %s has no label within %g mm of a fibre of %s; check that they "
                       "are in the same space, or give a greater --reach",
                       study->asked->atlas, study->reach, study->asked->fibres);
    study->tracks.regions = regions;
    summary *said = job_summary(study->run);
    summary_line(said, "regions",
                 "%" PRId64 ", by %s within %g mm; %" PRId64 " are out of every fibre's reach",
                 total, rule_names[study->asked->rule], study->reach, total - reached);
    summary_field(said, "regions", json_integer(total));
    summary_field(said, "unreachable_regions", json_integer(total - reached));
    summary_field(said, "reach", json_real(study->reach));
    return SLUICE_OK;
}

static sluice_status write_normalised(const track_study *study) {
    const sluice_tracks *tracks = &study->tracks;
    int64_t count = tracks->region_count;
    int bits = study->asked->normalisation;
    double *sizes = NULL, *values = NULL;
    JOB_ALLOCATE(study->run, sizes, count);
    JOB_ALLOCATE(study->run, values, count * count);
    for (int64_t voxel = 0; voxel < study->cells; voxel++)
        if (study->atlas.regions[voxel] >= 0)
            sizes[study->atlas.regions[voxel]]++;
    for (int64_t at = 0; at < count * count; at++) {
        double size = bits & PER_SIZE ? (sizes[at / count] + sizes[at % count]) / 2 : 1;
        double started = bits & PER_SEEDS ? (double)tracks->started : 1;
        values[at] = size > 0 ? (double)tracks->region_counts[at] / (size * started) : 0;
    }
    return job_write_result(study->run, "/matrix", &(sluice_extent){SLUICE_F64, 2, {count, count}},
                            values);
}

sluice_status track_by_region(track_study *study) {
    const track_arguments *asked = study->asked;
    const sluice_atlas *atlas = &study->atlas;
    sluice_output *output = job_output(study->run);
    sluice_tracks *tracks = &study->tracks;
    const sluice_extent square = {SLUICE_I64, 2, {atlas->count, atlas->count}};
    tracks->region_count = atlas->count;
    tracks->rule = asked->rule;
    SLUICE_TRY(spread_regions(study));
    JOB_ALLOCATE(study->run, tracks->region_counts, atlas->count * atlas->count);
    SLUICE_TRY(track_in_parts(study));
    for (int64_t at = 0; at < atlas->count * atlas->count; at++)
        tracks->entries += tracks->region_counts[at] > 0;
    SLUICE_TRY(asked->normalisation
                   ? write_normalised(study)
                   : job_write_result(study->run, "/matrix", &square, tracks->region_counts));
    SLUICE_TRY(sluice_output_set_text(output, "/matrix", "by", rule_names[asked->rule]));
    SLUICE_TRY(sluice_output_set_text(output, "/matrix", "normalised",
                                      normalisation_names[asked->normalisation]));
    return regions_save(
        &(region_list){atlas->count, atlas->labels, (const char *const *)atlas->names}, output);
}
