/* The options of `sluice generate dwi` and `sluice generate cohort`. */
#ifndef APPS_DWI_ARGUMENTS_H
#define APPS_DWI_ARGUMENTS_H

#include "sample.h"

#include <sluice/diffusion.h>

enum { MAX_SHELLS = 8, FIRST_COHORT_OPTION = FIRST_KIND_OPTION + 0x40 };

typedef struct {
    sample_arguments sample;
    sluice_dwi_phantom phantom;
    double shells[MAX_SHELLS];
    int shell_count;
    int64_t directions;
    bool has_angles;
    char changed[2][64]; /* the names that the phantom points to */
} dwi_arguments;

/* The children of a parser, whose first input is a dwi_arguments. They set its defaults. */
extern const struct argp_child dwi_options[];

#endif
