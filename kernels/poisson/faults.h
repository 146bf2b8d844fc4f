/* Finds where an input is wrong, once a sum has shown that it is. */
#ifndef POISSON_FAULTS_H
#define POISSON_FAULTS_H

#include "run.h"

typedef struct {
    const char *name;
    sluice_array *array; /* NULL has no fault */
    fault sought;
    sluice_array *mask;  /* or NULL */
    int64_t first_plane; /* of the array, in the whole of which it is a slab */
} suspect;

/* Fails with the first faulty cell, if there is one. */
sluice_status report_fault(const poisson_run *run, suspect input);

/* `squares` is a sum over the right-hand side, and over the guess if there is one. Fails with the
 * cause if it is not finite, or too small to have kept its terms. */
sluice_status check_squares(const poisson_run *run, double squares, sluice_array *mask,
                            sluice_array *guess);

/* Such as "the value on the low face of axis 2". */
index_text face_name(const geometry *grid, int axis, int side);

#endif
