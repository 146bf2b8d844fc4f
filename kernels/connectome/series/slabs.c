#include "slabs.h"

#include <array_parts.h>
#include <sizes.h>

/* Enough to hide a task's cost, and few enough that copies overlap. */
static const int64_t best_slab_bytes = 128 * MIB;
enum { SLABS_IN_FLIGHT = 4, TILE_PADDING = 4096, MOST_OPERANDS = 6 };

static sluice_status standardise(executor where) {
    const standardising *job = where.call->arguments;
    const sluice_tile *out = where.call->tiles, *next = out + 1;
    const sluice_tile *in = job->in.array ? next++ : out;
    double *spreads = job->spreads.array ? next++->data : NULL;
    standardise_parameters given = {.in = rows_of(in, 0, 0),
                                    .frames = out->shape[1],
                                    .picks = job->picks ? next++->data : NULL,
                                    .ranked = job->ranked,
                                    .scaling = job->scaling,
                                    .is_residual = job->is_residual};
    if (job->window) {
        given = window_parameters(job->window, 0, next, in, 0);
        given.in = rows_of(in, 0, job->window->spans->first - job->first_frame);
    }
    given.in.row_stride *= most(1, job->row_step);
    given.out = rows_of(out, 0, 0);
    given.spreads = spreads;
    given.workspace = where.call->workspace;
    return run_teams(where, &standardise_kernel, &given, out->shape[0],
                     given.frames * (given.ranked ? 64 : 1));
}
OPERATION_OF(standardise);

static sluice_cost cost_of(int64_t rows, int64_t frames, bool ranked) {
    double cells = (double)rows * (double)frames;
    return (sluice_cost){.bytes = cells * (ranked ? 256 : 24)};
}

sluice_status submit_standardising(sluice_sequence *sequence, const standardising *job) {
    const sluice_operand all[MOST_OPERANDS] = {
        job->out,
        job->in,
        job->spreads,
        all_of(job->picks, SLUICE_READ),
        all_of(job->window ? job->window->taper : NULL, SLUICE_READ),
        all_of(job->window ? job->window->times : NULL, SLUICE_READ)};
    sluice_operand present[MOST_OPERANDS];
    const sluice_box *box = &job->out.box;
    int64_t rows = box->hi[0] - box->lo[0], frames = box->hi[1] - box->lo[1];
    sluice_task task = {.operation = &standardise_operation,
                        .operands = present,
                        .operand_count = keep_present(all, MOST_OPERANDS, present),
                        .arguments = job,
                        .argument_bytes = sizeof *job,
                        .cost = cost_of(rows, frames, job->ranked)};
    task.cost.cpu_workspace = task.cost.cuda_workspace =
        standardise_workspace(rows, frames, job->ranked);
    return sluice_submit(sequence, &task);
}

static int64_t least_room(const void *self, int device) {
    (void)device;
    const slab_demand *demand = self;
    return demand->fixed_bytes + demand->row_bytes + TILE_PADDING;
}

sluice_status slab_pass_begin(sluice_context *context, const slab_demand *demand, slab_pass *pass) {
    const int64_t *shape = sluice_array_extent(demand->in)->shape;
    const sluice_portion part = demand->rows ? *demand->rows : (sluice_portion){0, shape[0]};
    *pass = (slab_pass){.rows = part.first + part.count, .end = part.first};
    whole_call call = {.name = "a time series",
                       .operation = &standardise_operation,
                       .cost = {.flops = (double)part.count * demand->row_flops,
                                .bytes = (double)part.count * (double)demand->row_bytes},
                       .cells = part.count * shape[1],
                       .task_count = 1,
                       .in = demand->in,
                       .least_room = least_room,
                       .self = demand};
    SLUICE_TRY(choose_crew(context, &call, &pass->members));
    int64_t room = pass->members.info.tile_room - demand->fixed_bytes - TILE_PADDING;
    int64_t rows = most(1, least(best_slab_bytes, room / SLABS_IN_FLIGHT) / demand->row_bytes);
    int64_t granule = sluice_array_granule(demand->in, 0);
    if (granule * demand->row_bytes <= room / 2)
        rows = most(granule, rows / granule * granule);
    int64_t tile = sluice_context_settings(context)->tile;
    pass->slab_rows = tile == SLUICE_AUTO ? rows : least(rows, tile);
    SLUICE_TRY(sluice_sequence_create(context, &pass->sequence));
    sluice_sequence_use_streams(pass->sequence, 1);
    return SLUICE_OK;
}

bool slab_pass_next(slab_pass *pass) {
    pass->first = pass->end;
    pass->end = least(pass->rows, round_up(pass->first + 1, pass->slab_rows));
    if (pass->first == pass->end)
        return false;
    slab_pass_rejoin(pass);
    return true;
}

void slab_pass_rejoin(const slab_pass *pass) {
    sluice_group_begin(pass->sequence, crew_turn(&pass->members, pass->first / pass->slab_rows));
}

sluice_status slab_pass_end(slab_pass *pass) {
    return sluice_sequence_destroy(pass->sequence);
}

sluice_operand slab_of(const slab_pass *pass, sluice_array *array, sluice_access access) {
    return planes_of(array, pass->first, pass->end, access);
}
