#include "boxes.h"

#include <stdlib.h>

const int64_t zero_index[SLUICE_MAX_RANK] = {0};

int64_t shape_elements(int rank, const int64_t *shape) {
    int64_t product = 1;
    bool empty = false;
    for (int d = 0; d < rank; d++) {
        if (shape[d] < 0 || shape[d] > MAX_ELEMENTS / product)
            return -1;
        product *= most(shape[d], 1);
        empty |= shape[d] == 0;
    }
    return empty ? 0 : product;
}

int64_t stored_bytes(const sluice_extent *extent) {
    return shape_elements(extent->rank, extent->shape) * sluice_type_size(extent->type);
}

void shape_reverse(int rank, int64_t *shape) {
    for (int d = 0; d < rank / 2; d++) {
        int64_t length = shape[d];
        shape[d] = shape[rank - 1 - d];
        shape[rank - 1 - d] = length;
    }
}

void shape_fit(int rank, const int64_t *shape, int64_t elements, int64_t *fitted) {
    for (int d = rank - 1; d >= 0; d--) {
        fitted[d] = most(least(shape[d], elements), 1);
        elements /= fitted[d];
    }
}

void dense_strides(int rank, const int64_t *shape, int64_t *strides) {
    int64_t stride = 1;
    for (int d = rank - 1; d >= 0; d--) {
        strides[d] = stride;
        stride *= shape[d];
    }
}

void box_shape(int rank, const sluice_box *box, int64_t *shape) {
    for (int d = 0; d < rank; d++)
        shape[d] = box->hi[d] - box->lo[d];
}

void *reversed_copy(const sluice_extent *extent, const void *values) {
    sluice_extent reversed = *extent;
    int64_t from_strides[SLUICE_MAX_RANK], to_strides[SLUICE_MAX_RANK];
    shape_reverse(extent->rank, reversed.shape);
    dense_strides(extent->rank, extent->shape, from_strides);
    dense_strides(extent->rank, reversed.shape, to_strides);
    shape_reverse(extent->rank, to_strides);
    void *copy = malloc(most(stored_bytes(extent), 1));
    if (copy && stored_bytes(extent) > 0)
        sluice_copy_strided(extent, copy, to_strides, values, from_strides);
    return copy;
}

int64_t index_offset(int rank, const int64_t *index, const int64_t *origin,
                     const int64_t *strides) {
    int64_t offset = 0;
    for (int d = 0; d < rank; d++)
        offset += (index[d] - origin[d]) * strides[d];
    return offset;
}

bool indptr_rises(const int64_t *indptr, int64_t rows, int64_t count) {
    bool rises = indptr[0] == 0 && indptr[rows] == count;
    for (int64_t row = 0; row < rows; row++)
        rises &= indptr[row] <= indptr[row + 1];
    return rises;
}

static void move_to_cell(grid_walk *walk, int axis, int64_t corner) {
    walk->corner[axis] = corner;
    walk->piece.lo[axis] = most(corner, walk->box.lo[axis]);
    walk->piece.hi[axis] = least(corner + walk->step[axis], walk->box.hi[axis]);
}

int64_t rows_that_fit(const int64_t *indptr, int64_t first, int64_t rows, int64_t entries) {
    int64_t end = first;
    while (end < rows && indptr[end + 1] - indptr[first] <= entries)
        end++;
    return end;
}

grid_walk grid_walk_start(int rank, const sluice_box *box, const int64_t *origin,
                          const int64_t *step) {
    grid_walk walk = {.rank = rank, .box = *box};
    for (int d = 0; d < rank; d++) {
        walk.step[d] = step[d];
        walk.first_corner[d] = box->lo[d] - (box->lo[d] - origin[d]) % step[d];
        move_to_cell(&walk, d, walk.first_corner[d]);
    }
    return walk;
}

grid_walk index_walk_start(int rank, const sluice_box *box) {
    static const int64_t single[SLUICE_MAX_RANK] = {1, 1, 1, 1, 1};
    return grid_walk_start(rank, box, box->lo, single);
}

void grid_walk_next(grid_walk *walk) {
    for (int d = walk->rank - 1; d >= 0; d--) {
        if (walk->piece.hi[d] < walk->box.hi[d]) {
            move_to_cell(walk, d, walk->piece.hi[d]);
            return;
        }
        move_to_cell(walk, d, walk->first_corner[d]);
    }
    walk->done = true;
}

sluice_store_request request_part(const sluice_store_request *request, const sluice_extent *extent,
                                  const sluice_box *part) {
    int64_t offset = index_offset(extent->rank, part->lo, request->box.lo, request->strides);
    sluice_store_request narrowed = *request;
    narrowed.box = *part;
    narrowed.data = (char *)request->data + offset * sluice_type_size(extent->type);
    return narrowed;
}

sluice_status array_over_store(sluice_context *context, const sluice_extent *extent,
                               const sluice_store *store, bool reversed, sluice_array **array) {
    sluice_array *root = NULL;
    sluice_status status = sluice_array_from_store(context, extent, store, &root);
    if (status != SLUICE_OK) {
        store->close(store->self);
        return status;
    }
    if (!reversed) {
        *array = root;
        return SLUICE_OK;
    }
    int axes[SLUICE_MAX_RANK];
    for (int d = 0; d < extent->rank; d++)
        axes[d] = extent->rank - 1 - d;
    status = sluice_array_view(root, NULL, axes, array);
    sluice_array_destroy(root);
    return status;
}
