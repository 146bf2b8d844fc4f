/* A long run tracks its seeds in parts, between which its progress can be recorded. As among ranks,
 * no cut changes a bit. */
#ifndef APPS_TRACK_PARTS_H
#define APPS_TRACK_PARTS_H

#include "study.h"

/* Right after the start. */
sluice_status open_track_records(track_study *study);

/* Collective. As sluice_track() into the study's tracks, with the held rows for its sink. */
sluice_status track_in_parts(track_study *study);

#endif
