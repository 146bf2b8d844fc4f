/* The fibres, the limits and the masks of `sluice track`. */
#ifndef APPS_TRACK_INPUTS_H
#define APPS_TRACK_INPUTS_H

#include "study.h"

/* Before the start: checks the headers, and settles the limits. The job owns `study`. */
sluice_status open_study(job *run, const track_arguments *asked, track_study **study);

/* Completes the tracking, and reads the atlas or lists the targets. */
sluice_status read_study(track_study *study);

#endif
