#include "plan.h"

#include "fluid/kernels.h"
#include "fluid/solvers.h"
#include "immersed/immersed.h"

#include <crew_choice.h>
#include <math.h>
#include <poisson/geometry.h>
#include <sizes.h>
#include <stdlib.h>

/* Scalar fields. A vessel has its distance, and three vectors. */
enum { FLUID_FIELDS = 12, FORCE_FIELDS = 4, VESSEL_FIELDS = 10, SPECTRUM_FIELDS = 2 };
enum { FIELDS_MOVED_A_STEP = 42, TASKS_A_STEP = 9, SLABS_UNDER_WAY = 10 };

typedef struct {
    const sluice_flow *flow;
    int64_t plane, fields, beside; /* the bytes of one field's plane; their count; other bytes */
} footprint;

static footprint footprint_of(const sluice_flow *flow, const sluice_flow_setup *setup) {
    const int64_t small_tiles = 16 * KIB;
    bool has_vessel = setup->mask || setup->wall_distance;
    return (footprint){flow, plane_bytes(flow->box.shape[Y], flow->box.shape[X], sizeof(double)),
                       FLUID_FIELDS + (has_vessel || setup->cells ? FORCE_FIELDS : 0) +
                           (has_vessel ? VESSEL_FIELDS : 0),
                       small_tiles + (setup->cells ? immersed_room(setup->cells) : 0)};
}

/* A task on one plane has at most the guess, the pressure and the viscosity on both sides too. */
static int64_t least_room(const void *self, int device) {
    const int64_t halo_fields = 10;
    const footprint *size = self;
    return size->beside +
           most((size->fields + halo_fields) * size->plane, solvers_least_room(size->flow, device));
}

/* With no better guide, a flow of unit Courant number crosses its box a few times. */
static double expected_steps(const sluice_flow *flow) {
    const double crossings = 4;
    const int64_t *shape = flow->box.shape;
    return flow->duration > 0 && flow->setup.time_step > 0
               ? flow->duration / flow->setup.time_step
               : crossings * (double)most(shape[Z], most(shape[Y], shape[X]));
}

static sluice_status cut(flow_plan *plan, int64_t planes) {
    plan->slab_count = divide_up(planes, plan->thickness);
    plan->cuts = malloc(2 * (plan->slab_count + 1) * sizeof *plan->cuts);
    if (!plan->cuts)
        return out_of_memory();
    plan->slab_numbers = plan->cuts + plan->slab_count + 1;
    for (int64_t slab = 0; slab <= plan->slab_count; slab++) {
        plan->cuts[slab] = least(slab * plan->thickness, planes);
        plan->slab_numbers[slab] = slab;
    }
    return SLUICE_OK;
}

sluice_status flow_make_plan(sluice_flow *flow, const sluice_flow_setup *setup) {
    const footprint size = footprint_of(flow, setup);
    double cells = cells_in(&flow->box), steps = fmin(expected_steps(flow), 1e9);
    flow_plan *plan = &flow->plan;
    SLUICE_TRY(choose_crew(
        flow->context,
        &(whole_call){.name = "a plane of the flow",
                      .operation = &predict_kernel.operation,
                      .cost.bytes = steps * cells * FIELDS_MOVED_A_STEP * sizeof(double),
                      .cells = (int64_t)cells,
                      .task_count = (int64_t)steps * TASKS_A_STEP,
                      .least_room = least_room,
                      .self = &size},
        &plan->members));
    int64_t planes = flow->box.shape[Z], tile = sluice_context_settings(flow->context)->tile;
    int64_t room = plan->members.info.tile_room - size.beside;
    int64_t spare = room - size.fields * planes * size.plane;
    plan->streams = spare < SPECTRUM_FIELDS * planes * size.plane +
                                solvers_least_room(flow, plan->members.smallest);
    plan->solver_room = plan->streams ? room : spare;
    plan->thickness =
        !plan->streams
            ? planes
            : most(1, least(room / SLABS_UNDER_WAY / size.fields, 32 * MIB) / size.plane);
    plan->thickness =
        least(planes, tile == SLUICE_AUTO ? plan->thickness : least(tile, plan->thickness));
    if (plan->thickness == planes && !plan->streams) {
        plan->members.mask = crew_turn(&plan->members, 0);
        plan->members.count = 1;
    }
    return cut(plan, planes);
}
