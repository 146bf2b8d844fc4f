/* Seeded matrices. One Philox call, keyed by the seed and counted by row and column, gives four
 * neighbours in a row, or two where each needs 53 bits. */
#include "boxes.h"
#include "fill.h"
#include <philox.h>

#include <math.h>
#include <sluice/datasets.h>

/* A patch is made row by row in the cache, and then copied in whatever order the tile has. */
enum { PATCH_ROWS = 16, PATCH_COLUMNS = 512, WORDS = PHILOX_WORDS };

typedef struct {
    sluice_distribution distribution;
    uint64_t seed;
    int64_t order; /* of a square matrix */
} recipe;

static void draw_words(uint64_t seed, uint64_t row, uint64_t first_call, int64_t calls,
                       uint32_t *restrict words) {
    for (int64_t i = 0; i < calls; i++)
        philox(seed, first_call + i, row, words + WORDS * i);
}

/* In [-1, 1), on a grid that the type holds exactly. */
static void draw_uniform(uint64_t seed, sluice_type type, int64_t row, int64_t column,
                         int64_t count, double *restrict values) {
    uint32_t words[2 * PATCH_COLUMNS] = {0};
    if (type == SLUICE_F32) {
        draw_words(seed, row, column / WORDS, count / WORDS, words);
        for (int64_t i = 0; i < count; i++)
            values[i] = (int32_t)(words[i] >> 7) * 0x1p-24 - 1;
    } else {
        draw_words(seed, row, 2 * column / WORDS, 2 * count / WORDS, words);
        for (int64_t i = 0; i < count; i++)
            values[i] = (int32_t)(words[2 * i] >> 1) * 0x1p-30 - 1 +
                        (int32_t)(words[2 * i + 1] >> 9) * 0x1p-53;
    }
}

static void draw_integers(uint64_t seed, int64_t row, int64_t column, int64_t count,
                          double *restrict values) {
    uint32_t words[PATCH_COLUMNS] = {0};
    draw_words(seed, row, column / WORDS, count / WORDS, words);
    for (int64_t i = 0; i < count; i++)
        values[i] = (int32_t)((uint64_t)words[i] * 9 >> 32) - 4;
}

/* The same at (row, column) as at (column, row), in [-1, 1) and exact in f32. */
static double draw_symmetric(uint64_t seed, int64_t row, int64_t column) {
    uint32_t words[WORDS];
    philox(seed, least(row, column), most(row, column), words);
    return (int32_t)(words[0] >> 7) * 0x1p-24 - 1;
}

static void box_muller(double *values, int64_t count) {
    for (int64_t i = 0; i + 1 < count; i += 2) {
        double radius = sqrt(-2 * log((1 - values[i]) / 2)), angle = M_PI * values[i + 1];
        values[i] = radius * cos(angle);
        values[i + 1] = radius * sin(angle);
    }
}

/* `column` and `count` are multiples of WORDS. */
static void draw_row(const recipe *wanted, sluice_type type, int64_t row, int64_t column,
                     int64_t count, double *restrict values) {
    switch (wanted->distribution) {
    case SLUICE_UNIFORM:
    case SLUICE_NORMAL:
        draw_uniform(wanted->seed, type, row, column, count, values);
        if (wanted->distribution == SLUICE_NORMAL)
            box_muller(values, count);
        break;
    case SLUICE_INTEGERS:
        draw_integers(wanted->seed, row, column, count, values);
        break;
    case SLUICE_IDENTITY:
        for (int64_t i = 0; i < count; i++)
            values[i] = column + i == row;
        break;
    case SLUICE_POSITIVE_DEFINITE:
        for (int64_t i = 0; i < count; i++)
            values[i] = column + i == row ? (double)wanted->order
                                          : draw_symmetric(wanted->seed, row, column + i);
    }
}

/* The patch starts at the array's index (row, column), which may be left of the tile. */
static void fill_patch(const recipe *wanted, const sluice_tile *tile, int64_t row, int64_t column) {
    union {
        double f64[PATCH_ROWS][PATCH_COLUMNS];
        float f32[PATCH_ROWS][PATCH_COLUMNS];
    } patch;
    int64_t rows = least(PATCH_ROWS, tile->origin[0] + tile->shape[0] - row);
    int64_t columns = least(PATCH_COLUMNS, tile->origin[1] + tile->shape[1] - column);
    int64_t drawn = round_up(columns, WORDS);
    for (int64_t r = 0; r < rows; r++) {
        double wide[PATCH_COLUMNS];
        double *values = tile->type == SLUICE_F64 ? patch.f64[r] : wide;
        draw_row(wanted, tile->type, row + r, column, drawn, values);
        if (tile->type == SLUICE_F32)
            for (int64_t c = 0; c < drawn; c++)
                patch.f32[r][c] = (float)wide[c];
    }
    static const int64_t patch_strides[SLUICE_MAX_RANK] = {PATCH_COLUMNS, 1};
    int64_t size = sluice_type_size(tile->type), skipped = most(tile->origin[1] - column, 0);
    int64_t first[] = {row, column + skipped};
    sluice_extent part = {tile->type, 2, {rows, columns - skipped}};
    sluice_copy_strided(
        &part, (char *)tile->data + index_offset(2, first, tile->origin, tile->strides) * size,
        tile->strides, (const char *)&patch + skipped * size, patch_strides);
}

static sluice_status fill_tile(const sluice_call *call) {
    const sluice_tile *tile = &call->tiles[0];
    int64_t top = tile->origin[0], left = tile->origin[1] / WORDS * WORDS;
    int64_t bottom = top + tile->shape[0], right = tile->origin[1] + tile->shape[1];
#pragma omp parallel for collapse(2) schedule(static) num_threads(call->threads)
    for (int64_t row = top; row < bottom; row += PATCH_ROWS)
        for (int64_t column = left; column < right; column += PATCH_COLUMNS)
            fill_patch(call->arguments, tile, row, column);
    return SLUICE_OK;
}

static const sluice_operation generate = {.name = "generate", .cpu = fill_tile};

sluice_status sluice_generate(sluice_context *context, sluice_array *array,
                              sluice_distribution distribution, uint64_t seed) {
    const sluice_extent *extent = sluice_array_extent(array);
    if (extent->rank != 2 || (extent->type != SLUICE_F32 && extent->type != SLUICE_F64))
        return sluice_fail(SLUICE_ERROR_INPUT, "only a 2-D array of f32 or f64 can be generated");
    if ((unsigned)distribution > SLUICE_POSITIVE_DEFINITE)
        return sluice_fail(SLUICE_ERROR_INPUT, "there is no distribution %d", (int)distribution);
    if (distribution == SLUICE_POSITIVE_DEFINITE && extent->shape[0] != extent->shape[1])
        return sluice_fail(SLUICE_ERROR_INPUT, "a positive definite matrix must be square");
    recipe wanted = {distribution, seed, extent->shape[0]};
    return fill_array(context, array, &(filling){&generate, &wanted, sizeof wanted, NULL});
}
