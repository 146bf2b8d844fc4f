#ifndef APPS_TRACK_STREAMLINES_H
#define APPS_TRACK_STREAMLINES_H

#include "study.h"

/* Collective, after the counting: the file of --tck, and its part of the summary. */
sluice_status write_streamlines(const track_study *study);

#endif
