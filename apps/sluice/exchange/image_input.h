/* The input of `sluice import` and `sluice export`. */
#ifndef APPS_IMAGE_INPUT_H
#define APPS_IMAGE_INPUT_H

#include "job/job.h"

#include <sluice/images.h>

/* Within an argp parser: refuses a second one. */
void take_only_input(const struct argp_state *state, const char *text, const char **name);

/* Before the start. The job owns the image, names it in the summary and spares its files. */
sluice_status job_open_image(job *run, const char *role, const char *name, sluice_image_role kind,
                             const sluice_image **image);

/* The last two, for an image that is open already. */
sluice_status job_note_image(job *run, const char *role, const sluice_image *image);

/* Opens a mask or an atlas, which must suit `space`. With no `name` it does nothing. */
sluice_status job_open_overlay(job *run, const char *role, const char *name,
                               const sluice_space *space, bool resample,
                               const sluice_image **image);

/* A tidying. */
sluice_status destroy_space(void *space);

#endif
