#include "layout.h"

#include "boxes.h"
#include "fsl_axes.h"
#include "phantom/phantom.h"
#include "text.h"

#include <inttypes.h>

static const double voxel_side = 2, usual_density = 0.75, subject_variation = 0.04;
static const double least_angle = 20, degree = M_PI / 180;

sluice_dwi_phantom sluice_dwi_phantom_defaults(void) {
    return (sluice_dwi_phantom){.shape = {60, 40, 20},
                                .snr = 20,
                                .angles = {60, 90},
                                .angle_count = 2,
                                .strength = 0.4,
                                .thickness = 0.6};
}

/* In a square of side 1 in the plane of i and j: its middle, and its heading from the i axis. */
typedef struct {
    double x, y, heading, length, bend_radius;
} course;

typedef struct {
    layout *made;
    int columns, rows;
    double side;
} showcase;

static bundle *add_exhibit(const showcase *cases, int cell, const char *name, course path) {
    layout *made = cases->made;
    int column = cell % cases->columns, row = cell / cases->columns;
    double side = cases->side, x = cos(path.heading * degree), y = sin(path.heading * degree);
    bundle *added = &made->bundles[made->count++];
    *added = (bundle){.middle = {side * (column + path.x - (cases->columns - 1) / 2.0),
                                 side * (row + path.y - (cases->rows - 1) / 2.0)},
                      .along = {x, y},
                      .inward = {-y, x},
                      .length = side * path.length,
                      .bend_radius = side * path.bend_radius,
                      .half_width = side * 0.15,
                      .half_height = side * 0.15};
    APPEND(added->name, "%s", name);
    return added;
}

/* The grid of squares that makes them largest. */
static showcase arrange(layout *made, int cells) {
    showcase best = {made, 1, cells, 0};
    for (int columns = 1; columns <= cells; columns++) {
        int rows = (int)divide_up(cells, columns);
        double side = fmin((double)made->shape[0] / columns, (double)made->shape[1] / rows);
        if (side > best.side)
            best = (showcase){made, columns, rows, side};
    }
    return best;
}

static void lay_exhibits(const sluice_dwi_phantom *phantom, layout *made) {
    enum { STRAIGHT, CURVED, KISSING, THREE_WAY, FIRST_CROSSING };
    const double length = 0.85;
    const showcase cases = arrange(made, FIRST_CROSSING + phantom->angle_count);
    made->scale[0] = made->scale[1] = made->scale[2] = 1;
    add_exhibit(&cases, STRAIGHT, "straight", (course){0, 0, 25, length, 0});
    add_exhibit(&cases, CURVED, "curved", (course){0, -0.22, 0, 0.3 * M_PI, 0.3});
    add_exhibit(&cases, KISSING, "kissing_a", (course){0, 0.09, 0, length, 0.55});
    add_exhibit(&cases, KISSING, "kissing_b", (course){0, -0.09, 180, length, 0.55});
    add_exhibit(&cases, THREE_WAY, "three_way_x", (course){0, 0, 0, length, 0});
    add_exhibit(&cases, THREE_WAY, "three_way_y", (course){0, 0, 90, length, 0});
    bundle *upright = add_exhibit(&cases, THREE_WAY, "three_way_z", (course){0, 0, 0, length, 0});
    memcpy(upright->along, (double[]){0, 0, 1}, sizeof upright->along);
    upright->length = fmin(upright->length, (double)made->shape[2]);
    for (int i = 0; i < 2 * phantom->angle_count; i++) {
        double angle = phantom->angles[i / 2];
        bundle *added = add_exhibit(&cases, FIRST_CROSSING + i / 2, "crossing",
                                    (course){0, 0, (i % 2 ? -angle : angle) / 2, length, 0});
        APPEND(added->name, "_%.0f_%c", angle, 'a' + i % 2);
    }
}

static void lay_brain(layout *made) {
    static const double shape[] = {128, 128, 52}, root = 0.8660254037844386;
    static const bundle bundles[] = {
        {"commissure_front", {0, 44, 14}, {1, 0, 0}, {0, 0, -1}, 72, 56, 8, 13, 0},
        {"commissure_middle", {0, 0, 14}, {1, 0, 0}, {0, 0, -1}, 72, 56, 8, 13, 0},
        {"commissure_back", {0, -44, 14}, {1, 0, 0}, {0, 0, -1}, 72, 56, 8, 13, 0},
        {"longitudinal_left", {-12, 0, 13}, {-0.28, 0.96, 0}, {0.96, 0.28, 0}, 56, 0, 9, 10, 0},
        {"longitudinal_right", {12, 0, 13}, {-0.28, 0.96, 0}, {0.96, 0.28, 0}, 56, 0, 9, 10, 0},
        {"arcuate_left", {-53, 0, -13}, {0, 1, 0}, {1, 0, 0}, 72, 60, 9, 11, 0},
        {"arcuate_right", {53, 0, -13}, {0, 1, 0}, {-1, 0, 0}, 72, 60, 9, 11, 0},
        {"diagonal_a", {0, 0, -15}, {root, 0.5, 0}, {-0.5, root, 0}, 68, 0, 10, 9, 0},
        {"diagonal_b", {0, 0, -15}, {root, -0.5, 0}, {0.5, root, 0}, 68, 0, 10, 9, 0}};
    made->count = sizeof bundles / sizeof bundles[0];
    memcpy(made->bundles, bundles, sizeof bundles);
    made->waviness = 0.105;
    for (int d = 0; d < 3; d++)
        made->scale[d] = (double)made->shape[d] / shape[d];
}

static sluice_status check_numbers(const sluice_dwi_phantom *phantom) {
    const int64_t *shape = phantom->shape;
    if (shape_elements(3, shape) < 1 || shape_elements(3, shape) > MAX_PLACES)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a phantom has 1 to 2^28 voxels, not %" PRId64 " x %" PRId64
                           " x %" PRId64,
                           shape[0], shape[1], shape[2]);
    if (!(phantom->snr == 0 || phantom->snr >= 0.1))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the SNR is %g; give at least 0.1, or 0 for no noise", phantom->snr);
    if ((unsigned)phantom->layout > SLUICE_DWI_BRAIN ||
        (unsigned)phantom->angle_count > SLUICE_MAX_CROSSINGS)
        return sluice_fail(SLUICE_ERROR_INPUT, "give a layout, and at most %d crossings",
                           SLUICE_MAX_CROSSINGS);
    for (int i = 0; i < phantom->angle_count; i++) {
        double angle = phantom->angles[i];
        bool is_new = true;
        for (int j = 0; j < i; j++)
            is_new &= rint(phantom->angles[j]) != rint(angle);
        if (!(angle >= least_angle && angle <= 90 && is_new))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "there can be no%s crossing of %g degrees; give different angles "
                               "from %g to 90",
                               is_new ? "" : " second", angle, least_angle);
    }
    return SLUICE_OK;
}

static bool is_named(const bundle *path, const char *name) {
    return name && strcmp(path->name, name) == 0;
}

static sluice_status check_change(const layout *made, const char *name, double share) {
    char names[SLUICE_MAX_BUNDLES * sizeof made->bundles->name] = "";
    bool is_known = !name;
    for (int b = 0; b < made->count; b++) {
        is_known |= is_named(&made->bundles[b], name);
        APPEND(names, "%s%s", b ? ", " : "", made->bundles[b].name);
    }
    if (!is_known)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the phantom has no bundle \"%.60s\"; name one of %s", name, names);
    if (name && !(share > 0 && share <= 1))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%g of the bundle %s cannot be left; give a share above 0 and up to 1",
                           share, name);
    return SLUICE_OK;
}

sluice_status layout_create(const sluice_dwi_phantom *phantom, layout *made) {
    *made = (layout){0};
    SLUICE_TRY(check_numbers(phantom));
    memcpy(made->shape, phantom->shape, sizeof made->shape);
    if (phantom->layout == SLUICE_DWI_BRAIN)
        lay_brain(made);
    else
        lay_exhibits(phantom, made);
    for (int b = 0; b < made->count; b++)
        made->bundles[b].density = usual_density;
    SLUICE_TRY(check_change(made, phantom->weakened, phantom->strength));
    return check_change(made, phantom->thinned, phantom->thickness);
}

void layout_vary(layout *made, const sluice_dwi_phantom *phantom) {
    for (int b = 0; b < made->count; b++) {
        bundle *path = &made->bundles[b];
        uint32_t words[PHILOX_WORDS];
        philox(phantom->seed, 0, (uint64_t)FOR_BUNDLE << 56 | b, words);
        double width = (1 + subject_variation * bell_of(words[0])) *
                       (is_named(path, phantom->thinned) ? phantom->thickness : 1);
        path->half_width *= width;
        path->half_height *= width;
        path->density *= (1 + subject_variation * bell_of(words[1])) *
                         (is_named(path, phantom->weakened) ? phantom->strength : 1);
    }
}

sluice_status sluice_dwi_phantom_describe(const sluice_dwi_phantom *phantom,
                                          sluice_dwi_truth *truth) {
    *truth = (sluice_dwi_truth){.affine[3][3] = 1};
    layout made;
    SLUICE_TRY(layout_create(phantom, &made));
    for (int d = 0; d < 3; d++) {
        truth->affine[d][d] = voxel_side;
        truth->affine[d][3] = voxel_side * (double)(1 - made.shape[d]) / 2;
    }
    truth->bundle_count = made.count;
    for (int b = 0; b < made.count; b++)
        APPEND(truth->names[b], "%s", made.bundles[b].name);
    return SLUICE_OK;
}
