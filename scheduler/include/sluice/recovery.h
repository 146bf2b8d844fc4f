/* Work that is done again when a device is lost under it. */
#ifndef SLUICE_RECOVERY_H
#define SLUICE_RECOVERY_H

#include <sluice/task.h>

typedef struct {
    sluice_array *result;
    bool reads_result; /* its old values matter */
    /* Any box of the result can be made alone, and `submit` flushes every element that it makes. */
    bool splits;
    /* Submits the tasks for `box`, or for all if that is NULL. They overwrite nothing that they
     * would need again, except in the result. A failure here must leave nothing submitted. */
    sluice_status (*submit)(void *self, const sluice_box *box);
    void *self;
} sluice_repeatable;

/* Submits the work to a sequence that has nothing else under way, and waits for it. After the loss
 * of a device, what has not come home is submitted again. If values that it needs went with the
 * device or have been overwritten, the sequence fails. Gives the sequence's status, or else that of
 * the first `submit`. */
SLUICE_API sluice_status sluice_complete(sluice_sequence *sequence, const sluice_repeatable *work);

#endif
