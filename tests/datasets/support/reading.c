#include "reading.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { SEEDED_BOXES = 4 };

sluice_context *context_with(const char *devices, int64_t host_memory) {
    sluice_settings settings = sluice_settings_default();
    settings.devices = devices;
    settings.host_memory = host_memory;
    settings.device_memory = 64 * MIB;
    sluice_context *context = NULL;
    ASSERT_OK(sluice_context_create(&settings, &context));
    return context;
}

sluice_context *shared_context(void) {
    static sluice_context *context;
    if (!context)
        context = context_with("cpu", 512 * MIB);
    return context;
}

sluice_status open_named(sluice_context *context, const char *name,
                         const sluice_input_options *options, sluice_type type,
                         sluice_array **array) {
    sluice_dataset_info info;
    SLUICE_TRY(sluice_dataset_describe(name, SLUICE_ANY_RANK, options, &info));
    sluice_status status = sluice_dataset_open(context, &info, type, array);
    sluice_dataset_info_free(&info);
    return status;
}

static int64_t volume(int rank, const int64_t *shape) {
    int64_t count = 1;
    for (int d = 0; d < rank; d++)
        count *= shape[d];
    return count;
}

/* The offset of the element that comes `nth` in the row-major order of `shape`. */
static int64_t nth_offset(int rank, const int64_t *shape, const int64_t *strides, int64_t nth) {
    int64_t offset = 0;
    for (int d = 0; d < rank; d++)
        offset += nth / volume(rank - 1 - d, shape + d + 1) % shape[d] * strides[d];
    return offset;
}

static double tile_element(const sluice_tile *tile, int64_t offset) {
    switch (tile->type) {
    case SLUICE_F32:
        return ((const float *)tile->data)[offset];
    case SLUICE_U8:
        return ((const uint8_t *)tile->data)[offset];
    case SLUICE_I32:
        return ((const int32_t *)tile->data)[offset];
    case SLUICE_I64:
        return (double)((const int64_t *)tile->data)[offset];
    default:
        return ((const double *)tile->data)[offset];
    }
}

double *array_values(sluice_array *array, const sluice_box *box) {
    sluice_tile tile;
    sluice_hold *hold = NULL;
    ASSERT_OK(sluice_array_acquire(array, box, SLUICE_READ, &tile, &hold));
    int64_t count = volume(tile.rank, tile.shape);
    double *values = calloc(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = tile_element(&tile, nth_offset(tile.rank, tile.shape, tile.strides, i));
    sluice_array_release(hold);
    return values;
}

double *input_values(const char *name, const sluice_input_options *options) {
    sluice_array *array = NULL;
    ASSERT_OK(open_named(shared_context(), name, options, SLUICE_F64, &array));
    double *values = array_values(array, NULL);
    ASSERT_OK(sluice_array_destroy(array));
    return values;
}

sluice_status try_reading(const char *name, const sluice_input_options *options) {
    sluice_array *array = NULL;
    SLUICE_TRY(open_named(shared_context(), name, options, SLUICE_F64, &array));
    sluice_tile tile;
    sluice_hold *hold = NULL;
    sluice_status status = sluice_array_acquire(array, NULL, SLUICE_READ, &tile, &hold);
    if (status == SLUICE_OK)
        sluice_array_release(hold);
    sluice_array_destroy(array);
    return status;
}

static bool agrees(const char *name, int64_t index, double found, double expected) {
    if (found == expected || (isnan(found) && isnan(expected)))
        return true;
    printf("\n%s: element %" PRId64 " is %.17g, not %.17g\n", name, index, found, expected);
    return false;
}

void assert_values(const char *name, const sluice_input_options *options, const double *expected,
                   int64_t count) {
    sluice_dataset_info info = described(name, options);
    CU_ASSERT_EQUAL_FATAL(volume(info.rank, info.shape), count);
    double *found = input_values(name, options);
    for (int64_t i = 0; i < count; i++)
        CU_ASSERT(agrees(name, i, found[i], expected[i]));
    free(found);
}

static sluice_box choose_box(const sluice_extent *extent, bool whole) {
    static uint64_t state = 7;
    sluice_box box = {0};
    for (int d = 0; d < extent->rank; d++) {
        int64_t length = extent->shape[d];
        box.lo[d] = whole ? 0 : random_below(&state, length);
        box.hi[d] = whole ? length : length - random_below(&state, length - box.lo[d]);
    }
    return box;
}

static void compare_box(const char *name, sluice_array *array, const sluice_box *box,
                        const double *stored, bool reversed) {
    const sluice_extent *extent = sluice_array_extent(array);
    int rank = extent->rank;
    int64_t shape[SLUICE_MAX_RANK] = {0}, strides[SLUICE_MAX_RANK] = {0};
    for (int d = 0; d < rank; d++) {
        shape[d] = box->hi[d] - box->lo[d];
        strides[d] =
            reversed ? volume(d, extent->shape) : volume(rank - 1 - d, extent->shape + d + 1);
        stored += box->lo[d] * strides[d];
    }
    double *found = array_values(array, box);
    bool same = true;
    for (int64_t i = 0, count = volume(rank, shape); i < count && same; i++) {
        double expected = stored[nth_offset(rank, shape, strides, i)];
        same = agrees(name, i, found[i], extent->type == SLUICE_F32 ? (float)expected : expected);
    }
    CU_ASSERT(same);
    free(found);
}

void assert_matches_hdf5(const char *name, const sluice_input_options *options, sluice_type type,
                         bool reversed) {
    sluice_dataset_info info;
    ASSERT_OK(sluice_dataset_describe(name, SLUICE_ANY_RANK, options, &info));
    double *stored = reference_values(info.file, info.path);
    for (int i = 0; i <= SEEDED_BOXES; i++) {
        sluice_array *array = NULL; /* a new one each time, so that nothing comes from the cache */
        ASSERT_OK(sluice_dataset_open(shared_context(), &info, type, &array));
        sluice_box box = choose_box(sluice_array_extent(array), i == 0);
        compare_box(name, array, &box, stored, reversed);
        ASSERT_OK(sluice_array_destroy(array));
    }
    free(stored);
    sluice_dataset_info_free(&info);
}

sluice_dataset_info described(const char *name, const sluice_input_options *options) {
    sluice_dataset_info info;
    ASSERT_OK(sluice_dataset_describe(name, SLUICE_ANY_RANK, options, &info));
    sluice_dataset_info kept = info;
    kept.file = kept.path = NULL;
    sluice_dataset_info_free(&info);
    return kept;
}
