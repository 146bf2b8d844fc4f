/* Fields from and to the caller's arrays. */
#ifndef FLUID_COPIES_H
#define FLUID_COPIES_H

#include "../state.h"

typedef struct {
    const char *name;
    sluice_array *array; /* of the grid's shape, and any real type */
    double magnitude;    /* if positive, a 0 becomes minus this, and any other value plus this */
} caller_array;

/* Copies it into a component of one of the flow's arrays, unless it is not finite. Counts the cells
 * that are then positive, and the others. Waits. */
sluice_status flow_import(const sluice_flow *flow, const caller_array *given, sluice_array *own,
                          int component, tally *found);

/* The setup's fields. Unless the flow resumes, velocities go to flow->change, to be projected. */
sluice_status copies_take_fields(const sluice_flow *flow, const sluice_flow_setup *setup);

#endif
