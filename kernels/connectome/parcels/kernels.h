/* A sketch is a profile folded into a few buckets, each column with a random bucket and sign, which
 * keeps distances (Charikar, Chen and Farach-Colton, 2002). All sums are of integers, so their
 * order does not matter. */
#ifndef CONNECTOME_PARCEL_KERNELS_H
#define CONNECTOME_PARCEL_KERNELS_H

#include <common/teams/teams.h>

/* A finished sketch is i16, and has this length or is all zeros. That leaves room for the rounding
 * of each subject's share, and a squared distance fits in 31 bits. */
enum { BUCKETS = 256, SKETCH_BYTES = 2 * BUCKETS, SKETCH_LENGTH = 15000 };

typedef enum { ROW_EMPTY, ROW_LIVE, ROW_BAD_INDEX, ROW_BAD_VALUE } row_state;

/* Rows of a CSR or a dense matrix. */
typedef struct {
    const int32_t *codes;  /* of each column: twice its bucket, and 1 more for a minus */
    const int64_t *indptr; /* from `first` on; NULL if dense */
    const int32_t *indices;
    const void *data;
    int64_t row_stride, column_stride; /* of dense data */
    int64_t first, rows, columns;
    bool is_integer, takes_roots;

    /* Of an upper triangle, else NULL: the lower one's sums for a panel of rows, by bucket. */
    int64_t *mirrored;
    int64_t panel_first, panel_rows, panel_pitch;

    int64_t *sums; /* workspace: rows x BUCKETS */
    int16_t *sketches;
    uint8_t *states;
    int64_t subject, subject_count;
} sketch_parameters;

/* A unit of the first is a bucket, and one of the second a row. */
extern const team_kernel mirror_bucket_kernel, sketch_row_kernel;

#endif
