/* What `sluice track` says of its streamlines. */
#ifndef APPS_TRACK_ACCOUNT_H
#define APPS_TRACK_ACCOUNT_H

#include "study.h"

/* In the summary, and as attributes of /matrix. `seconds` are those of the tracking. */
sluice_status account_for_tracks(const track_study *study, double seconds);

#endif
