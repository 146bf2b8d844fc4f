/* Seeded fields on grids. What depends on one axis alone is tabulated for each block of cells. */
#include "boxes.h"
#include "fill.h"
#include <philox.h>

#include <math.h>
#include <sluice/datasets.h>
#include <sluice/monitor.h>

enum { AXES = 3, BLOCK = 64, MODES = 4, MAX_WAVES = 3, FORKS = 3, BRANCHES = 1 << FORKS };

/* The high half of Philox's counter. */
enum { NOISE_STREAM, MODE_STREAM, VESSEL_STREAM };

/* They add up to 1. */
static const double amplitudes[MODES] = {0.4, 0.3, 0.2, 0.1};
static const double source_mean = 0.25;

typedef struct {
    sluice_field wanted;
    int rank;
    int64_t shape[AXES]; /* 1 past the rank */
    double offset;       /* added to a source */
} recipe;

/* A place along an axis, from 0 to 1. */
static double cell_centre(const recipe *field, int axis, int64_t index) {
    return ((double)index + 0.5) / (double)field->shape[axis];
}

/* A whole number of waves, so that the field is smooth across periodic faces too. */
typedef struct {
    int64_t count;
    double phase;
} waves;

static waves draw_waves(const recipe *field, int stream, int which, int axis) {
    uint32_t words[PHILOX_WORDS];
    philox(field->wanted.seed, (uint64_t)which * AXES + axis, stream, words);
    return (waves){1 + words[0] % MAX_WAVES, words[1] * 0x1p-32};
}

static double wave_at(waves along, double place) {
    return sin(2 * M_PI * ((double)along.count * place + along.phase));
}

/* In [-2^23, 2^23). Whole numbers have the same sum in any order. */
static int64_t noise_of(uint32_t word) {
    return (int64_t)(word >> 8) - (1 << 23);
}

static double mean_of_noise(const recipe *field, int threads) {
    int64_t cells = shape_elements(AXES, field->shape), sum = 0;
#pragma omp parallel for schedule(static) num_threads(threads) reduction(+ : sum)
    for (int64_t first = 0; first < cells; first += PHILOX_WORDS) {
        uint32_t words[PHILOX_WORDS];
        philox(field->wanted.seed, first / PHILOX_WORDS, NOISE_STREAM, words);
        for (int i = 0; i < PHILOX_WORDS; i++)
            sum += first + i < cells ? noise_of(words[i]) : 0;
    }
    return (double)sum * 0x1p-23 / (double)cells;
}

/* Waves cancel, unless an axis is so short that every cell meets them at the same phase. */
static double mean_of_modes(const recipe *field) {
    double mean = 0;
    for (int mode = 0; mode < MODES; mode++) {
        double product = amplitudes[mode];
        for (int d = 0; d < field->rank; d++) {
            waves along = draw_waves(field, MODE_STREAM, mode, d);
            product *= along.count % field->shape[d] ? 0 : wave_at(along, cell_centre(field, d, 0));
        }
        mean += product;
    }
    return mean;
}

typedef struct {
    const recipe *field;
    int64_t origin[AXES], shape[AXES];
    double modes[AXES][BLOCK][MODES];
    double centres[BLOCK][BRANCHES][AXES]; /* of the vessels in each cross-section, in cells */
    double radii[BLOCK][AXES];
    int64_t drawn; /* which call of Philox gave `noise` */
    uint32_t noise[PHILOX_WORDS];
} block;

static void tabulate_modes(block *part) {
    const recipe *field = part->field;
    for (int d = 0; d < AXES; d++)
        for (int mode = 0; mode < MODES; mode++) {
            waves along = draw_waves(field, MODE_STREAM, mode, d);
            for (int64_t i = 0; i < part->shape[d]; i++)
                part->modes[d][i][mode] =
                    d < field->rank ? wave_at(along, cell_centre(field, d, part->origin[d] + i))
                                    : 1;
        }
}

/* One trunk runs along the first axis, and forks along each of the others in turn. */
static double branch_centre(const recipe *field, int branch, int axis, double place) {
    static const double spreads[2][FORKS] = {{0.22, 0.11, 0.055}, {0.22, 0.24, 0.11}};
    double centre = 0.5 + 0.02 * wave_at(draw_waves(field, VESSEL_STREAM, 0, axis), place);
    for (int fork = 0; fork < FORKS; fork++) {
        double done = fmin(fmax((place - 0.1 - 0.25 * fork) / 0.35, 0), 1);
        double spread = spreads[field->rank - 2][fork] * done * done * (3 - 2 * done);
        if (axis == 1 + fork % (field->rank - 1))
            centre += branch >> fork & 1 ? spread : -spread;
    }
    return centre;
}

static void tabulate_vessels(block *part) {
    const recipe *field = part->field;
    for (int64_t i = 0; i < part->shape[0]; i++)
        for (int d = 1; d < field->rank; d++) {
            double place = cell_centre(field, 0, part->origin[0] + i);
            double length = (double)field->shape[d];
            /* Wide enough on a coarse grid for neighbouring cross-sections to share a face. */
            double least_radius = 1 + length / (double)field->shape[0];
            part->radii[i][d] = fmax((0.11 - 0.08 * place) * length, least_radius);
            for (int branch = 0; branch < BRANCHES; branch++)
                part->centres[i][branch][d] = branch_centre(field, branch, d, place) * length - 0.5;
        }
}

static bool is_in_vessel(const block *part, const int64_t *at) {
    bool inside = false;
    for (int branch = 0; branch < BRANCHES; branch++) {
        double sum = 0;
        for (int d = 1; d < part->field->rank; d++) {
            double away = ((double)(part->origin[d] + at[d]) - part->centres[at[0]][branch][d]) /
                          part->radii[at[0]][d];
            sum += away * away;
        }
        inside |= sum <= 1;
    }
    return inside;
}

/* In [-1, 1]. */
static double smooth_value(const block *part, const int64_t *at) {
    double sum = 0;
    for (int mode = 0; mode < MODES; mode++)
        sum += amplitudes[mode] * part->modes[0][at[0]][mode] * part->modes[1][at[1]][mode] *
               part->modes[2][at[2]][mode];
    return sum;
}

static double noise_value(block *part, const int64_t *at) {
    int64_t cell = 0;
    for (int d = 0; d < AXES; d++)
        cell = cell * part->field->shape[d] + part->origin[d] + at[d];
    if (part->drawn != cell / PHILOX_WORDS) {
        part->drawn = cell / PHILOX_WORDS;
        philox(part->field->wanted.seed, part->drawn, NOISE_STREAM, part->noise);
    }
    return (double)noise_of(part->noise[cell % PHILOX_WORDS]) * 0x1p-23;
}

/* From the middle of the first axis's low face, in lengths of the grid, and warped by the waves. */
static double uneven_distance(const block *part, const int64_t *at) {
    double sum = 0;
    for (int d = 0; d < AXES; d++) {
        double away = cell_centre(part->field, d, part->origin[d] + at[d]) - (d ? 0.5 : 0);
        sum += away * away;
    }
    return sqrt(sum) * (1 + 0.3 * smooth_value(part, at));
}

static double value_at(block *part, const int64_t *at) {
    const double crater_radius = 0.3, rim = 0.05, bump_radius = 0.35;
    const sluice_field *wanted = &part->field->wanted;
    if (wanted->kind == SLUICE_FIELD_CRATER)
        return fmin(fmax((crater_radius - uneven_distance(part, at)) / rim, 0), 1);
    if (wanted->kind == SLUICE_FIELD_BUMP)
        return exp(-pow(uneven_distance(part, at) / bump_radius, 2));
    if (wanted->kind == SLUICE_FIELD_VESSELS)
        return is_in_vessel(part, at);
    if (wanted->kind == SLUICE_FIELD_COEFFICIENT)
        return pow(wanted->contrast, (1 + smooth_value(part, at)) / 2);
    return smooth_value(part, at) + wanted->noise * noise_value(part, at) + part->field->offset;
}

static void store_value(const sluice_tile *tile, int64_t offset, double value) {
    if (tile->type == SLUICE_F64)
        ((double *)tile->data)[offset] = value;
    else if (tile->type == SLUICE_F32)
        ((float *)tile->data)[offset] = (float)value;
    else
        ((uint8_t *)tile->data)[offset] = (uint8_t)value;
}

/* `number` counts the tile's blocks in row-major order. */
static void fill_block(const recipe *field, const sluice_tile *tile, int64_t number) {
    block part;
    part.field = field;
    part.drawn = -1;
    int64_t strides[AXES], first = 0;
    for (int d = AXES - 1; d >= 0; d--) {
        int64_t length = d < tile->rank ? tile->shape[d] : 1;
        int64_t start = number % divide_up(length, BLOCK) * BLOCK;
        number /= divide_up(length, BLOCK);
        strides[d] = d < tile->rank ? tile->strides[d] : 0;
        part.origin[d] = d < tile->rank ? tile->origin[d] + start : 0;
        part.shape[d] = least(BLOCK, length - start);
        first += start * strides[d];
    }
    if (field->wanted.kind == SLUICE_FIELD_VESSELS)
        tabulate_vessels(&part);
    else
        tabulate_modes(&part);
    int inner = strides[0] == 1 ? 0 : AXES - 1, outer = AXES - 1 - inner;
    int64_t at[AXES];
    for (at[outer] = 0; at[outer] < part.shape[outer]; at[outer]++)
        for (at[1] = 0; at[1] < part.shape[1]; at[1]++)
            for (at[inner] = 0; at[inner] < part.shape[inner]; at[inner]++)
                store_value(tile,
                            first + at[0] * strides[0] + at[1] * strides[1] + at[2] * strides[2],
                            value_at(&part, at));
}

static sluice_status fill_tile(const sluice_call *call) {
    const sluice_tile *tile = &call->tiles[0];
    int64_t blocks = 1;
    for (int d = 0; d < tile->rank; d++)
        blocks *= divide_up(tile->shape[d], BLOCK);
#pragma omp parallel for schedule(static) num_threads(call->threads)
    for (int64_t number = 0; number < blocks; number++)
        fill_block(call->arguments, tile, number);
    return SLUICE_OK;
}

static sluice_status check_field(const sluice_extent *extent, const sluice_field *field) {
    bool vessels = field->kind == SLUICE_FIELD_VESSELS;
    if ((unsigned)field->kind > SLUICE_FIELD_BUMP)
        return sluice_fail(SLUICE_ERROR_INPUT, "there is no kind of field %d", (int)field->kind);
    if (extent->rank > AXES || (vessels && extent->rank < 2))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s 3 axes, not %d",
                           vessels ? "vessels need 2 or" : "a field needs 1 to", extent->rank);
    if (extent->type != SLUICE_F32 && extent->type != SLUICE_F64 &&
        !(vessels && extent->type == SLUICE_U8))
        return sluice_fail(SLUICE_ERROR_INPUT, "a field is of f32 or f64, or for vessels of u8");
    /* Within f32, with room to spare. */
    if (field->kind == SLUICE_FIELD_COEFFICIENT &&
        !(field->contrast >= 1 && field->contrast <= 1e30))
        return sluice_fail(SLUICE_ERROR_INPUT, "the contrast is %g; give one from 1 to 1e30",
                           field->contrast);
    if (field->kind == SLUICE_FIELD_SOURCE && !(field->noise >= 0 && field->noise <= 1e30))
        return sluice_fail(SLUICE_ERROR_INPUT, "the noise is %g; give one from 0 to 1e30",
                           field->noise);
    return SLUICE_OK;
}

sluice_status sluice_generate_field(sluice_context *context, sluice_array *array,
                                    const sluice_field *field) {
    static const sluice_operation generate = {.name = "generate", .cpu = fill_tile};
    const sluice_extent *extent = sluice_array_extent(array);
    SLUICE_TRY(check_field(extent, field));
    recipe made = {*field, extent->rank, {1, 1, 1}, source_mean};
    for (int d = 0; d < extent->rank; d++)
        made.shape[d] = extent->shape[d];
    if (field->kind == SLUICE_FIELD_SOURCE && field->zero_mean &&
        shape_elements(AXES, made.shape) > 0)
        made.offset =
            -mean_of_modes(&made) -
            field->noise * mean_of_noise(&made, sluice_device_describe(context, CPU).cores);
    return fill_array(context, array, &(filling){&generate, &made, sizeof made, NULL});
}
