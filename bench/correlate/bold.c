#include "bold.h"

#include "random.h"
#include "units.h"

#include <stdlib.h>

enum { CONFOUND_COUNT = 36, NOISE_SEED = 1, CONFOUND_SEED };

sluice_status bold_create(bold_data *made) {
    double *confounds = malloc(made->frames * CONFOUND_COUNT * sizeof *confounds);
    made->cleaning = (sluice_cleaning){.detrend = 1,
                                       .confounds = confounds,
                                       .confound_count = CONFOUND_COUNT,
                                       .high_pass = 0.01,
                                       .low_pass = 0.1,
                                       .repetition_time = 2};
    made->values = malloc(bold_bytes(made));
    if (!made->values || !confounds)
        return sluice_fail(SLUICE_ERROR_MEMORY, "cannot allocate %s for the series",
                           format_bytes(bold_bytes(made)).text);
    for (int64_t i = 0; i < made->frames * CONFOUND_COUNT; i++)
        confounds[i] = random_normal(random_start(CONFOUND_SEED) + i);
#pragma omp parallel for schedule(static)
    for (int64_t i = 0; i < made->voxels * made->frames; i++)
        made->values[i] = (float)random_normal(random_start(NOISE_SEED) + i);
    return SLUICE_OK;
}

void bold_destroy(bold_data *bold) {
    free(bold->values);
    free((void *)bold->cleaning.confounds);
}
