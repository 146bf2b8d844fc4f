/* Defaults, and the refusal of a wrong call. */
#include "tables.h"

#include <inttypes.h>
#include <math.h>

/* Up to this length, f32 keeps a point within its voxel's neighbours. */
enum { MOST_EDGE = 4096, MOST_STEPS = 100000, MOST_REGIONS = 1 << 16 };

void invert_axes(const sluice_fibre_field *field, double inverse[3][3]) {
    const double(*a)[4] = field->affine;
    double determinant = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            inverse[j][i] = a[(i + 1) % 3][(j + 1) % 3] * a[(i + 2) % 3][(j + 2) % 3] -
                            a[(i + 1) % 3][(j + 2) % 3] * a[(i + 2) % 3][(j + 1) % 3];
    for (int j = 0; j < 3; j++)
        determinant += a[0][j] * inverse[j][0];
    for (int i = 0; i < 9; i++)
        inverse[i / 3][i % 3] /= determinant;
}

/* The least distance between two faces of a voxel; NaN or 0 if the affine is singular. */
static double thinnest_voxel(const sluice_fibre_field *field) {
    double inverse[3][3], widest = 0;
    invert_axes(field, inverse);
    for (int d = 0; d < 3; d++) {
        const double *row = inverse[d];
        double squares = row[0] * row[0] + row[1] * row[1] + row[2] * row[2];
        widest = squares > widest || isnan(squares) ? squares : widest;
    }
    return 1 / sqrt(widest);
}

sluice_track_limits sluice_track_limits_default(const sluice_fibre_field *field) {
    double voxel = thinnest_voxel(field);
    return (sluice_track_limits){.step = fmin(0.5, voxel / 2),
                                 .max_angle = acos(0.2) * 180 / M_PI,
                                 .max_length = voxel < 0.25 ? 1000 * voxel : fmax(250, 100 * voxel),
                                 .min_fraction = 0.01};
}

int64_t sluice_track_room(const sluice_tracking *tracking) {
    /* A seed, a target, its visits and a row at its fullest; a step's points, in each batch. */
    enum { BESIDE_A_VOXEL = 4 + 4 + 8 + 12, FOR_A_STEP = 48 };
    const sluice_fibre_field *field = &tracking->field;
    const int64_t *shape = field->shape;
    int64_t voxels = (shape[0] + 2) * (shape[1] + 2) * (shape[2] + 2) + SEGMENT;
    int64_t tables = (int64_t)(field->fibre_count * sizeof(fibre) + sizeof(site));
    double steps = fmin(MOST_STEPS, tracking->limits.max_length / tracking->limits.step);
    return voxels * (tables + BESIDE_A_VOXEL) + (int64_t)steps * FOR_A_STEP;
}

static sluice_status check_field(const sluice_fibre_field *field) {
    const int64_t *shape = field->shape;
    int64_t voxels = 1;
    for (int d = 0; d < 3; d++)
        voxels *= shape[d] >= 1 && shape[d] <= MOST_EDGE ? shape[d] + 2 : 0;
    if (voxels < 1 || voxels > INT32_MAX)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the field is %" PRId64 " x %" PRId64 " x %" PRId64
                           ", and tracking takes 1 to %d voxels an axis and under 2^31 in all",
                           shape[0], shape[1], shape[2], MOST_EDGE);
    if (field->fibre_count < 1 || field->fibre_count > SLUICE_MAX_FIBRES || !field->directions ||
        !field->fractions || !field->dispersions)
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "the field needs directions, fractions and dispersions of 1 to %d fibres",
            SLUICE_MAX_FIBRES);
    if (!isnormal(thinnest_voxel(field)))
        return sluice_fail(SLUICE_ERROR_INPUT, "the field's affine is singular or not finite");
    return SLUICE_OK;
}

static sluice_status check_limits(const sluice_track_limits *limits, double voxel) {
    /* The margin allows for an affine that was stored in f32. */
    if (!(limits->step >= voxel / 1000 && limits->step <= voxel * (1 + 1e-5)))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the step is %g mm, and must be from a thousandth of a voxel to one, "
                           "which is %g mm",
                           limits->step, voxel);
    if (!(limits->max_angle > 0 && limits->max_angle <= 90))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the largest angle is %g degrees, and must be above 0 and at most 90",
                           limits->max_angle);
    if (!(limits->max_length >= limits->step && limits->max_length <= MOST_STEPS * limits->step))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the largest length is %g mm, and must be from 1 to %d steps of %g mm",
                           limits->max_length, MOST_STEPS, limits->step);
    if (!(limits->min_length >= 0 && limits->min_length <= limits->max_length))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the least length is %g mm, and must be from 0 to the largest, %g mm",
                           limits->min_length, limits->max_length);
    if (!(limits->min_fraction >= 0 && limits->min_fraction <= 1))
        return sluice_fail(SLUICE_ERROR_INPUT, "the least fraction is %g, and must be from 0 to 1",
                           limits->min_fraction);
    return SLUICE_OK;
}

static sluice_status check_voxels(const char *name, const int64_t *numbers, int64_t count,
                                  int64_t voxels) {
    if (!numbers || count < 1 || count > INT32_MAX - SEGMENT)
        return sluice_fail(SLUICE_ERROR_INPUT, "tracking needs at least one %s, and under 2^31",
                           name);
    for (int64_t i = 0; i < count; i++)
        if (numbers[i] < 0 || numbers[i] >= voxels)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s %" PRId64 " is the voxel %" PRId64
                               ", and the field has %" PRId64,
                               name, i, numbers[i], voxels);
    return SLUICE_OK;
}

static sluice_status check_results(const sluice_tracks *tracks, int64_t voxels) {
    if (!tracks->sink != !tracks->indptr)
        return sluice_fail(SLUICE_ERROR_INPUT, "give a sink and indptr together");
    if (tracks->sink)
        SLUICE_TRY(check_voxels("target", tracks->targets, tracks->target_count, voxels));
    if (!tracks->region_counts)
        return SLUICE_OK;
    if (!tracks->regions || tracks->region_count < 1 || tracks->region_count > MOST_REGIONS ||
        (unsigned)tracks->rule > SLUICE_BY_PASSAGE)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "counts by region need a rule, and a volume of 1 to %d regions",
                           MOST_REGIONS);
    for (int64_t i = 0; i < voxels; i++)
        if (tracks->regions[i] >= tracks->region_count)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "voxel %" PRId64 " is in region %d, and there are %" PRId64, i,
                               tracks->regions[i], tracks->region_count);
    return SLUICE_OK;
}

sluice_status check_tracking(const sluice_tracking *tracking, const sluice_tracks *tracks) {
    const sluice_fibre_field *field = &tracking->field;
    SLUICE_TRY(check_field(field));
    SLUICE_TRY(check_limits(&tracking->limits, thinnest_voxel(field)));
    int64_t voxels = field->shape[0] * field->shape[1] * field->shape[2];
    SLUICE_TRY(check_voxels("seed", tracking->seeds, tracking->seed_count, voxels));
    if (tracking->samples < 1 || tracking->samples > INT32_MAX)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a seed has %" PRId64 " samples, and must have from 1 to 2^31 - 1",
                           tracking->samples);
    bool has_masks =
        tracking->waypoint_count >= 0 && tracking->waypoint_count <= SLUICE_MAX_WAYPOINTS;
    for (int i = 0; has_masks && i < tracking->waypoint_count; i++)
        has_masks = tracking->waypoints && tracking->waypoints[i];
    if (!has_masks)
        return sluice_fail(SLUICE_ERROR_INPUT, "give from 0 to %d waypoints, each with a mask",
                           SLUICE_MAX_WAYPOINTS);
    return tracks ? check_results(tracks, voxels) : SLUICE_OK;
}
