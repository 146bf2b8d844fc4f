/* Meshes and cells in files, where a point is x, y, z. */
#ifndef APPS_FLOW_CELL_FILES_H
#define APPS_FLOW_CELL_FILES_H

#include "study.h"

#define CELLS_GROUP "/state/cells"

/* Before the start: makes or reads the mesh, and finds the positions if they are given. If the flow
 * has cells, it sets setup.cells. */
sluice_status describe_cells(flow_study *study);

/* Once the cells have their room: the positions and, if the run resumes, the guess and the pull. */
sluice_status load_cells(flow_study *study);

/* The mesh and the positions as they were last read, with the rest if it is `for_resuming`. */
sluice_status save_cells(const flow_study *study, bool for_resuming, sluice_output *output);

#endif
