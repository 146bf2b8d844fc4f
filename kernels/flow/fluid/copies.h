/* Fields from and to the caller's arrays. */
#ifndef FLUID_COPIES_H
#define FLUID_COPIES_H

#include "../state.h"

/* Submits the copy of `given`, which is f64 or NULL, to a component of `own`; 0 for a scalar. */
sluice_status flow_import(const sluice_flow *flow, sluice_array *given, sluice_array *own,
                          int component);

/* The velocity, the guess and the pressure. */
sluice_status copies_resume(const sluice_flow *flow, const sluice_flow_setup *setup);

#endif
