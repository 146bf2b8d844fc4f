/* Each rank tracks a block of the seeds. A streamline does not depend on the other seeds, and what
 * ranks add up are integers, so no cut changes a bit. */
#ifndef APPS_TRACK_BLOCKS_H
#define APPS_TRACK_BLOCKS_H

#include "study.h"

/* Collective. This rank's rows of `all`, which may be none. Each has about as many steps. */
sluice_status choose_block(const track_study *study, const sluice_tracking *all,
                           sluice_portion *rows);

sluice_tracking block_of(const sluice_tracking *all, sluice_portion rows);

#endif
