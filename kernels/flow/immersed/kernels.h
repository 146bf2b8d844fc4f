/* What the kernels that couple cells and fluid are given. Both gcc and nvcc compile this. */
#ifndef IMMERSED_KERNELS_H
#define IMMERSED_KERNELS_H

#include "../box.h"

#include <common/teams/teams.h>
#include <sluice/membranes.h>

/* A lane of a card takes one item at a time, and TAPS neighbouring lanes spread one vertex. */
enum { TAPS = 3, CARD_BATCH = 32 };

/* A unit of the running sums takes this many columns of a plane. */
enum { COLUMN_GROUP = 64 };

/* A wall's distance from a vertex follows the three components of its gradient. */
enum { WALL_DISTANCE = GRID_AXES, NEARNESS_COUNT };

/* A unit takes a batch of the items, and writes only to one band of a slab's planes. A card has
 * one band and atomic sums. On the CPU, units that write to the grid have one batch. */
typedef struct {
    int64_t items, batch, bands;
} division;

/* Rounds a tile's rows, or clears them. */
typedef struct {
    view field;
    double rounding;
    bool keeps;
} preparing;

typedef struct {
    flow_box box;
    division work;
    view field; /* a vector */
    const double *positions, *forces;
    double scale;    /* from a force to the acceleration of one cell of the grid */
    double rounding; /* adding and taking away this leaves terms whose sums are exact */
} spreading;

/* Each slab adds its planes' part. */
typedef struct {
    flow_box box;
    division work;
    view field;
    const double *positions;
    double *values;
    bool is_first;
    double wall_velocity[GRID_AXES][2][GRID_AXES];
} gathering;

typedef struct {
    flow_box box;
    division work; /* of all the cells' triangles */
    view field;
    const double *positions;
    const int32_t *triangles;
    int64_t vertex_count, triangle_count; /* of one cell */
    double outside, inside;               /* viscosities */
} colouring;

typedef struct {
    flow_box box;
    division work;
    sluice_contact law;
    int64_t vertex_count; /* of one cell */
    const double *positions;
    const double *nearness, *external; /* either may be NULL */
    double *forces;
    int64_t *escapes; /* counts, for each cell, the times that a vertex was through a wall */
} pushing;

typedef struct {
    division work; /* of numbers */
    double *positions, *guess;
    const double *velocities; /* NULL leaves the positions */
    double time_step;
    double reach; /* of the new guess, in units of this move or of the old guess's lead */
} moving;

#ifndef __CUDACC__
extern const team_kernel prepare_row_kernel, spread_forces_kernel, gather_velocities_kernel,
    gather_nearness_kernel, mark_crossings_kernel, fill_columns_kernel, push_vertices_kernel,
    move_vertices_kernel;
#endif

#endif
