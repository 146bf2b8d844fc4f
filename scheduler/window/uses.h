/* Look-ahead: which boxes the items in the window will use, and when. A hold stays until its
 * release. */
#ifndef SLUICE_USES_H
#define SLUICE_USES_H

#include "item.h"

#define NEVER_USED INT64_MAX

void uses_add(item *waiting);
void uses_remove(item *leaving);

/* Whether an older item that is waiting or held conflicts with it. */
bool uses_must_wait(item *waiting);

/* How many items ahead a buffer is next read, or NEVER_USED. */
int64_t uses_distance(buffer *holder);

/* Whether nothing but further sums comes between now and a flush of the box. */
bool uses_end_in_flush(root *array, const sluice_box *box);

bool uses_is_first(const operand *waiting);

#endif
