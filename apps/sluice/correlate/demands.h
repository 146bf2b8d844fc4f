/* What the results by row will take, in arithmetic and on the disk. */
#ifndef APPS_CORRELATE_DEMANDS_H
#define APPS_CORRELATE_DEMANDS_H

#include "analysis.h"

/* It needs only the rows. Until the series is made, it goes by the frames as they were recorded. */
double expected_flops(const analysis *study);

/* Refuses matrices by row that the disk has no room for. */
sluice_status check_disk(const analysis *study);

#endif
