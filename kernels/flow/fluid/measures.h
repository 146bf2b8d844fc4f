#ifndef FLUID_MEASURES_H
#define FLUID_MEASURES_H

#include "../state.h"

/* Waits. Fills the first four measures, or with `in_full` all. */
sluice_status measures_take(sluice_flow *flow, bool in_full, sluice_flow_measures *measures);

#endif
