/* The cells of a running flow. Link with libsluice_grids. */
#ifndef SLUICE_FLOW_CELLS_H
#define SLUICE_FLOW_CELLS_H

#include <sluice/membranes.h>

/* Waits, and fills those that are not NULL. `positions` and `guess` are as in sluice_suspension,
 * and are all that a resume needs of the cells. `measures` has one member for each cell. A flow
 * with no cells fills nothing. */
SLUICE_API sluice_status sluice_flow_read_cells(sluice_flow *flow, double *positions, double *guess,
                                                sluice_cell_measures *measures);

#endif
