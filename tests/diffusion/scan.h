/* A small image to read tables for, and to take a grid from. */
#ifndef TESTS_DIFFUSION_SCAN_H
#define TESTS_DIFFUSION_SCAN_H

#include "reading.h"

#include <sluice/diffusion.h>

enum { NI = 7, NJ = 5, NK = 6, VOLUMES = 4 };

/* Its voxel axes point along y, z and `x_step` times x. The caller closes it. */
static inline sluice_image *scan_with(double x_step) {
    const double affine[] = {0, 0, x_step, 1, 2, 0, 0, 2, 0, 3, 0, 3, 0, 0, 0, 1};
    hid_t file = file_create("scan.h5");
    file_add(file, &(fixture){.path = "/dwi", .rank = 4, .shape = {NI, NJ, NK, VOLUMES}});
    file_add(file, &(fixture){.path = "/mask", .rank = 3, .shape = {NI, NJ, NK}});
    file_add(file, &(fixture){.path = "/affine", .rank = 2, .shape = {4, 4}, .values = affine});
    H5Fclose(file);
    sluice_image *image = NULL;
    ASSERT_OK(sluice_image_open("scan.h5", SLUICE_IMAGE_SERIES, NULL, &image));
    return image;
}

#endif
