/* A long product is made in parts, between which its progress can be recorded. A part is some whole
 * bands of C, or a run of blocks along one band. It is long enough for the cuts to cost little. */
#ifndef APPS_GEMM_PARTS_H
#define APPS_GEMM_PARTS_H

#include "blocks.h"
#include "job/records.h"

#include <sluice/blas.h>

/* How this rank would make `block` of C. */
sluice_status explain_block(job *run, const sluice_product *whole, const sluice_box *block,
                            sluice_gemm_plan *plan);

/* Collective. In place of sluice_gemm(), for a product into the dataset /C, with the progress bar.
 * `plan` is of this rank's block of all of it. */
sluice_status multiply_in_parts(job *run, records *kept, const sluice_product *whole,
                                const shared_product *shared, const sluice_gemm_plan *plan,
                                double flops);

#endif
