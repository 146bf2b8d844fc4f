/* Whether the matrix and the streamlines will fit on their disks. */
#ifndef APPS_TRACK_ROOM_H
#define APPS_TRACK_ROOM_H

#include "study.h"

/* Where that is in doubt, it tries some of the seeds. */
sluice_status check_room(const track_study *study);

#endif
