#include "plan.h"

#include "fluid/kernels.h"
#include "fluid/pace.h"
#include "fluid/solvers.h"
#include "immersed/immersed.h"

#include <crew_choice.h>
#include <math.h>
#include <poisson/geometry.h>
#include <sizes.h>
#include <sluice/membranes.h>

/* Scalar fields. A vessel has its distance, three vectors, and one more for a pulse. */
enum { FLUID_FIELDS = 12, FORCE_FIELDS = 4, VESSEL_FIELDS = 10, SPECTRUM_FIELDS = 2 };
enum { SLABS_UNDER_WAY = 10 };

typedef struct {
    const sluice_flow *flow;
    int64_t plane, fields, beside; /* the bytes of one field's plane; their count; other bytes */
} footprint;

static footprint footprint_of(const sluice_flow *flow, const sluice_flow_setup *setup) {
    const int64_t small_tiles = 16 * KIB;
    bool has_vessel = setup->mask || setup->wall_distance;
    return (footprint){flow, plane_bytes(flow->box.shape[Y], flow->box.shape[X], sizeof(double)),
                       FLUID_FIELDS + (has_vessel || setup->cells ? FORCE_FIELDS : 0) +
                           (has_vessel ? VESSEL_FIELDS + is_nonzero(setup->pulse) * GRID_AXES : 0),
                       small_tiles + (setup->cells ? immersed_room(setup->cells) : 0)};
}

/* A task on one plane has at most the guess, the pressure and the viscosity on both sides too. */
static int64_t least_room(const void *self, int device) {
    const int64_t halo_fields = 10;
    const footprint *size = self;
    return size->beside +
           most((size->fields + halo_fields) * size->plane, solvers_least_room(size->flow, device));
}

/* Before the vessel and the cells are known, so it is rough. Costs are in bytes of memory traffic.
 */
static whole_call expected_work(const sluice_flow *flow, const sluice_suspension *cells) {
    const double cell_bytes = 340, vertex_bytes = 6000, tasks = 16, implicit_factor = 3;
    const double least_steps = 200, most_steps = 1e9, crossings = 4;
    const int64_t *shape = flow->box.shape;
    pace first = pace_choose(flow);
    double steps = flow->duration / first.time_step,
           factor = first.implicit || cells ? implicit_factor : 1;
    if (flow->setup.time_step == 0 || flow->duration == 0)
        steps = fmax(cells ? least_steps : steps,
                     crossings * (double)most(shape[Z], most(shape[Y], shape[X])));
    steps = fmin(flow->setup.expected_steps > 0 ? (double)flow->setup.expected_steps : steps,
                 most_steps);
    double vertices = cells ? (double)cells->count * (double)cells->mesh.vertex_count : 0;
    return (whole_call){.name = "a plane of the flow",
                        .operation = &predict_kernel.operation,
                        .cost.bytes = steps * (factor * cell_bytes * cells_in(&flow->box) +
                                               vertex_bytes * vertices),
                        .cells = (int64_t)cells_in(&flow->box),
                        .task_count = (int64_t)(steps * factor * tasks),
                        .least_room = least_room};
}

sluice_status flow_make_plan(sluice_flow *flow, const sluice_flow_setup *setup) {
    const footprint size = footprint_of(flow, setup);
    whole_call work = expected_work(flow, setup->cells);
    work.self = &size;
    flow_plan *plan = &flow->plan;
    SLUICE_TRY(choose_crew(flow->context, &work, &plan->members));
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
    plan->slab_count = divide_up(planes, plan->thickness);
    SLUICE_TRY(make_even_cuts(planes, plan->thickness, &plan->cuts));
    return make_even_cuts(plan->slab_count, 1, &plan->slab_numbers);
}
