/* A map of voxels as sagittal, coronal and axial slices through its peak. */
#ifndef APPS_BRAIN_PLANES_H
#define APPS_BRAIN_PLANES_H

#include <stdint.h>
#include <stdio.h>

typedef struct {
    int64_t count;
    const int32_t *voxels; /* count x 3, with -1 for a row that is no voxel */
    const double *affine;  /* 4 x 4, or NULL to show the axes as they are stored */
} voxel_list;

/* `values` has one for each row. It writes nothing if no row is a voxel. */
void brain_planes_plot(FILE *page, const char *title, const voxel_list *rows, const double *values);

/* The same, with red above zero and blue below, even if only one occurs. */
void signed_planes_plot(FILE *page, const char *title, const voxel_list *rows,
                        const double *values);

/* Labels of rows that are all voxels, through the quartiles of each axis. */
void label_planes_plot(FILE *page, const char *title, const voxel_list *rows, const double *labels);

#endif
