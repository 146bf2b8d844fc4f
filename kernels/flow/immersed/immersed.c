/* Making the cells' arrays, and reading them back. */
#include "coupling.h"

#include <array_parts.h>
#include <exact_sums.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <sluice/flow_cells.h>
#include <stdlib.h>
#include <string.h>

/* Fluid leaks between vertices that are more spacings apart. */
static const double longest_mean_edge = 2.5;

/* A vessel's wall holds the fluid only after some steps, so no film slows a cell that it pushes,
 * and the strength that is chosen for cells would need far shorter steps. */
static const double wall_softness = 1.0 / 16;

static const char axis_names[] = "zyx";

int64_t immersed_room(const sluice_suspension *cells) {
    /* These would overflow, and are refused once the flow has its plan. */
    const int64_t counts[] = {cells->count, cells->mesh.vertex_count, cells->mesh.triangle_count};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        if (counts[i] <= 0 || counts[i] > (i == 0 ? GIB : 4 * MIB))
            return 0;
    int64_t numbers = 4 * GRID_AXES + NEARNESS_COUNT;
    return cells->count * (cells->mesh.vertex_count * numbers + CELL_MEASURE_COUNT + 1) *
               (int64_t)sizeof(double) +
           membranes_room(&cells->mesh, cells->count);
}

/* Rows this short have no gaps, so all of an array is one run of memory. NULL clears it. */
static sluice_status write_all(sluice_array *array, const void *values) {
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(array, NULL, SLUICE_WRITE, &tile, &hold));
    if (values)
        memcpy(tile.data, values, (size_t)array_bytes(array));
    else
        memset(tile.data, 0, (size_t)array_bytes(array));
    sluice_array_release(hold);
    return SLUICE_OK;
}

static sluice_status read_all(sluice_array *array, void *values) {
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(array, NULL, SLUICE_READ, &tile, &hold));
    memcpy(values, tile.data, (size_t)array_bytes(array));
    sluice_array_release(hold);
    return SLUICE_OK;
}

static sluice_status make_arrays(const sluice_flow *flow, const sluice_suspension *cells) {
    immersed *own = flow->immersed;
    sluice_extent each = {SLUICE_F64, 3, {cells->count, cells->mesh.vertex_count, GRID_AXES}};
    SLUICE_TRY(sluice_array_scratch(flow->context, &each, &own->positions));
    SLUICE_TRY(sluice_array_scratch(flow->context, &each, &own->guess));
    SLUICE_TRY(sluice_array_scratch(flow->context, &each, &own->vectors));
    if (cells->external_forces) {
        SLUICE_TRY(sluice_array_scratch(flow->context, &each, &own->external));
        SLUICE_TRY(write_all(own->external, cells->external_forces));
    }
    each.shape[2] = NEARNESS_COUNT;
    if (flow->vessel)
        SLUICE_TRY(sluice_array_scratch(flow->context, &each, &own->nearness));
    const sluice_extent measures = {SLUICE_F64, 2, {cells->count, CELL_MEASURE_COUNT}};
    const sluice_extent escapes = {SLUICE_I64, 1, {cells->count}};
    SLUICE_TRY(sluice_array_scratch(flow->context, &measures, &own->measures));
    SLUICE_TRY(sluice_array_scratch(flow->context, &escapes, &own->escapes));
    SLUICE_TRY(write_all(own->escapes, NULL));
    SLUICE_TRY(write_all(own->positions, cells->positions));
    bool resumes = flow->setup.resumes.step > 0;
    if (resumes && !cells->guess)
        return sluice_fail(SLUICE_ERROR_INPUT, "a flow that resumes needs its cells' guess");
    return write_all(own->guess, resumes ? cells->guess : cells->positions);
}

static sluice_status check_resolution(const sluice_flow *flow) {
    double spacing = flow->box.spacing, edge = flow->immersed->facts->size.mean_edge;
    if (edge > longest_mean_edge * spacing)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the cells' mesh is too coarse for the grid: its mean edge is %.3g "
                           "spacings, and fluid leaks through more than %g; use more vertices, or "
                           "a spacing of %.3g or more",
                           edge / spacing, longest_mean_edge, edge / longest_mean_edge);
    for (int axis = 0; axis < GRID_AXES; axis++)
        if (flow->box.shape[axis] <= TAPS)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "a grid with membranes needs more than %d cells along %c, and has "
                               "%lld; use a larger box or a finer grid",
                               TAPS, axis_names[axis], (long long)flow->box.shape[axis]);
    return SLUICE_OK;
}

/* A cell that is longer than a period would pass through itself. */
static sluice_status check_extents(const sluice_flow *flow) {
    const immersed *own = flow->immersed;
    for (int64_t cell = 0; cell < own->count; cell++)
        for (int axis = 0; axis < GRID_AXES; axis++) {
            double side = (double)flow->box.shape[axis] * flow->box.spacing;
            if (own->latest[cell].extent[axis] >= side)
                return sluice_fail(SLUICE_ERROR_INPUT,
                                   "cell %lld is too large for the box: it spans %.3g along %c, "
                                   "where the box has %.3g; use a larger box",
                                   (long long)cell, own->latest[cell].extent[axis],
                                   axis_names[axis], side);
        }
    return SLUICE_OK;
}

/* Sums of accelerations are exact up to several times what a stretch of one edge gives. Larger
 * ones are still right, but their last bits depend on the order. */
static double rounding_of(const sluice_flow *flow) {
    const membrane_facts *facts = flow->immersed->facts;
    double force = 16 * (facts->stiffness * facts->size.mean_edge + facts->contact.strength);
    return rounding_for(force / node_mass(flow));
}

/* What nu0 leaves out is stable if nu0 is over 3 / 4 of the largest viscosity. An excess over the
 * viscosity at the membrane damps the vertices' swing from step to step, and a third is best. */
static sluice_status set_viscosities(sluice_flow *flow, double inner_viscosity) {
    const double share_of_largest = 0.8, excess = 4.0 / 3;
    double outside = plasma_viscosity(flow);
    double inside = inner_viscosity > 0 ? inner_viscosity / flow->setup.density : outside;
    flow->immersed->inner_viscosity = inside;
    flow->implicit_viscosity =
        fmax(fmax(outside, share_of_largest * inside), excess * (inside + outside) / 2);
    return inside == outside ? SLUICE_OK : flow_scratch(flow, 1, &flow->viscosity);
}

sluice_status immersed_create(sluice_flow *flow, const sluice_flow_setup *setup) {
    const sluice_suspension *cells = setup->cells;
    immersed *own = flow->immersed = calloc(1, sizeof *own);
    if (!own)
        return out_of_memory();
    SLUICE_TRY(membranes_create(flow->context, cells, &flow->box, &own->membranes));
    own->facts = membranes_describe(own->membranes);
    own->membrane = cells->membrane;
    own->wall_law = own->facts->contact;
    own->wall_law.strength *= cells->contact.strength > 0 ? 1 : wall_softness;
    own->count = cells->count;
    own->rounding = rounding_of(flow);
    own->latest = calloc((size_t)own->count, sizeof *own->latest);
    if (!own->latest)
        return out_of_memory();
    SLUICE_TRY(check_resolution(flow));
    SLUICE_TRY(make_arrays(flow, cells));
    SLUICE_TRY(measure_cells(flow, own->latest));
    if (setup->resumes.step <= 0) {
        SLUICE_TRY(check_extents(flow));
        SLUICE_TRY(sluice_check_places(setup));
    }
    return set_viscosities(flow, cells->inner_viscosity);
}

void immersed_destroy(immersed *own) {
    if (!own)
        return;
    sluice_array *arrays[] = {own->positions, own->guess,    own->vectors, own->external,
                              own->nearness,  own->measures, own->escapes};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++)
        sluice_array_destroy(arrays[i]);
    membranes_destroy(own->membranes);
    free(own->latest);
    free(own);
}

sluice_status measure_cells(sluice_flow *flow, sluice_cell_measures *measures) {
    const immersed *own = flow->immersed;
    begin_on_vertices(flow);
    sluice_status status =
        membranes_measure(own->membranes, flow->sequence, own->positions, own->measures);
    sluice_group_end(flow->sequence);
    SLUICE_TRY(status);
    SLUICE_TRY(sluice_sequence_wait(flow->sequence));
    return read_all(own->measures, measures);
}

sluice_status sluice_flow_read_cells(sluice_flow *flow, double *positions, double *guess,
                                     sluice_cell_measures *measures) {
    if (!flow)
        return sluice_fail(SLUICE_ERROR_INPUT, "the flow is NULL");
    const immersed *own = flow->immersed;
    SLUICE_TRY(sluice_sequence_wait(flow->sequence));
    if (own && positions)
        SLUICE_TRY(read_all(own->positions, positions));
    if (own && guess)
        SLUICE_TRY(read_all(own->guess, guess));
    return own && measures ? measure_cells(flow, measures) : SLUICE_OK;
}
