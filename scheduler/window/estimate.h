/* The cost model, for callers that hold the context's lock. */
#ifndef SLUICE_COST_MODEL_H
#define SLUICE_COST_MODEL_H

#include "../run/pool.h"
#include "item.h"

double estimate_task(const device *runner, const sluice_operation *operation,
                     const sluice_cost *cost);
void estimate_learn(device *runner, const item *task, double measured_seconds);
void estimate_forget(device *runner);

/* Bytes a second between an array's home and a device. */
double estimate_home_rate(const root *array, const device *user, direction way);
double estimate_home_seconds(const root *array, const device *user, const sluice_box *box,
                             direction way);

/* With "auto", opens the cards if this much more work for the CPU makes them worth it. */
void estimate_expect(sluice_context *context, double cpu_seconds);

#endif
