/* The colour FA and the fibres of a fibres file, on slices. */
#ifndef APPS_FIBRE_PLANES_H
#define APPS_FIBRE_PLANES_H

#include "report.h"

report_sections fibre_planes_plot;

#endif
