/* The modes are divided among the ranks. Each is sent every slab's two-ports for its own modes,
 * solves their chains, and answers with the values on the faces. So a rank sends seven numbers for
 * each mode, however many ranks there are. */
#include "ports.h"

#include "chain.h"

#include <string.h>

sluice_status share_mean_line(const schedule *slabs) {
    const poisson_run *run = slabs->run;
    int64_t first = run->grid->first_plane, end = first + run->grid->shape[Z];
    int64_t length = run->grid->whole_z.length;
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(slabs->plan->mean_line, NULL, SLUICE_READ_WRITE, &tile, &hold));
    double *line = tile.data;
    memset(line, 0, (size_t)first * sizeof *line);
    memset(line + end, 0, (size_t)(length - end) * sizeof *line);
    sluice_status status =
        meet_and_reduce(&run->company->holders, SLUICE_SUM, SLUICE_F64, line, length);
    sluice_array_release(hold);
    return status;
}

static int64_t mode_count(const schedule *slabs) {
    return slabs->plan->modes.shape[Y] * slabs->plan->modes.shape[X];
}

static sluice_portion modes_of(const schedule *slabs, int rank) {
    return sluice_portion_of(mode_count(slabs), 1,
                             sluice_ranks_count(slabs->run->company->holders.ranks), rank);
}

/* Of items of `size` bytes: `by_mode` has this slab's for every mode, and `by_slab` every slab's
 * for this rank's modes. */
static sluice_status trade(const schedule *slabs, void *by_mode, void *by_slab, int64_t size,
                           bool sends_by_mode) {
    sluice_ranks *ranks = slabs->run->company->holders.ranks;
    int count = sluice_ranks_count(ranks), index = sluice_ranks_index(ranks);
    int64_t row_bytes = modes_of(slabs, index).count * size;
    sluice_message *portions = slabs->plan->messages, *rows = portions + count;
    for (int i = 0; i < count; i++) {
        int peer = (index + i) % count; /* so that not all start on the same one */
        sluice_portion its = modes_of(slabs, peer);
        portions[i] = (sluice_message){peer, (char *)by_mode + its.first * size, its.count * size};
        rows[i] = (sluice_message){peer, (char *)by_slab + peer * row_bytes, row_bytes};
    }
    const sluice_message *sends = sends_by_mode ? portions : rows;
    const sluice_message *receives = sends_by_mode ? rows : portions;
    memcpy(receives[0].data, sends[0].data, (size_t)row_bytes);
    return sluice_ranks_exchange(ranks, sends + 1, count - 1, receives + 1, count - 1);
}

/* From this slab's two-ports in `first` to its values in `second`. */
static sluice_status solve_together(const schedule *slabs, void *first, void *second) {
    const poisson_run *run = slabs->run;
    const sluice_ranks *ranks = run->company->holders.ranks;
    SLUICE_TRY(meet(&run->company->holders, SLUICE_OK));
    SLUICE_TRY(trade(slabs, first, second, sizeof(two_port), true));
    chain_solve(run->grid, sluice_ranks_count(ranks),
                modes_of(slabs, sluice_ranks_index(ranks)).count, second, first);
    return trade(slabs, second, first, sizeof(port_values), false);
}

static sluice_status hold_and_solve(const schedule *slabs) {
    sluice_array *const *ports = slabs->plan->ports;
    sluice_tile first, second;
    sluice_hold *holds[2] = {NULL, NULL};
    SLUICE_TRY(sluice_array_acquire(ports[0], NULL, SLUICE_READ_WRITE, &first, &holds[0]));
    sluice_status status = sluice_array_acquire(ports[1], NULL, SLUICE_WRITE, &second, &holds[1]);
    if (status == SLUICE_OK)
        status = solve_together(slabs, first.data, second.data);
    sluice_array_release(holds[1]);
    sluice_array_release(holds[0]);
    return status;
}

sluice_status join_slabs(const schedule *slabs, sluice_operand last_state) {
    const direct *plan = slabs->plan;
    int64_t turn = slabs->slab_count - 1;
    SLUICE_TRY(
        run_kernel(slabs->run, turn, along_z(slabs, &offer_ports_kernel, 1),
                   (sluice_operand[VIEW_COUNT]){[EXIT] = last_state,
                                                [RUNNING] = all_of(plan->running, SLUICE_READ),
                                                [PORTS] = all_of(plan->ports[0], SLUICE_WRITE)}));
    discard(slabs, last_state);
    SLUICE_TRY(hold_and_solve(slabs));
    discard(slabs, all_of(plan->ports[0], SLUICE_READ));
    sluice_status status =
        run_kernel(slabs->run, turn, along_z(slabs, &accept_ports_kernel, 1),
                   (sluice_operand[VIEW_COUNT]){
                       [RUNNING] = all_of(plan->running, SLUICE_READ_WRITE),
                       [PORTS] = planes_of(plan->ports[1], 0, 2 * mode_count(slabs), SLUICE_READ)});
    discard(slabs, all_of(plan->ports[1], SLUICE_READ));
    return status;
}
