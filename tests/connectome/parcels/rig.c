#include "rig.h"

void fill_box(brain *mask, int64_t i, int64_t j, int64_t k, int64_t percent, uint64_t *seed) {
    mask->rows = 0;
    mask->is_nested = false;
    mask->smoothing = 0;
    for (int64_t at = 0; at < i * j * k; at++)
        if (random_below(seed, 100) < percent) {
            int32_t *voxel = mask->voxels[mask->rows++];
            voxel[0] = (int32_t)(at / (j * k));
            voxel[1] = (int32_t)(at / k % j);
            voxel[2] = (int32_t)(at % k);
        }
}

bool do_touch(const brain *mask, int64_t row, int64_t other) {
    const int32_t *a = mask->voxels[row], *b = mask->voxels[other];
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) == 1;
}

matrix new_matrix(int64_t rows, int64_t columns) {
    size_t cells = rows * columns;
    return (matrix){rows,
                    columns,
                    calloc(cells, sizeof(float)),
                    calloc(cells, sizeof(float)),
                    calloc(cells, sizeof(int32_t)),
                    calloc(cells, sizeof(int32_t)),
                    calloc(rows + 1, sizeof(int64_t))};
}

void free_matrix(matrix *x) {
    void *const parts[] = {x->values, x->data, x->indices, x->counts, x->indptr};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++)
        free(parts[i]);
}

int octant_of(const brain *mask, int64_t row) {
    const int32_t *voxel = mask->voxels[row];
    return voxel[0] / 4 * 4 + voxel[1] / 4 * 2 + voxel[2] / 4;
}

matrix planted_matrix(const brain *mask, int64_t within, int64_t between, uint64_t *seed) {
    int64_t rows = mask->rows;
    matrix x = new_matrix(rows, rows);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < i; j++)
            if (random_below(seed, 100) <
                (octant_of(mask, i) == octant_of(mask, j) ? within : between))
                x.values[i * rows + j] = x.values[j * rows + i] =
                    (float)(1 + random_below(seed, 50));
    return x;
}

static sluice_array *wrap(sluice_context *context, sluice_extent extent, const void *data,
                          const int64_t *strides) {
    sluice_array *array = NULL;
    if (extent.shape[0] > 0)
        ASSERT_OK(sluice_array_wrap(context, &extent, data, strides, SLUICE_READ, &array));
    return array;
}

sluice_profiles profiles_of(sluice_context *context, matrix *x, form as) {
    sluice_profiles made = {.name = "x", .columns = x->columns, .upper = as == UPPER};
    if (as == DENSE || as == DENSE_BY_COLUMN) {
        made.data = wrap(context, (sluice_extent){SLUICE_F32, 2, {x->rows, x->columns}}, x->values,
                         as == DENSE ? NULL : (const int64_t[]){1, x->rows});
        return made;
    }
    int64_t count = 0;
    for (int64_t row = 0; row < x->rows; x->indptr[++row] = count)
        for (int64_t column = made.upper ? row + 1 : 0; column < x->columns; column++) {
            float value = x->values[row * x->columns + column];
            x->indices[count] = (int32_t)column;
            x->data[count] = value;
            x->counts[count] = (int32_t)value;
            count += value != 0;
        }
    made.indptr = x->indptr;
    made.indices = wrap(context, (sluice_extent){SLUICE_I32, 1, {count}}, x->indices, NULL);
    made.data = wrap(context, (sluice_extent){made.upper ? SLUICE_F32 : SLUICE_I32, 1, {count}},
                     made.upper ? (void *)x->data : (void *)x->counts, NULL);
    return made;
}

sluice_status parcellate_group(sluice_context *context, brain *mask,
                               const sluice_profiles *subjects, int64_t subject_count, int64_t k) {
    mask->found = (sluice_parcels){
        .labels = mask->labels, .sizes = mask->sizes, .homogeneities = mask->homogeneities};
    const sluice_parcellation asked = {subjects, subject_count,   mask->voxels[0], mask->rows,
                                       k,        mask->is_nested, mask->smoothing};
    sluice_status status = sluice_parcellate(context, &asked, &mask->found);
    for (int64_t i = 0; i < subject_count; i++) {
        sluice_array_destroy(subjects[i].data);
        sluice_array_destroy(subjects[i].indices);
    }
    return status;
}

sluice_status parcellate(sluice_context *context, brain *mask, matrix *x, form as, int64_t k) {
    sluice_profiles subject = profiles_of(context, x, as);
    return parcellate_group(context, mask, &subject, 1, k);
}
