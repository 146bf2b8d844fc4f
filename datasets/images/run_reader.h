/* One run on its way to rows x frames. Where the background is to be left out, every run is
 * surveyed before any is gathered. */
#ifndef IMAGES_RUN_READER_H
#define IMAGES_RUN_READER_H

#include "values.h"

#include <sluice/ranks.h>

typedef struct {
    sluice_context *context;
    const sluice_image *image;
    const sluice_ranks *ranks; /* that share out the survey, unless the run is gzipped */
    int readers;               /* of runs at once */
    int64_t room_to_stay;      /* in memory, from the survey until it is gathered */
    uint8_t *seen;             /* by the survey, for each voxel */
    sluice_array *values;

    /* A gzipped run is inflated once, so its survey keeps all that is not plain background. A voxel
     * gets a column when that is first so, and is stored from then on. */
    sluice_array *kept; /* columns x frames */
    int32_t *column_places;
    uint8_t *was_nan; /* for each voxel, until it had a column */
    int64_t *batch_columns, batch_frames;
} run_reader;

sluice_status run_survey(run_reader *run);
sluice_status run_gather(run_reader *run, const sluice_space *space, sluice_portion wanted,
                         sluice_array **rows);
void run_end(const run_reader *run);

#endif
