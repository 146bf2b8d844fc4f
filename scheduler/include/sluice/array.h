/* Arrays: typed n-dimensional extents over host memory, card memory, a store, or nothing. */
#ifndef SLUICE_ARRAY_H
#define SLUICE_ARRAY_H

#include <sluice/context.h>

#define SLUICE_MAX_RANK 5

typedef enum {
    SLUICE_F32,
    SLUICE_F64,
    SLUICE_C64,
    SLUICE_C128,
    SLUICE_U8,
    SLUICE_I32,
    SLUICE_I64
} sluice_type;

SLUICE_API int64_t sluice_type_size(sluice_type type);

/* The elements with lo[d] <= index < hi[d] on each of an array's axes. */
typedef struct {
    int64_t lo[SLUICE_MAX_RANK], hi[SLUICE_MAX_RANK];
} sluice_box;

typedef struct {
    sluice_type type;
    int rank;
    int64_t shape[SLUICE_MAX_RANK];
} sluice_extent;

typedef enum {
    SLUICE_READ = 1,
    SLUICE_WRITE = 2, /* every element is written, so nothing is fetched */
    SLUICE_READ_WRITE = 3,
    SLUICE_ACCUMULATE = 4, /* these two are for tasks only: see sluice_operand */
    SLUICE_MEMO = 8
} sluice_access;

typedef struct {
    double re, im;
} sluice_scalar;

/* A box of an array as a body sees it. Some axis has stride 1, or the tile has one element. */
typedef struct {
    void *data;
    sluice_type type;
    int rank;
    int64_t shape[SLUICE_MAX_RANK];
    int64_t strides[SLUICE_MAX_RANK]; /* in elements */
    int64_t origin[SLUICE_MAX_RANK];  /* index of its first element in the array */
    sluice_scalar beta;               /* of an accumulated tile: see sluice_operand */
} sluice_tile;

typedef struct sluice_array sluice_array;

/* An array over the caller's pageable, pinned or card memory, which is told apart by its address.
 * `strides` are in elements and positive; NULL means row-major and dense. `access` is SLUICE_READ
 * for memory that must not be written. The memory belongs to Sluice until the array is destroyed,
 * except between acquire and release. If two wraps share elements, neither may be written: make
 * them views of one array. Work on non-blocking CUDA streams that fills the memory must be over. */
SLUICE_API sluice_status sluice_array_wrap(sluice_context *context, const sluice_extent *extent,
                                           const void *data, const int64_t *strides,
                                           sluice_access access, sluice_array **array);

/* These two are for an array that has just been wrapped. The first makes the runtime write only one
 * triangle of a matrix in host memory, so that other threads may use the rest. The second has
 * *changed set before the memory is first written; read it once the array is destroyed. */
SLUICE_API void sluice_array_keep_to_triangle(sluice_array *array, bool lower);
SLUICE_API void sluice_array_watch(sluice_array *array, bool *changed);

/* A hint, before its first task: tasks will only accumulate into it until it is flushed, though the
 * flush will be submitted too late to show that. Its old values then need not cross the link. */
SLUICE_API void sluice_array_expect_flush(sluice_array *array);

/* An array with no store. It lives where it is used, and spills under pressure to the host cache
 * and then to a temporary file. Elements are unspecified until written. */
SLUICE_API sluice_status sluice_array_scratch(sluice_context *context, const sluice_extent *extent,
                                              sluice_array **array);

/* A view of `box` (NULL: all) whose axis d is the parent's axis axes[d] (NULL: the same order).
 * It shares dependencies and cached tiles with its parent, and may outlive it. */
SLUICE_API sluice_status sluice_array_view(sluice_array *parent, const sluice_box *box,
                                           const int *axes, sluice_array **view);

/* A wrapped or stored array of one axis as a row-major matrix, from its element `first` on. It
 * waits for earlier tasks on those elements. Unlike a view it shares no dependencies with `line`:
 * until it is destroyed, reach them in no other way if either way writes. It may outlive `line`. */
SLUICE_API sluice_status sluice_array_fold(sluice_array *line, int64_t first, int64_t row_count,
                                           int64_t row_length, sluice_array **matrix);

/* Destroying the last handle of an array waits for its tasks, writes its results back, and fails if
 * any of them was lost. NULL is fine. */
SLUICE_API sluice_status sluice_array_destroy(sluice_array *array);

SLUICE_API const sluice_extent *sluice_array_extent(const sluice_array *array);

/* Whether two handles have elements in common by being views of one array. */
SLUICE_API bool sluice_array_overlaps(const sluice_array *first, const sluice_array *second);

/* Whether two handles show the same elements in the same order. */
SLUICE_API bool sluice_array_same(const sluice_array *first, const sluice_array *second);

/* The multiple at which a tile edge on `axis` suits the array's store; 1 in memory. */
SLUICE_API int64_t sluice_array_granule(const sluice_array *array, int axis);

/* The axis along which the elements of its tiles are adjacent. */
SLUICE_API int sluice_array_inner_axis(const sluice_array *array);

/* In elements, of the memory that it wraps; 0 if it wraps none. */
SLUICE_API int64_t sluice_array_stride(const sluice_array *array, int axis);

/* Whether tasks may write it. */
SLUICE_API bool sluice_array_is_writable(const sluice_array *array);

typedef struct sluice_hold sluice_hold;

/* Waits for earlier tasks and hands `box` (NULL: all) to the caller: in place for a wrapped array,
 * else in the host cache. A later task that conflicts with it, and the rest of that task's
 * sequence, wait for the release: before it, the caller must not wait for those, or submit 4096 of
 * them. */
SLUICE_API sluice_status sluice_array_acquire(sluice_array *array, const sluice_box *box,
                                              sluice_access access, sluice_tile *tile,
                                              sluice_hold **hold);
SLUICE_API void sluice_array_release(sluice_hold *hold);

#endif
