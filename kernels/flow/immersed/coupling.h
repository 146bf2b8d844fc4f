/* What the files of this folder share. */
#ifndef IMMERSED_COUPLING_H
#define IMMERSED_COUPLING_H

#include "../membranes/membranes.h"
#include "immersed.h"
#include "kernels.h"

struct immersed {
    membranes *membranes;
    const membrane_facts *facts;
    sluice_membrane membrane;
    sluice_contact wall_law; /* of a vessel */
    int64_t count;
    double inner_viscosity;       /* kinematic */
    double rounding;              /* see `spreading` */
    sluice_cell_measures *latest; /* when the cells were last judged */

    /* Scratch, of the shape (cell, vertex, 3). The last holds forces, and later in the step
     * velocities. */
    sluice_array *positions, *guess, *vectors;
    sluice_array *external; /* likewise, or NULL */
    sluice_array *nearness; /* (cell, vertex, NEARNESS_COUNT); NULL with no vessel */
    sluice_array *measures, *escapes;
};

/* Of the fluid in one cell of the grid. */
static inline double node_mass(const sluice_flow *flow) {
    return flow->setup.density * flow->box.spacing * flow->box.spacing * flow->box.spacing;
}

/* The tasks on vertices alone go where the first slab does. */
static inline void begin_on_vertices(const sluice_flow *flow) {
    sluice_group_begin(flow->sequence, flow_slab_owner(flow, 0));
}

/* These submit a task for each slab, at the vertices' guess. */
sluice_status spread_to_slabs(sluice_flow *flow);
sluice_status colour_slabs(sluice_flow *flow);
sluice_status gather_velocity(sluice_flow *flow);
sluice_status gather_wall_distance(sluice_flow *flow);

/* Units that each take a few of the items. */
division in_batches(executor where, int64_t items);

static inline int64_t units_of(division work) {
    return work.bands > 1 ? work.bands : (work.items + work.batch - 1) / work.batch;
}

/* Operands with no array are left out. `bytes` is what the body moves. */
sluice_status submit_coupling(const sluice_flow *flow, const sluice_operation *operation,
                              const void *arguments, size_t argument_bytes,
                              const sluice_operand *operands, int operand_count, double bytes);

/* Waits. */
sluice_status measure_cells(sluice_flow *flow, sluice_cell_measures *measures);

#endif
