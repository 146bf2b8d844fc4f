/* Shares the host's budget between the lane and the batches of frames and results around it. */
#ifndef APPS_LIVE_ROOM_H
#define APPS_LIVE_ROOM_H

#include "replay.h"

/* Settles the depth, if that is 0. The caller closes the lane. */
sluice_status open_lane_with_room(replay *play, const sluice_live_maps *maps);

/* For each cursor, once the lane is open. */
int64_t batch_bytes_of(const replay *play);

#endif
