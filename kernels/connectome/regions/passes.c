#include "passes.h"

#include <sizes.h>

enum { MOST_OPERANDS = 9, BYTES_FOR_ONE_OF_PADDING = 32, SLABS_TO_SPARE = 8 };

sluice_status chain_begin(sluice_context *context, slab_demand demand, int64_t wanted_rows,
                          slab_pass *pass) {
    demand.row_bytes += demand.row_bytes / BYTES_FOR_ONE_OF_PADDING;
    demand.fixed_bytes += demand.fixed_bytes / BYTES_FOR_ONE_OF_PADDING;
    SLUICE_TRY(slab_pass_begin(context, &demand, pass));
    pass->members.mask = crew_turn(&pass->members, 0);
    pass->members.count = 1;
    int64_t spare = (pass->members.info.tile_room - demand.fixed_bytes) / SLABS_TO_SPARE;
    if (sluice_context_settings(context)->tile == SLUICE_AUTO)
        pass->slab_rows = most(pass->slab_rows, least(wanted_rows, spare / demand.row_bytes));
    return SLUICE_OK;
}

sluice_status chain_end(slab_pass *pass, sluice_status status) {
    sluice_sequence_report(pass->sequence, status);
    return slab_pass_end(pass);
}

sluice_status send_slab(const slab_pass *pass, sluice_array *array) {
    sluice_box box = slab_of(pass, array, SLUICE_READ).box;
    return sluice_evict(pass->sequence, array, &box);
}

sluice_status submit_present(sluice_sequence *sequence, const sluice_operation *operation,
                             const void *arguments, size_t argument_bytes, task_size size,
                             const sluice_operand *operands, int count) {
    sluice_operand present[MOST_OPERANDS];
    sluice_task task = {.operation = operation,
                        .operands = present,
                        .operand_count = keep_present(operands, count, present),
                        .arguments = arguments,
                        .argument_bytes = argument_bytes,
                        .cost = {.flops = size.flops,
                                 .bytes = size.bytes,
                                 .cpu_workspace = size.workspace,
                                 .cuda_workspace = size.workspace}};
    return sluice_submit(sequence, &task);
}
