#ifndef FLOW_VESSEL_PATH_H
#define FLOW_VESSEL_PATH_H

#include "../state.h"

/* Finds the axes along which some path through the fluid's faces goes right around the periodic
 * box. Waits. */
sluice_status find_paths_around(const sluice_flow *flow, sluice_array *drags,
                                bool winds[GRID_AXES]);

#endif
