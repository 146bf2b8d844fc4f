/* How FSL names its files. */
#ifndef DIFFUSION_FSL_FILES_H
#define DIFFUSION_FSL_FILES_H

#include <limits.h>
#include <sluice/diffusion.h>

/* Opens the name with .nii or .nii.gz added, and leaves `image` NULL if there is neither. */
sluice_status fsl_image_open(sluice_image **image, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* As sluice_bedpostx_open() has it: bedpostx writes SUBJECT.bedpostX beside SUBJECT. */
sluice_status find_bedpostx_folder(const char *given, char (*folder)[PATH_MAX]);

#endif
