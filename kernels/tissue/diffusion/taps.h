/* A tick's diffusion is a Gaussian along each axis in turn, with the walls as mirrors. That solves
 * the equation exactly in time, so it is stable for any coefficient. Both gcc and nvcc compile
 * this. */
#ifndef TISSUE_TAPS_H
#define TISSUE_TAPS_H

#include "../model/model.h"

#include <math.h>

typedef enum { ALONG_X, ALONG_ROWS, ALONG_PLANES, PASSES } direction;

enum { TAP_GROUP = 4, SIGMAS_KEPT = 4 };

/* Of a table (pass, chemical, tap). A line of it has the weights from the outermost to the
 * centre's. Each radius is a multiple of TAP_GROUP, as is the length of a line. */
typedef struct {
    int radius[PASSES][CHEMICALS];
    int line_length;
} tap_shape;

/* A value is the sum over these from the outermost pair inwards, and then the centre. Small terms
 * go first, and both sides are treated alike, so that rounding neither drifts nor leans. */
ELEMENTAL float add_pair(float sum, float weight, float before, float after) {
    return fmaf(weight, before + after, sum);
}

ELEMENTAL float add_centre(float sum, float weight, float centre) {
    const float negligible = 1e-25F; /* so that no sum is subnormal, which is slow on a CPU */
    float value = fmaf(weight, centre, sum);
    return value < negligible ? 0 : value;
}

#ifndef __CUDACC__
#include "../layout.h"

enum { WIDEST_RADIUS = SIGMAS_KEPT * WIDEST_SPREAD };

tap_shape taps_measure(const sluice_tissue_setup *setup);
int taps_widest(const tap_shape *shape, direction pass);

/* `table` starts as zeros. */
void taps_fill(const sluice_tissue_setup *setup, const tap_shape *shape, float *table);
#endif

#endif
