/* The process's one context: made when a call first needs it, and closed at exit. libsluice must be
 * loaded. */
#ifndef DROPIN_ENGINE_H
#define DROPIN_ENGINE_H

#include <sluice/blas.h>

/* There is no usable card, or no longer. Calls that have no host still run, on the CPU. */
bool engine_is_off(void);

/* Whether this thread is running a task of the runtime, whose OpenBLAS has called a name of ours.
 */
bool engine_is_the_caller(void);

/* Not from a task, nor from a library's constructor: the runtime's threads may need the loader. */
bool engine_may_be_entered(void);

/* Makes the context, which turns the engine off if a listed device cannot be used. */
void engine_start(void);

/* Starts CUDA. The seconds that the call would take on the cards, or INFINITY. */
double engine_forecast(const sluice_blas_call *call);

/* Tasks that ended during a call, which may include those of other threads. */
typedef struct {
    int64_t tasks;
    double flops, int8_flops;
    char devices[256];
} work_done;

/* `done` may be NULL. A failure other than a refusal or a singular matrix turns the engine off. */
sluice_status engine_run(const sluice_blas_call *call, double bytes, work_done *done);

#endif
