/* OpenBLAS as the ceiling of the CPU. */
#ifndef BENCH_OPENBLAS_H
#define BENCH_OPENBLAS_H

#include <jansson.h>
#include <sluice/status.h>

/* Calls `measure`, which uses run_by_openblas(), with OpenBLAS on `cores` threads. Sets the
 * "label", "role" and "note" of `reference`. */
sluice_status openblas_measure(int cores, sluice_status (*measure)(void *self, json_t *reference),
                               void *self, json_t *reference);

#endif
