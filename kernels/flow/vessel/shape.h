#ifndef FLOW_VESSEL_SHAPE_H
#define FLOW_VESSEL_SHAPE_H

#include "vessel.h"

struct vessel {
    sluice_array *distance;
    sluice_array *drag, *grip, *hold; /* vectors; kernels.h describes the drags */
    sluice_array *pulse_hold;         /* what the whole pulse adds to the hold; NULL without one */
    double volume, area;              /* in cells and in their faces */
};

/* Fills in all of flow->vessel but its grip and the pulse's hold, or refuses the setup's vessel.
 * Waits. */
sluice_status shape_vessel(const sluice_flow *flow, const sluice_flow_setup *setup);

#endif
