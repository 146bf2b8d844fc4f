/* Cells with no fluid around them. */
#ifndef TESTS_MEMBRANES_RIG_H
#define TESTS_MEMBRANES_RIG_H

#include <flow/membranes/membranes.h>
#include <flow/membranes/vectors.h>
#include <harness.h>

extern sluice_context *context;

static const double red_cell_radius = 3.91;

typedef struct {
    sluice_suspension cells;
    vec3 *points, *forces;
    membranes *model;
} rig;

/* Skalak cells of 10 n^2 + 2 vertices, all at rest around 0. */
rig rig_of(bool is_red_cell, double radius, int64_t vertex_count, int64_t count);
void rig_free(rig *own);

/* Makes the model, in a box of unit cells; NULL is a large periodic one. */
sluice_status rig_start(rig *own, const flow_box *box);

void find_rig_forces(rig *own);
void measure_rig(rig *own, sluice_cell_measures *measures);

void move_cell(rig *own, int64_t cell, vec3 by);

/* Each component is within 1 of 0. */
vec3 random_vector(uint64_t *state);

#endif
