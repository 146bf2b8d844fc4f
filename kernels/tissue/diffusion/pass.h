/* One axis of diffusion on a box of whole rows, within a body. Both gcc and nvcc compile this. */
#ifndef TISSUE_PASS_H
#define TISSUE_PASS_H

#include "../slabs.h"
#include "taps.h"

typedef struct {
    direction way;
    slab_run source; /* holds all that the taps reach, and is not the target */
    slab target;
    int64_t from[OUTER_AXES], count[OUTER_AXES]; /* the box */
    int columns, length;                         /* of a row, and of a line along `way` */
    const float *taps;                           /* this pass's lines */
    int radius[CHEMICALS], line_length;
} pass;

C_LINKAGE void pass_on_host(const pass *work, int threads);
C_LINKAGE sluice_status pass_on_card(const pass *work, void *stream);

#endif
