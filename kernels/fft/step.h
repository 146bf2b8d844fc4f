/* A step is one task: it transforms some axes of a box, a chunk at a time. */
#ifndef FFT_STEP_H
#define FFT_STEP_H

#include "boxes.h"

#include <grid/transform.h>

enum { MOST_STEP_TILES = 3 };

/* The task's first tiles are read and the others written; a lone tile is both. What they leave of
 * `box` is read as zero, or not written. */
typedef struct {
    transform_kind kind;
    bool single;
    unsigned axes;  /* a bit for each one to transform */
    int halved;     /* the axis that a real kind halves, else NO_AXIS */
    sluice_box box; /* of points */
    double scale;
    int64_t batch; /* the most transforms in a chunk */
    int source_count;
    sluice_box places[MOST_STEP_TILES]; /* of the tiles, on the axes of `box` */

    /* For the first step of a split line, whose element i + j * rows is at (i, j). */
    int64_t rows;      /* 0 for any other step */
    bool is_one_sided; /* the source is the first half of a Hermitian spectrum */
} fft_step;

extern const sluice_operation fft_operation;

/* For `lanes` chunks at once on the CPU, and one on a card. */
sluice_cost fft_step_cost(const fft_step *step, int64_t lanes);

#endif
