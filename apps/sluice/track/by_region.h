/* The matrix of `sluice track --atlas`. */
#ifndef APPS_TRACK_BY_REGION_H
#define APPS_TRACK_BY_REGION_H

#include "study.h"

/* Tracks, and writes /matrix and /labels. */
sluice_status track_by_region(track_study *study);

#endif
