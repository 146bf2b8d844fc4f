/* The direct solver's plan: a basis for each of the two fast axes, and the system along Z. */
#ifndef POISSON_MODES_H
#define POISSON_MODES_H

#include "../cells/direct_kernels.h"
#include "../level.h"

typedef struct {
    plane_basis bases;
    bool is_complex;          /* both axes are periodic, and the FFT's own output is the spectrum */
    int64_t shape[GRID_AXES]; /* of the spectrum */
    lines along_z;
    lines whole_line; /* of all ranks, with only what the mean's mode needs */
    table tables;
} modes;

/* Close the tables whatever the result. */
sluice_status modes_open(const geometry *grid, modes *made);

#endif
