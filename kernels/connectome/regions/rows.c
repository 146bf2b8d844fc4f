#include "rows.h"

#include "passes.h"

#include <sizes.h>

sluice_status scale_rows_here(executor where, const row_scaling_parameters *given, int64_t rows) {
    return run_teams(where, &scale_stretch_kernel, given,
                     rows * divide_up(given->columns, LONG_STRETCH),
                     least(given->columns, LONG_STRETCH));
}

static sluice_status scale_rows(executor where) {
    const sluice_tile *in = where.call->tiles, *out = in + 1;
    row_scaling_parameters given = {rows_of(in, 0, 0), rows_of(out, 0, 0), in->shape[1],
                                    where.call->tile_count > 2 ? in[2].data : NULL};
    return scale_rows_here(where, &given, in->shape[0]);
}
OPERATION_OF(scale_rows);

static sluice_status row_squares(executor where) {
    const sluice_tile *in = where.call->tiles;
    row_squares_parameters given = {rows_of(in, 0, 0), in->shape[1], in[1].data};
    return run_teams(where, &square_row_kernel, &given, in->shape[0], in->shape[1]);
}
OPERATION_OF(row_squares);

static task_size size_of(sluice_box box, int sweeps) {
    int64_t cells = (box.hi[0] - box.lo[0]) * (box.hi[1] - box.lo[1]);
    return (task_size){.bytes = (double)DOUBLES(sweeps * cells)};
}

sluice_status submit_scaled_rows(sluice_sequence *sequence, sluice_operand in,
                                 sluice_operand factors, sluice_operand out) {
    return submit_present(sequence, &scale_rows_operation, NULL, 0, size_of(in.box, 2),
                          (const sluice_operand[]){in, out, factors}, 3);
}

sluice_status submit_row_squares(sluice_sequence *sequence, sluice_operand in,
                                 sluice_operand squares) {
    return submit_present(sequence, &row_squares_operation, NULL, 0, size_of(in.box, 1),
                          (const sluice_operand[]){in, squares}, 2);
}
