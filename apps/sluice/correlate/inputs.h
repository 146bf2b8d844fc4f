/* The runs, masks and atlas of an analysis: found, checked against each other, and read. */
#ifndef APPS_CORRELATE_INPUTS_H
#define APPS_CORRELATE_INPUTS_H

#include "analysis.h"

/* Before the job starts. It reads headers and tables, and settles the levels. */
sluice_status describe_inputs(analysis *study);

/* Narrows the rows to the mask, if there is one. */
sluice_status apply_mask(analysis *study);

/* Settles the rows, and fills in `bold`, the atlas and the regions. */
sluice_status read_inputs(analysis *study);

#endif
