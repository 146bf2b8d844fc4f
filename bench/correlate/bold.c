#include "bold.h"

#include "cleanup.h"
#include "machine.h"
#include "random.h"
#include "units.h"

#include <sluice/phantom.h>
#include <stdlib.h>

enum { CONFOUND_COUNT = 36, NOISE_SEED = 1, CONFOUND_SEED };

const char *const data_names[DATA_KIND_COUNT] = {"noise", "phantom"};

sluice_status bold_wrap(const bold_data *bold, sluice_context *context, sluice_access access,
                        sluice_array **array) {
    const sluice_extent extent = {SLUICE_F32, 2, {bold->voxels, bold->frames}};
    return sluice_array_wrap(context, &extent, bold->values, NULL, access, array);
}

sluice_status bold_use_on_cpu(const bold_data *bold, bold_use *use, const void *self) {
    sluice_context *context = NULL;
    sluice_array *array = NULL;
    SLUICE_TRY(create_cpu_context(&context));
    sluice_status status = bold_wrap(bold, context, SLUICE_READ_WRITE, &array);
    if (status == SLUICE_OK)
        status = use(context, array, self);
    status = first_failure(status, sluice_array_destroy(array));
    return first_failure(status, sluice_context_destroy(context));
}

static sluice_status fill_phantom(sluice_context *context, sluice_array *series, const void *self) {
    return sluice_generate_bold(context, series, self);
}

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
    const sluice_phantom phantom = sluice_phantom_defaults();
    if (made->kind == DATA_PHANTOM)
        return bold_use_on_cpu(made, fill_phantom, &phantom);
#pragma omp parallel for schedule(static)
    for (int64_t i = 0; i < made->voxels * made->frames; i++)
        made->values[i] = (float)random_normal(random_start(NOISE_SEED) + i);
    return SLUICE_OK;
}

void bold_destroy(bold_data *bold) {
    free(bold->values);
    free((void *)bold->cleaning.confounds);
}
