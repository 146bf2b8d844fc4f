/* The grids that a flow starts from: its vessel and its fields. */
#ifndef APPS_FLOW_GRIDS_H
#define APPS_FLOW_GRIDS_H

#include "study.h"

/* Where a run keeps each of the library's fields. */
extern const char *const flow_datasets[SLUICE_FLOW_FIELD_COUNT];

/* Likewise its mask, or else its wall distance. */
const char *vessel_dataset(const flow_study *study);

/* Before the start, from the user's files or the resumed run. The second needs the shape. */
sluice_status describe_flow_vessel(flow_study *study);
sluice_status describe_flow_fields(flow_study *study);

/* After the start: reads the vessel, or draws the tube, if there is either. */
sluice_status make_flow_vessel(flow_study *study);

/* Of an input: the path that it names or, in a bare file, the first of `groups` that has `member`.
 * `groups` ends with NULL, and the root is "". */
sluice_status find_group(job *run, sluice_input *file, const char *const *groups,
                         const char *member, const char **group);

#endif
