/* Tasks on a box of an image's values: which places hold something, and their rows. */
#ifndef IMAGES_GATHER_H
#define IMAGES_GATHER_H

#include <sluice/task.h>

/* An array of one or three axes of places, and then one of frames unless it has only one frame. */
typedef struct {
    sluice_array *array;
    int axes;
    sluice_box box;
} image_part;

/* What a voxel has been so far. */
enum { SEEN_ZERO = 1, SEEN_NAN = 2, SEEN_NUMBER = 4 };

/* Adds to `seen`, which is u8 in the shape of the grid. */
sluice_status submit_survey(sluice_sequence *sequence, const image_part *from, sluice_array *seen);

/* The lists must last until the task is over. */
typedef struct {
    int64_t first, end;    /* the rows to write, in the part's frames */
    const int32_t *places; /* of every row, in C order */
    const uint8_t *is_nan; /* of every row: its value if its place is not in the part; or NULL */
} row_choice;

/* `rows` has the same inner axis as the part: its frames, or its places. */
sluice_status submit_gather(sluice_sequence *sequence, const image_part *from,
                            const row_choice *choice, sluice_array *rows);

/* The same as 3 + 1 axes, whatever the tile has. */
typedef struct {
    const char *data;
    sluice_type type;
    int64_t shape[4], strides[4], origin[4];
    int64_t grid[3]; /* of the whole array */
} cells;

cells cells_of(const sluice_tile *tile, const int64_t *array_shape, int axes);

/* In elements, to a place's first frame; -1 if it is not in the tile. */
int64_t cells_offset(const cells *tile, int32_t place);

static inline double cells_value(const cells *tile, int64_t offset) {
    return tile->type == SLUICE_F32 ? ((const float *)tile->data)[offset]
                                    : ((const double *)tile->data)[offset];
}

#endif
