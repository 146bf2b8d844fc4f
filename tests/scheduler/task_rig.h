/* Two vectors and tasks that count in them, for the tests of the task API. */
#ifndef TESTS_SCHEDULER_TASK_RIG_H
#define TESTS_SCHEDULER_TASK_RIG_H

#include "harness.h"

enum { LENGTH = 4096, BYTES = LENGTH * sizeof(double) };

extern const sluice_extent vector;

/* Both add 1 to their first tile, or set it to 1 if it is only written. The second then fails. */
extern const sluice_operation counting, spoiling;

/* Two wrapped vectors and a sequence. */
typedef struct {
    sluice_context *context;
    sluice_sequence *sequence;
    double values[2][LENGTH];
    sluice_array *x, *y;
} rig;

/* The rig takes over the context. */
rig *rig_open(sluice_context *context);
void rig_close(rig *r);
void restart_sequence(rig *r);

sluice_status submit(sluice_sequence *sequence, const sluice_operation *operation,
                     sluice_operand written, sluice_array *read);
sluice_operand all_of(sluice_array *array, sluice_access access);
bool all_equal(const double *values, double expected);

/* Counts once in all of x, reading y, and waits for the result to be home. */
sluice_status count_in_parts(rig *r, int parts);

#endif
