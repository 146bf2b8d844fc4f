/* The report's sections for an output of `sluice track`. */
#ifndef APPS_VISITS_H
#define APPS_VISITS_H

#include "report.h"

/* The matrix, and the visit map. */
report_sections tracks_plot;

#endif
