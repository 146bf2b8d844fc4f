/* Finds or makes the buffers of an item's operands. */
#ifndef SLUICE_RESERVE_H
#define SLUICE_RESERVE_H

#include "item.h"

/* All or nothing. The buffers, and the workspace if there is one, are left pinned. */
sluice_status reserve_room(item *task, device *runner, buffer **workspace);
void unpin_operands(item *task);

/* Merges the partial sums that the item meets, but for those that `runner` can go on with. */
void settle_partials(item *task, const device *runner);

static inline bool needs_fetch(const operand *used) {
    return used->sum == IN_FULL && (operand_reads(used) || used->in);
}

#endif
