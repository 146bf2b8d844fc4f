#ifndef BENCH_SCALING_COUNTED_H
#define BENCH_SCALING_COUNTED_H

#include "kind.h"

/* A kind's `measure`, for a call on the trial's ranks and context. `verify` follows each call,
 * outside its time, and raises `error`. */
sluice_status time_counted(const trial *run, sluice_status (*call)(void *self),
                           sluice_status (*verify)(void *self, double *error), void *self,
                           json_t *row);

#endif
