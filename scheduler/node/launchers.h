/* What a launcher says about the ranks that it has started on this node. */
#ifndef SLUICE_LAUNCHERS_H
#define SLUICE_LAUNCHERS_H

#include "share.h"

#include <sluice/context.h>

/* The binding is the one that the process had at the first call, so a program may then rebind. */
node_launch launch_of(const sluice_settings *settings);

/* Marks the other ranks that are known to see none of this rank's `cards`. */
void launch_find_ranks_apart(const node_launch *launch, int cards, bool *is_apart);

#endif
