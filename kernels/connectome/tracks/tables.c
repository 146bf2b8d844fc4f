#include "tables.h"

#include <array_parts.h>
#include <crew_choice.h>
#include <inttypes.h>
#include <math.h>
#include <sizes.h>

enum { SHARE_SCALE = 1 << 15, TILE_PADDING = 8192 };
enum { FIBRES, SITES, SEEDS, TARGETS, TABLE_COUNT };

int32_t voxel_with_margin(const track_tables *tables, int64_t number) {
    const int64_t *shape = tables->tracking->field.shape;
    const int32_t *strides = tables->land.strides;
    return (int32_t)((number / shape[2] / shape[1] + 1) * strides[0] +
                     (number / shape[2] % shape[1] + 1) * strides[1] + number % shape[2] + 1);
}

static terrain terrain_of(const sluice_tracking *tracking) {
    const double rounding = 1e-9, below_one_voxel = 1 - 0x1p-10;
    const int64_t *shape = tracking->field.shape;
    const sluice_track_limits *limits = &tracking->limits;
    terrain land = {.strides = {(int32_t)((shape[1] + 2) * (shape[2] + 2)), (int32_t)shape[2] + 2},
                    .voxels = (int32_t)((shape[0] + 2) * (shape[1] + 2) * (shape[2] + 2)),
                    .least_cosine = (float)cos(limits->max_angle * M_PI / 180),
                    .least_steps = (int32_t)ceil(limits->min_length / limits->step - rounding),
                    .most_steps = (int32_t)floor(limits->max_length / limits->step + rounding),
                    .wanted_flags =
                        IS_INSIDE | ((1U << tracking->waypoint_count) - 1) * FIRST_WAYPOINT,
                    .random_seed = tracking->random_seed,
                    .samples = tracking->samples};
    double inverse[3][3];
    invert_axes(&tracking->field, inverse);
    for (int d = 0; d < 3; d++) {
        const double *row = inverse[d];
        double reach = sqrt(row[0] * row[0] + row[1] * row[1] + row[2] * row[2]);
        for (int e = 0; e < 3; e++) /* so that rounding never takes a step past the margin */
            land.advance[d][e] = (float)(row[e] * fmin(limits->step, below_one_voxel / reach));
    }
    return land;
}

/* A unit vector plus normal noise of deviation s has the dispersion 2 s^2 for a small s, and
 * 2/3 - 2 / (15 s^2) for a large one. This joins the two. */
static float spread_for(double dispersion) {
    const double byte_sum_deviation = 147.8005, least = 1e-12, nearly_uniform = 0.66;
    double d = fmin(fmax(dispersion, least), nearly_uniform);
    return (float)(sqrt(d / 2 * (1 - d + 0.6 * d * d) / (1 - 1.5 * d)) / byte_sum_deviation);
}

static sluice_status fill_fibres(const track_tables *tables, int64_t number, fibre *first,
                                 site *own) {
    const sluice_fibre_field *field = &tables->tracking->field;
    double sums[SLUICE_MAX_FIBRES + 1] = {0};
    int kept = 0;
    for (int64_t at = number * field->fibre_count; at < (number + 1) * field->fibre_count; at++) {
        /* In f32, as it is stored, so that a fraction equal to the limit is not above it. */
        if (kept && !(field->fractions[at] > (float)tables->tracking->limits.min_fraction))
            continue;
        const float *v = field->directions + 3 * at;
        double length = sqrt((double)v[0] * v[0] + (double)v[1] * v[1] + (double)v[2] * v[2]);
        if (!isnormal(length) || !isfinite(field->dispersions[at]) || isinf(field->fractions[at]))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "voxel (%" PRId64 ", %" PRId64 ", %" PRId64
                               ") has a fibre with no direction, or a value that is not finite",
                               number / field->shape[2] / field->shape[1],
                               number / field->shape[2] % field->shape[1],
                               number % field->shape[2]);
        if (kept)
            first[(int64_t)(kept - 1) * tables->land.voxels].spread *= -1;
        first[(int64_t)kept * tables->land.voxels] =
            (fibre){{(float)(v[0] / length), (float)(v[1] / length), (float)(v[2] / length)},
                    spread_for(field->dispersions[at])};
        sums[kept + 1] = sums[kept] + field->fractions[at];
        kept++;
    }
    for (int i = 0; i + 1 < kept; i++)
        own->shares[i] = (uint16_t)(SHARE_SCALE * sums[i + 1] / sums[kept]);
    return SLUICE_OK;
}

static uint32_t flags_of(const sluice_tracking *tracking, int64_t number) {
    uint32_t flags = IS_INSIDE | (tracking->stop && tracking->stop[number] ? IS_STOP : 0) |
                     (tracking->exclude && tracking->exclude[number] ? IS_EXCLUDED : 0);
    for (int i = 0; i < tracking->waypoint_count; i++)
        flags |= tracking->waypoints[i][number] ? (uint32_t)FIRST_WAYPOINT << i : 0;
    return flags;
}

static sluice_status fill_tables(const track_tables *tables, const sluice_tracks *tracks,
                                 const sluice_tile *tiles) {
    const sluice_tracking *tracking = tables->tracking;
    const sluice_fibre_field *field = &tracking->field;
    fibre *fibres = tiles[FIBRES].data;
    site *sites = tiles[SITES].data;
    int32_t *seeds = tiles[SEEDS].data, *targets = tiles[TARGETS].data;
    for (int64_t i = 0; i < (int64_t)tables->land.voxels * field->fibre_count; i++)
        fibres[i] = (fibre){.spread = INFINITY};
    for (int64_t i = 0; i < tables->land.voxels; i++)
        sites[i] = (site){0, -1, -1, {SHARE_SCALE, SHARE_SCALE}};
    for (int64_t number = 0; number < field->shape[0] * field->shape[1] * field->shape[2];
         number++) {
        if (!(field->fractions[number * field->fibre_count] > 0))
            continue;
        int32_t voxel = voxel_with_margin(tables, number);
        sites[voxel].flags = flags_of(tracking, number);
        sites[voxel].region = tracks && tracks->region_counts ? tracks->regions[number] : -1;
        SLUICE_TRY(fill_fibres(tables, number, fibres + voxel, sites + voxel));
    }
    for (int64_t i = 0; i < tracking->seed_count; i++)
        seeds[i] = voxel_with_margin(tables, tracking->seeds[i]);
    for (int32_t i = 0; tracks && tracks->sink && i < tracks->target_count; i++) {
        site *target = &sites[targets[i] = voxel_with_margin(tables, tracks->targets[i])];
        if (target->column >= 0)
            return sluice_fail(SLUICE_ERROR_INPUT, "the targets %d and %d are the same voxel",
                               target->column, i);
        target->column = i;
    }
    return SLUICE_OK;
}

sluice_status track_tables_create(sluice_context *context, const sluice_tracking *tracking,
                                  const sluice_tracks *tracks, track_tables *tables) {
    *tables = (track_tables){context, tracking, terrain_of(tracking), NULL, NULL, NULL, NULL};
    sluice_array **arrays[] = {&tables->fibres, &tables->sites, &tables->seeds, &tables->targets};
    const int64_t words = 4 * (int64_t)tables->land.voxels;
    const int64_t lengths[] = {words * tracking->field.fibre_count, words, tracking->seed_count,
                               tracks && tracks->sink ? tracks->target_count : 0};
    sluice_tile tiles[TABLE_COUNT] = {0};
    sluice_hold *holds[TABLE_COUNT] = {0};
    sluice_status status = SLUICE_OK;
    for (int i = 0; i < (tracks && tracks->sink ? TABLE_COUNT : TARGETS) && status == SLUICE_OK;
         i++) {
        status =
            sluice_array_scratch(context, &(sluice_extent){SLUICE_I32, 1, {lengths[i]}}, arrays[i]);
        if (status == SLUICE_OK)
            status = sluice_array_acquire(*arrays[i], NULL, SLUICE_WRITE, &tiles[i], &holds[i]);
    }
    if (status == SLUICE_OK)
        status = fill_tables(tables, tracks, tiles);
    else
        sluice_fail(status, "the fibres take %" PRId64 " bytes of host-memory at once: %s",
                    4 * (lengths[0] + lengths[1] + lengths[2] + lengths[3]), sluice_last_error());
    for (int i = 0; i < TABLE_COUNT; i++)
        sluice_array_release(holds[i]);
    return status;
}

void track_tables_destroy(track_tables *tables) {
    sluice_array_destroy(tables->fibres);
    sluice_array_destroy(tables->sites);
    sluice_array_destroy(tables->seeds);
    sluice_array_destroy(tables->targets);
}

void terrain_operands(const track_tables *tables, sluice_operand *operands) {
    operands[FIBRES] = all_of(tables->fibres, SLUICE_READ);
    operands[SITES] = all_of(tables->sites, SLUICE_READ);
    operands[SEEDS] = all_of(tables->seeds, SLUICE_READ);
}

terrain terrain_in(terrain land, const sluice_tile *tiles) {
    land.fibres = tiles[FIBRES].data;
    land.sites = tiles[SITES].data;
    land.seeds = tiles[SEEDS].data;
    return land;
}

/* The bytes stand for the time of a streamline of usual length. */
sluice_cost cost_of_streamlines(double count) {
    return (sluice_cost){.flops = count, .bytes = 8000 * count, .single_precision = true};
}

static int64_t room_on(const void *self, int device) {
    return ((const int64_t *)self)[device > 0];
}

sluice_status choose_trackers(const track_tables *tables, const sluice_operation *operation,
                              const int64_t least_bytes[2], crew *members, int64_t *room) {
    int64_t fixed = array_bytes(tables->fibres) + array_bytes(tables->sites) +
                    array_bytes(tables->seeds) + array_bytes(tables->targets) + TILE_PADDING;
    const int64_t rooms[] = {fixed + least_bytes[0], fixed + least_bytes[1]};
    const sluice_tracking *tracking = tables->tracking;
    whole_call call = {
        .name = "tracking",
        .operation = operation,
        .cost = cost_of_streamlines((double)tracking->seed_count * (double)tracking->samples),
        .cells = INT64_MAX,
        .task_count = 64,
        .in = tables->fibres,
        .least_room = room_on,
        .self = rooms};
    SLUICE_TRY(choose_crew(tables->context, &call, members));
    *room = members->info.tile_room - fixed;
    return SLUICE_OK;
}
