/* The report's sections for an output of `sluice correlate` or `sluice states`. */
#ifndef APPS_CONNECTIVITY_H
#define APPS_CONNECTIVITY_H

#include "report.h"

/* Whichever it has of the matrices, the maps and the states. */
report_sections connectivity_plot;

#endif
