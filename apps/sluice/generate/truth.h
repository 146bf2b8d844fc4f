/* What `sluice generate bold` writes of the phantom's truth. */
#ifndef APPS_TRUTH_H
#define APPS_TRUTH_H

#include <sluice/datasets.h>
#include <sluice/phantom.h>

typedef struct {
    sluice_phantom phantom;
    int64_t frames;
    sluice_phantom_truth truth;
} planted;

/* Under /truth. None of it has 2 or 4 axes, so that a bare file's name means /bold. */
sluice_status save_truth(sluice_output *output, const planted *known);

/* The motion, as fMRIPrep names its columns. */
sluice_status save_confounds(sluice_new_file *file, const char *path, const planted *known);

#endif
