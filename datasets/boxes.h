/* Index arithmetic of stores, whose axes run from slowest to fastest. */
#ifndef DATASETS_BOXES_H
#define DATASETS_BOXES_H

#include <sizes.h>
#include <sluice/store.h>

/* A read or write of this much costs about as much as the seek to it. */
#define SEEK_BYTES (256 * KIB)

/* Rows of an input can be shorter, because the rest of a seek's worth is read ahead. */
#define LEAST_READ_BYTES (16 * KIB)

/* Beyond any disk, and far from overflow at any element size. */
#define MAX_ELEMENTS ((int64_t)1 << 47)

/* The most that a byte of a deflate stream can become. */
#define BEST_DEFLATE_RATIO 1032

extern const int64_t zero_index[SLUICE_MAX_RANK];

/* -1 if a length is negative, or the lengths other than 0 multiply to more than MAX_ELEMENTS. */
int64_t shape_elements(int rank, const int64_t *shape);

/* Of a valid extent. */
int64_t stored_bytes(const sluice_extent *extent);

void shape_reverse(int rank, int64_t *shape);

/* The largest box within `shape` of at most `elements` (and at least one) that fills the fastest
 * axes first. */
void shape_fit(int rank, const int64_t *shape, int64_t elements, int64_t *fitted);

void dense_strides(int rank, const int64_t *shape, int64_t *strides);
void box_shape(int rank, const sluice_box *box, int64_t *shape);

/* A dense copy of dense `values` of `extent` with its axes reversed, for the caller to free; NULL
 * if there is no memory. */
void *reversed_copy(const sluice_extent *extent, const void *values);

/* In elements, from `origin` to `index`. */
int64_t index_offset(int rank, const int64_t *index, const int64_t *origin, const int64_t *strides);

/* Whether the row starts of a sparse matrix go from 0 to `count` and never fall. */
bool indptr_rises(const int64_t *indptr, int64_t rows, int64_t count);

/* The end of the longest run of rows from `first`, up to `rows`, that has at most `entries`. */
int64_t rows_that_fit(const int64_t *indptr, int64_t first, int64_t rows, int64_t entries);

/* The pieces into which a grid of cells of shape `step`, with a corner at `origin`, cuts a box that
 * is not empty: for (grid_walk w = grid_walk_start(...); !w.done; grid_walk_next(&w)). */
typedef struct {
    sluice_box piece;
    int64_t corner[SLUICE_MAX_RANK]; /* of the piece's cell */
    bool done;
    int rank;
    sluice_box box;
    int64_t first_corner[SLUICE_MAX_RANK], step[SLUICE_MAX_RANK];
} grid_walk;

grid_walk grid_walk_start(int rank, const sluice_box *box, const int64_t *origin,
                          const int64_t *step);
void grid_walk_next(grid_walk *walk);

/* Every index of the box on its first `rank` axes, as the walk's `corner`. */
grid_walk index_walk_start(int rank, const sluice_box *box);

/* The same request, narrowed to `part` of its box. */
sluice_store_request request_part(const sluice_store_request *request, const sluice_extent *extent,
                                  const sluice_box *part);

/* An array over `store`, with its axes reversed if asked. On failure the store is closed. */
sluice_status array_over_store(sluice_context *context, const sluice_extent *extent,
                               const sluice_store *store, bool reversed, sluice_array **array);

#endif
