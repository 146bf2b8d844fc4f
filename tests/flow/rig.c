#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

enum { WALL = SLUICE_FLOW_FIELD_COUNT, INPUTS };

static int64_t cell_count(const sluice_flow_setup *setup) {
    return setup->shape[Z] * setup->shape[Y] * setup->shape[X];
}

void place_of(const sluice_flow_setup *setup, int64_t cell, int face, double place[AXES]) {
    for (int axis = X; axis >= Z; cell /= setup->shape[axis--])
        place[axis] = ((double)(cell % setup->shape[axis]) + 0.5 * (axis != face)) * setup->spacing;
}

static double *tabulate(const sluice_flow_setup *setup, profile *function, int face) {
    double *values = function ? malloc(cell_count(setup) * sizeof *values) : NULL, place[AXES];
    for (int64_t cell = 0; values && cell < cell_count(setup); cell++) {
        place_of(setup, cell, face, place);
        values[cell] = function(place);
    }
    return values;
}

static sluice_array *wrap(sluice_context *context, const sluice_flow_setup *setup, double *values,
                          sluice_access access) {
    const sluice_extent cells = {
        SLUICE_F64, AXES, {setup->shape[Z], setup->shape[Y], setup->shape[X]}};
    sluice_array *array = NULL;
    if (values)
        ASSERT_OK(sluice_array_wrap(context, &cells, values, NULL, access, &array));
    return array;
}

sluice_status open_flow(sluice_context *context, const scenario *plot, const snapshot *resumed,
                        sluice_flow **flow) {
    sluice_flow_setup setup = plot->setup;
    setup.density = setup.density == 0 ? 1 : setup.density;
    double *made[INPUTS] = {[WALL] = tabulate(&setup, plot->wall_distance, CENTRE)};
    for (int64_t cell = 0; made[WALL] && plot->as_mask && cell < cell_count(&setup); cell++)
        made[WALL][cell] = made[WALL][cell] <= 0 ? 0 : made[WALL][cell];
    for (int axis = 0; axis < AXES; axis++)
        made[SLUICE_VELOCITY_Z + axis] = tabulate(&setup, plot->velocity[axis], axis);
    sluice_array *arrays[INPUTS];
    for (int i = 0; i < INPUTS; i++) {
        arrays[i] =
            wrap(context, &setup, resumed && i != WALL ? resumed->fields[i] : made[i], SLUICE_READ);
        sluice_array **member = i != WALL       ? &setup.fields[i]
                                : plot->as_mask ? &setup.mask
                                                : &setup.wall_distance;
        *member = arrays[i] ? arrays[i] : *member;
    }
    if (resumed)
        setup.resumes = resumed->clock;
    *flow = NULL;
    sluice_status status = sluice_flow_create(context, &setup, plot->duration, flow);
    for (int i = 0; i < INPUTS; i++) {
        ASSERT_OK(sluice_array_destroy(arrays[i]));
        free(made[i]);
    }
    return status;
}

snapshot take_snapshot(sluice_context *context, const scenario *plot, sluice_flow *flow) {
    snapshot taken = {.setup = plot->setup,
                      .clock = sluice_flow_now(flow),
                      .plan = sluice_flow_describe(flow),
                      .cells = cell_count(&plot->setup)};
    ASSERT_OK(sluice_flow_measure(flow, &taken.measures));
    sluice_array *arrays[SLUICE_FLOW_FIELD_COUNT] = {0};
    int count = plot->wall_distance ? SLUICE_FLOW_FIELD_COUNT : SLUICE_HOLD_Z;
    for (int i = 0; i < count; i++) {
        taken.fields[i] = calloc(taken.cells, sizeof(double));
        arrays[i] = wrap(context, &plot->setup, taken.fields[i], SLUICE_READ_WRITE);
    }
    ASSERT_OK(sluice_flow_export(flow, NULL, arrays));
    for (int i = 0; i < count; i++)
        ASSERT_OK(sluice_array_destroy(arrays[i]));
    return taken;
}

void snapshot_free(snapshot *taken) {
    for (int i = 0; i < SLUICE_FLOW_FIELD_COUNT; i++)
        free(taken->fields[i]);
}

static double larger(double known, double other) {
    return isnan(other) || other > known ? other : known;
}

/* Times the spacing. A wall's face holds 0, so the first also serves as the one past the last. */
static double largest_divergence(const snapshot *taken) {
    const int64_t *shape = taken->setup.shape, strides[] = {shape[Y] * shape[X], shape[X], 1};
    double largest = 0;
    for (int64_t cell = 0; cell < taken->cells; cell++) {
        double outflow = 0;
        for (int axis = 0; axis < AXES; axis++) {
            const double *low = &taken->fields[SLUICE_VELOCITY_Z + axis][cell];
            int64_t index = cell / strides[axis] % shape[axis];
            outflow += low[((index + 1) % shape[axis] - index) * strides[axis]] - *low;
        }
        largest = larger(largest, fabs(outflow));
    }
    return largest;
}

snapshot run_flow(sluice_context *context, const scenario *plot, const snapshot *resumed,
                  int64_t steps, double until) {
    sluice_flow *flow;
    ASSERT_OK(open_flow(context, plot, resumed, &flow));
    ASSERT_OK(sluice_flow_advance(flow, steps, until));
    snapshot taken = take_snapshot(context, plot, flow);
    sluice_flow_destroy(flow);
    CU_ASSERT(taken.measures.divergence < 1e-12);
    CU_ASSERT(largest_divergence(&taken) <= 1e-12 * taken.measures.speed);
    return taken;
}

double velocity_error(const snapshot *taken, int axis, profile *exact, profile *inside) {
    double largest = 0, place[AXES];
    for (int64_t cell = 0; cell < taken->cells; cell++) {
        place_of(&taken->setup, cell, axis, place);
        if (!inside || inside(place) > 0)
            largest = larger(largest, fabs(taken->fields[SLUICE_VELOCITY_Z + axis][cell] -
                                           (exact ? exact(place) : 0)));
    }
    return largest;
}

double velocity_change(const snapshot *first, const snapshot *second) {
    double largest = 0;
    for (int i = SLUICE_VELOCITY_Z; i <= SLUICE_VELOCITY_X; i++)
        for (int64_t cell = 0; cell < first->cells; cell++)
            largest = larger(largest, fabs(first->fields[i][cell] - second->fields[i][cell]));
    return largest / first->measures.speed;
}

void assert_within(double value, double low, double high, const char *text, const char *file,
                   unsigned line) {
    bool holds = value >= low && value <= high;
    if (!holds || getenv("TEST_FIGURES"))
        printf("\n    line %u: %s is %.4g (%g to %g)", line, text, value, low, high);
    CU_assertImplementation(holds, line, text, file, "", CU_FALSE);
}
