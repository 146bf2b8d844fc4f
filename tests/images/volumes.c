#include "volumes.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

volume volume_new(int i, int j, int k, int frames) {
    volume image = {{.sizeof_hdr = sizeof image.header,
                     .dim = {frames ? 4 : 3, (short)i, (short)j, (short)k,
                             (short)(frames ? frames : 1), 1, 1, 1},
                     .datatype = DT_FLOAT32,
                     .pixdim = {1, 2, 2, 2, 2},
                     .vox_offset = 352,
                     .xyzt_units = NIFTI_UNITS_MM | NIFTI_UNITS_SEC,
                     .qform_code = 1,
                     .sform_code = 4,
                     .qoffset_x = -10,
                     .qoffset_y = -20,
                     .qoffset_z = -30,
                     .srow_x = {2, 0, 0, -10},
                     .srow_y = {0, 2, 0, -20},
                     .srow_z = {0, 0, 2, -30},
                     .magic = "n+1"}};
    image.values = calloc(volume_count(&image), sizeof *image.values);
    return image;
}

int64_t volume_count(const volume *image) {
    const short *dim = image->header.dim;
    return (int64_t)dim[1] * dim[2] * dim[3] * dim[4] * dim[5];
}

void volume_randomise(const volume *image, uint64_t seed) {
    for (int64_t n = 0; n < volume_count(image); n++)
        image->values[n] = (double)(1 + random_below(&seed, 100));
}

static void reverse_each(void *numbers, size_t size, size_t count) {
    for (char *at = numbers; count-- > 0; at += size)
        for (size_t b = 0; b < size / 2; b++) {
            char first = at[b];
            at[b] = at[size - 1 - b];
            at[size - 1 - b] = first;
        }
}

#define STORE(code, type)                                                                          \
    case code:                                                                                     \
        memcpy(to, &(type){(type)value}, sizeof(type));                                            \
        return sizeof(type)

static size_t store_number(int datatype, double value, char *to) {
    switch (datatype) {
        STORE(DT_INT8, int8_t);
        STORE(DT_UINT8, uint8_t);
        STORE(DT_INT16, int16_t);
        STORE(DT_UINT16, uint16_t);
        STORE(DT_INT32, int32_t);
        STORE(DT_UINT32, uint32_t);
        STORE(DT_INT64, int64_t);
        STORE(DT_UINT64, uint64_t);
        STORE(DT_FLOAT64, double);
        STORE(DT_FLOAT128, long double);
    default:
        STORE(DT_FLOAT32, float);
    }
}

void save_file(const char *name, const void *bytes, size_t count, int gzip_members) {
    size_t parts = gzip_members ? gzip_members : 1;
    remove(name);
    for (size_t part = 0; part < parts; part++) {
        size_t first = count * part / parts, end = count * (part + 1) / parts;
        gzFile file = gzopen(name, gzip_members ? "ab1" : "abT");
        gzfwrite((const char *)bytes + first, 1, end - first, file);
        CU_ASSERT_EQUAL(gzclose(file), Z_OK);
    }
}

void volume_save(const volume *image, const char *name) {
    nifti_1_header header = image->header;
    const short *dim = image->header.dim;
    char *bytes = calloc(352 + volume_count(image) * sizeof(long double), 1), *at = bytes + 352;
    for (int t = 0, frames = dim[4] * dim[5]; t < frames; t++)
        for (int64_t n = 0; n < volume_count(image) / frames; n++) {
            int64_t i = n % dim[1], j = n / dim[1] % dim[2], k = n / dim[1] / dim[2];
            size_t size = store_number(
                header.datatype, image->values[((i * dim[2] + j) * dim[3] + k) * frames + t], at);
            reverse_each(at, size, image->big_endian);
            at += size;
        }
    bool is_pair = strstr(name, ".hdr");
    if (is_pair) {
        strcpy(header.magic, "ni1"); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
        header.vox_offset = 0;
    }
    memcpy(bytes, &header, sizeof header);
    if (image->big_endian) {
        reverse_each(bytes, 4, 1);
        reverse_each(bytes + offsetof(nifti_1_header, dim), 2, 8);
        reverse_each(bytes + offsetof(nifti_1_header, datatype), 2, 2);
        reverse_each(bytes + offsetof(nifti_1_header, pixdim), 4, 11);
        reverse_each(bytes + offsetof(nifti_1_header, qform_code), 2, 2);
        reverse_each(bytes + offsetof(nifti_1_header, quatern_b), 4, 18);
    }
    save_file(name, bytes, is_pair ? sizeof header : (size_t)(at - bytes), image->gzip_members);
    if (is_pair) {
        char other[64];
        snprintf(other, sizeof other, "%.*s.img%s", (int)strcspn(name, "."), name,
                 image->gzip_members ? ".gz" : "");
        save_file(other, bytes + 352, at - bytes - 352, image->gzip_members);
    }
    free(bytes);
}

void volume_finish(const volume *image, const char *name) {
    volume_save(image, name);
    free(image->values);
}

sluice_image *open_image(const char *name) {
    sluice_image *image = NULL;
    ASSERT_OK(sluice_image_open(name, SLUICE_IMAGE_SERIES, NULL, &image));
    return image;
}

double *array_values(sluice_array *array) {
    const int64_t *shape = sluice_array_extent(array)->shape;
    double *values = calloc(shape[0] * shape[1], sizeof *values);
    for (int64_t first = 0; first < shape[0]; first += 128) {
        sluice_box box = {{first, 0}, {first + 128 < shape[0] ? first + 128 : shape[0], shape[1]}};
        sluice_tile tile;
        sluice_hold *hold = NULL;
        ASSERT_OK(sluice_array_acquire(array, &box, SLUICE_READ, &tile, &hold));
        for (int64_t n = 0; n < tile.shape[0] * shape[1]; n++) {
            int64_t at = n / shape[1] * tile.strides[0] + n % shape[1] * tile.strides[1];
            values[first * shape[1] + n] =
                tile.type == SLUICE_F32 ? ((float *)tile.data)[at] : ((double *)tile.data)[at];
        }
        sluice_array_release(hold);
    }
    return values;
}

void check_array(const volume *image, const sluice_space *space, sluice_array *array) {
    const sluice_space_info *where = sluice_space_describe(space);
    const short *dim = image->header.dim;
    int64_t frames = (int64_t)dim[4] * dim[5], previous = -1, wrong = 0;
    CU_ASSERT_EQUAL_FATAL(sluice_array_extent(array)->shape[0], where->rows);
    CU_ASSERT_EQUAL_FATAL(sluice_array_extent(array)->shape[1], frames);
    double *values = array_values(array);
    for (int64_t row = 0; row < where->rows; row++) {
        const int32_t *v = where->voxels + 3 * row;
        int64_t place = ((int64_t)v[0] * dim[2] + v[1]) * dim[3] + v[2];
        wrong += place <= previous;
        previous = place;
        for (int64_t t = 0; t < frames; t++) {
            double got = values[row * frames + t], wanted = image->values[place * frames + t];
            wrong += got != wanted && !(isnan(got) && isnan(wanted));
        }
    }
    CU_ASSERT_EQUAL(wrong, 0);
    free(values);
    ASSERT_OK(sluice_array_destroy(array));
}

sluice_space *space_of(const char *name, const char *mask) {
    sluice_image *image = open_image(name), *overlay = mask ? open_image(mask) : NULL;
    sluice_space *space = NULL;
    ASSERT_OK(sluice_space_create(image, &space));
    if (mask)
        ASSERT_OK(sluice_space_mask(context, space, overlay, false));
    sluice_image_close(image);
    sluice_image_close(overlay);
    return space;
}

sluice_status read_run(const char *name, sluice_space *space, sluice_array **array) {
    sluice_image *image = open_image(name);
    sluice_status status =
        sluice_image_read_rows(context, &(const sluice_image *){image}, 1, space, array);
    sluice_image_close(image);
    return status;
}

int64_t check_rows(const volume *image, const char *name, const char *mask) {
    sluice_space *space = space_of(name, mask);
    sluice_array *array = NULL;
    ASSERT_OK(read_run(name, space, &array));
    check_array(image, space, array);
    int64_t rows = sluice_space_describe(space)->rows;
    sluice_space_destroy(space);
    return rows;
}

void assert_refused(const char *name, const char *words) {
    sluice_image *image = NULL;
    ASSERT_FAILS(sluice_image_open(name, SLUICE_IMAGE_SERIES, NULL, &image), SLUICE_ERROR_INPUT,
                 words);
    CU_ASSERT_PTR_NULL(image);
    sluice_image_close(image);
}
