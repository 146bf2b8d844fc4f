/* The report's sections for an output of `sluice correlate` or `sluice states`. */
#ifndef APPS_CONNECTIVITY_H
#define APPS_CONNECTIVITY_H

#include "brain_planes.h"
#include "report.h"

/* Whichever it has of the matrices, the maps and the states. */
report_sections connectivity_plot;

/* One map of `count` rows. Those that are not voxels, such as a surface's, have no slices, and make
 * a curve. */
sluice_status map_plot(FILE *page, sluice_context *context, const char *title,
                       const voxel_list *rows, const double *values, int64_t count);

#endif
