/* The tasks that join all the vertices to one slab of the grid. */
#include "../vessel/vessel.h"
#include "coupling.h"

#include <array_parts.h>
#include <sizes.h>
#include <string.h>

enum { FIELD, PLACES, OTHER, SLAB_OPERANDS };

/* For kernels that add to the grid. */
static division in_bands(executor where, int64_t items, const view *field) {
    if (where.on_card)
        return in_batches(where, items);
    int64_t threads = host_team(where.call->threads, items * TAPS * TAPS * TAPS);
    return (division){items, items, least(field->shape[Z], threads > 1 ? 2 * threads : 1)};
}

static sluice_status run_division(executor where, const team_kernel *units, const void *given,
                                  division work) {
    return run_teams(where, units, given, units_of(work), work.batch * TAPS * TAPS * TAPS);
}

static sluice_status prepare_rows(executor where, preparing given) {
    const int64_t *shape = given.field.shape;
    return run_teams(where, &prepare_row_kernel, &given, shape[Z] * shape[Y], shape[X]);
}

static int64_t vertices_in(const sluice_tile *positions) {
    return positions->shape[0] * positions->shape[1];
}

typedef struct {
    spreading given;
    bool keeps;
} spreading_task;

static sluice_status spread_slab(executor where) {
    const sluice_tile *tiles = where.call->tiles;
    const spreading_task *task = where.call->arguments;
    spreading given = task->given;
    given.field = view_of(&tiles[FIELD]);
    given.positions = tiles[PLACES].data;
    given.forces = tiles[OTHER].data;
    given.work =
        in_bands(where, vertices_in(&tiles[PLACES]) * (where.on_card ? TAPS : 1), &given.field);
    SLUICE_TRY(prepare_rows(where, (preparing){given.field, given.rounding, task->keeps}));
    return run_division(where, &spread_forces_kernel, &given, given.work);
}

static sluice_status colour_slab(executor where) {
    const sluice_tile *tiles = where.call->tiles;
    colouring given = *(const colouring *)where.call->arguments;
    given.field = view_of(&tiles[FIELD]);
    given.positions = tiles[PLACES].data;
    given.triangles = tiles[OTHER].data;
    given.vertex_count = tiles[PLACES].shape[1];
    given.triangle_count = tiles[OTHER].shape[0];
    given.work = in_bands(where, tiles[PLACES].shape[0] * given.triangle_count, &given.field);
    const int64_t *shape = given.field.shape;
    SLUICE_TRY(prepare_rows(where, (preparing){.field = given.field}));
    SLUICE_TRY(run_division(where, &mark_crossings_kernel, &given, given.work));
    return run_teams(where, &fill_columns_kernel, &given,
                     shape[Z] * divide_up(shape[X], COLUMN_GROUP), shape[Y] * COLUMN_GROUP);
}

static sluice_status gather_slab(executor where) {
    const sluice_tile *tiles = where.call->tiles;
    gathering given = *(const gathering *)where.call->arguments;
    given.field = view_of(&tiles[FIELD]);
    given.positions = tiles[PLACES].data;
    given.values = tiles[OTHER].data;
    given.is_first = given.field.origin[Z] == 0;
    given.work = in_batches(where, vertices_in(&tiles[PLACES]));
    bool of_velocity = tiles[OTHER].shape[2] == GRID_AXES;
    return run_division(where, of_velocity ? &gather_velocities_kernel : &gather_nearness_kernel,
                        &given, given.work);
}

OPERATION_OF(spread_slab);
OPERATION_OF(colour_slab);
OPERATION_OF(gather_slab);

typedef struct {
    const sluice_operation *operation;
    const void *arguments;
    size_t argument_bytes;
    sluice_array *field;
    sluice_access access;
    sluice_array *other; /* the slabs add it up if they only read the field */
} slab_pass;

static sluice_status pass_over_slabs(sluice_flow *flow, slab_pass pass) {
    const flow_plan *plan = &flow->plan;
    bool gathers = pass.access == SLUICE_READ;
    double bytes = 2 * (double)array_bytes(pass.field) / (double)plan->slab_count +
                   (double)array_bytes(flow->immersed->guess);
    sluice_status status = SLUICE_OK;
    for (int64_t slab = 0; slab < plan->slab_count && status == SLUICE_OK; slab++) {
        sluice_access to_other = slab == 0 ? SLUICE_WRITE : SLUICE_READ_WRITE;
        sluice_operand operands[SLAB_OPERANDS] = {
            [FIELD] = planes_of(pass.field, plan->cuts[slab], plan->cuts[slab + 1], pass.access),
            [PLACES] = all_of(flow->immersed->guess, SLUICE_READ),
            [OTHER] = all_of(pass.other, gathers ? to_other : SLUICE_READ)};
        sluice_group_begin(flow->sequence, flow_slab_owner(flow, slab));
        status = submit_coupling(flow, pass.operation, pass.arguments, pass.argument_bytes,
                                 operands, SLAB_OPERANDS, bytes);
        sluice_group_end(flow->sequence);
        if (status == SLUICE_OK && !gathers && plan->streams)
            status = sluice_spill(flow->sequence, pass.field, &operands[FIELD].box);
    }
    return status;
}

sluice_status spread_to_slabs(sluice_flow *flow) {
    const immersed *own = flow->immersed;
    spreading_task task = {
        {.box = flow->box, .scale = 1 / node_mass(flow), .rounding = own->rounding},
        flow->vessel != NULL};
    return pass_over_slabs(
        flow, (slab_pass){&spread_slab_operation, &task, sizeof task, flow->force,
                          task.keeps ? SLUICE_READ_WRITE : SLUICE_WRITE, own->vectors});
}

sluice_status colour_slabs(sluice_flow *flow) {
    const immersed *own = flow->immersed;
    colouring given = {
        .box = flow->box, .outside = plasma_viscosity(flow), .inside = own->inner_viscosity};
    return pass_over_slabs(flow, (slab_pass){&colour_slab_operation, &given, sizeof given,
                                             flow->viscosity, SLUICE_WRITE, own->facts->triangles});
}

static sluice_status gather(sluice_flow *flow, sluice_array *field, sluice_array *values) {
    gathering given = {.box = flow->box};
    for (int axis = 0; axis < GRID_AXES; axis++)
        memcpy(given.wall_velocity[axis], flow->setup.walls[axis].velocity,
               sizeof given.wall_velocity[axis]);
    return pass_over_slabs(flow, (slab_pass){&gather_slab_operation, &given, sizeof given, field,
                                             SLUICE_READ, values});
}

sluice_status gather_velocity(sluice_flow *flow) {
    return gather(flow, flow->velocity, flow->immersed->vectors);
}

sluice_status gather_wall_distance(sluice_flow *flow) {
    return gather(flow, vessel_distance(flow->vessel), flow->immersed->nearness);
}
