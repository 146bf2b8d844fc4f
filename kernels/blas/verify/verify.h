/* Blocks of a GEMM that are checked, and computed again if they are bad. The graph does not depend
 * on what is found: the tasks of the second try read the verdict on the host, and as a rule do
 * nothing. */
#ifndef SLUICE_VERIFY_H
#define SLUICE_VERIFY_H

#include "../run.h"

bool verify_applies(sluice_context *context, const work *job);

/* What a device keeps beside a panel, and beside a tile of `size`, by ROWS, COLUMNS and DEPTH. */
int64_t verify_panel_bytes(sluice_type type, int64_t lines, int64_t depth);
int64_t verify_block_bytes(sluice_type type, const int64_t *size);

/* For the plan that the run has. */
sluice_status verify_open(blas_run *run, const work *job);

void verify_submit_block(const blas_run *run, const work *job, const span *block);

#endif
