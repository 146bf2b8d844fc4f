#ifndef APPS_SIMULATION_ROOM_H
#define APPS_SIMULATION_ROOM_H

#include "job/job.h"

/* After the start: takes `count` values from the host's budget, until the commit. */
sluice_status take_room(job *run, const char *purpose, int64_t count, double **values);

#endif
