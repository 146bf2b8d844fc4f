/* Runs a flow that is described by functions of position, and reads all of it back. */
#ifndef TESTS_FLOW_RIG_H
#define TESTS_FLOW_RIG_H

#include "harness.h"

#include <math.h>
#include <sluice/flow.h>

enum { Z, Y, X, AXES };

typedef double profile(const double place[AXES]);

typedef struct {
    sluice_flow_setup setup; /* a density of 0 becomes 1 */
    profile *wall_distance;
    bool as_mask; /* only its sign is given */
    profile *velocity[AXES];
    double duration;
} scenario;

typedef struct {
    sluice_flow_setup setup;
    sluice_flow_clock clock;
    sluice_flow_measures measures;
    sluice_flow_plan plan;
    int64_t cells;
    double *fields[SLUICE_FLOW_FIELD_COUNT];
} snapshot;

enum { CENTRE = AXES };

/* Of a cell's low face on an axis, or of its CENTRE. */
void place_of(const sluice_flow_setup *setup, int64_t cell, int face, double place[AXES]);

/* `resumed` may be NULL. What the flow was given is freed before this returns. */
sluice_status open_flow(sluice_context *context, const scenario *plot, const snapshot *resumed,
                        sluice_flow **flow);

snapshot take_snapshot(sluice_context *context, const scenario *plot, sluice_flow *flow);
void snapshot_free(snapshot *taken);

/* It also checks the divergence. */
snapshot run_flow(sluice_context *context, const scenario *plot, const snapshot *resumed,
                  int64_t steps, double until);

/* The largest error of a component, where `inside` is positive or NULL. NULL `exact` is 0. */
double velocity_error(const snapshot *taken, int axis, profile *exact, profile *inside);

/* The largest difference in velocity over the first's speed. */
double velocity_change(const snapshot *first, const snapshot *second);

/* With TEST_FIGURES in the environment, every value is printed. */
#define ASSERT_WITHIN(value, low, high) assert_within(value, low, high, #value, __FILE__, __LINE__)
#define ASSERT_SMALL(value, bound) assert_within(value, -(bound), bound, #value, __FILE__, __LINE__)
void assert_within(double value, double low, double high, const char *text, const char *file,
                   unsigned line);

#endif
