/* Each rank tracks a block of the seeds. A streamline does not depend on the other seeds, and what
 * ranks add up are integers, so no cut changes a bit. */
#ifndef APPS_TRACK_BLOCKS_H
#define APPS_TRACK_BLOCKS_H

#include "study.h"

/* Collective. Sets `rows`, so that the blocks take about as many steps each. */
sluice_status choose_block(track_study *study);

/* Of the own seeds, which may be none. */
sluice_tracking own_tracking(const track_study *study);

/* Collective. As sluice_track() into `tracks`, with the own rows for its sink. */
sluice_status track_block(track_study *study);

#endif
