/* Two tasks on the rows of f32 or f64 matrices. Their vectors are f64, with a value for each row.
 */
#ifndef CONNECTOME_ROWS_H
#define CONNECTOME_ROWS_H

#include "kernels.h"

/* `factors` may have no array. */
sluice_status submit_scaled_rows(sluice_sequence *sequence, sluice_operand in,
                                 sluice_operand factors, sluice_operand out);

sluice_status submit_row_squares(sluice_sequence *sequence, sluice_operand in,
                                 sluice_operand squares);

/* Within a body. */
sluice_status scale_rows_here(executor where, const row_scaling_parameters *given, int64_t rows);

#endif
