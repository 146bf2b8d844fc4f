/* The cells' part of a time step. */
#include "coupling.h"

#include <array_parts.h>

enum { HOST_BATCH = 256, MOST_OPERANDS = 5 };

division in_batches(executor where, int64_t items) {
    return (division){items, where.on_card ? CARD_BATCH : HOST_BATCH, 1};
}

sluice_status submit_coupling(const sluice_flow *flow, const sluice_operation *operation,
                              const void *arguments, size_t argument_bytes,
                              const sluice_operand *operands, int operand_count, double bytes) {
    sluice_operand present[MOST_OPERANDS];
    sluice_task task = {.operation = operation,
                        .operands = present,
                        .operand_count = keep_present(operands, operand_count, present),
                        .arguments = arguments,
                        .argument_bytes = argument_bytes,
                        .cost = {.bytes = bytes}};
    return sluice_submit(flow->sequence, &task);
}

typedef struct {
    pushing given;
    bool has_vessel, has_external;
} pushing_task;

static sluice_status push_cells(executor where) {
    const pushing_task *task = where.call->arguments;
    const sluice_tile *tiles = where.call->tiles, *next = tiles + 3;
    pushing given = task->given;
    given.vertex_count = tiles[0].shape[1];
    given.work = in_batches(where, tiles[0].shape[0] * given.vertex_count);
    given.positions = tiles[0].data;
    given.forces = tiles[1].data;
    given.escapes = tiles[2].data;
    given.nearness = task->has_vessel ? next++->data : NULL;
    given.external = task->has_external ? next->data : NULL;
    return run_teams(where, &push_vertices_kernel, &given, units_of(given.work), given.work.batch);
}

static sluice_status move_cells(executor where) {
    const sluice_tile *tiles = where.call->tiles;
    moving given = *(const moving *)where.call->arguments;
    given.work = in_batches(where, tiles[0].shape[0] * tiles[0].shape[1] * GRID_AXES);
    given.positions = tiles[0].data;
    given.guess = tiles[1].data;
    given.velocities = where.call->tile_count > 2 ? tiles[2].data : NULL;
    return run_teams(where, &move_vertices_kernel, &given, units_of(given.work), given.work.batch);
}

OPERATION_OF(push_cells);
OPERATION_OF(move_cells);

static sluice_status submit_pushes(const sluice_flow *flow) {
    const immersed *own = flow->immersed;
    const bool *has_walls = flow->box.has_walls;
    if (!own->nearness && !own->external && !has_walls[Z] && !has_walls[Y] && !has_walls[X])
        return SLUICE_OK;
    pushing_task task = {
        {.box = flow->box, .law = own->wall_law}, own->nearness != NULL, own->external != NULL};
    const sluice_operand operands[MOST_OPERANDS] = {
        all_of(own->guess, SLUICE_READ), all_of(own->vectors, SLUICE_READ_WRITE),
        all_of(own->escapes, SLUICE_READ_WRITE), all_of(own->nearness, SLUICE_READ),
        all_of(own->external, SLUICE_READ)};
    return submit_coupling(flow, &push_cells_operation, &task, sizeof task, operands, MOST_OPERANDS,
                           4 * (double)array_bytes(own->guess));
}

static sluice_status submit_vertex_forces(const sluice_flow *flow) {
    const immersed *own = flow->immersed;
    SLUICE_TRY(membranes_forces(own->membranes, flow->sequence, own->guess, own->vectors));
    SLUICE_TRY(membranes_add_contact(own->membranes, flow->sequence, own->guess, own->vectors));
    return submit_pushes(flow);
}

sluice_status immersed_force(sluice_flow *flow) {
    if (flow->vessel)
        SLUICE_TRY(gather_wall_distance(flow));
    begin_on_vertices(flow);
    sluice_status status = submit_vertex_forces(flow);
    sluice_group_end(flow->sequence);
    SLUICE_TRY(status);
    SLUICE_TRY(spread_to_slabs(flow));
    return flow->viscosity ? colour_slabs(flow) : SLUICE_OK;
}

static sluice_status submit_move(const sluice_flow *flow, sluice_array *velocities, double reach) {
    const immersed *own = flow->immersed;
    moving given = {.time_step = flow->clock.time_step, .reach = reach};
    const sluice_operand operands[] = {all_of(own->positions, SLUICE_READ_WRITE),
                                       all_of(own->guess, SLUICE_READ_WRITE),
                                       all_of(velocities, SLUICE_READ)};
    begin_on_vertices(flow);
    sluice_status status = submit_coupling(flow, &move_cells_operation, &given, sizeof given,
                                           operands, 3, 5 * (double)array_bytes(own->guess));
    sluice_group_end(flow->sequence);
    return status;
}

sluice_status immersed_move(sluice_flow *flow) {
    SLUICE_TRY(gather_velocity(flow));
    /* The first step is two thirds as long as the next. */
    return submit_move(flow, flow->immersed->vectors, flow->clock.step == 1 ? 1.5 : 1);
}

sluice_status immersed_retime(sluice_flow *flow, double ratio) {
    return submit_move(flow, NULL, ratio);
}
