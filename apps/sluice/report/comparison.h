/* The report's sections for an output of `sluice compare`. */
#ifndef APPS_COMPARISON_H
#define APPS_COMPARISON_H

#include "report.h"

/* The t values, those that are significant, and the null distributions. */
report_sections comparison_plot;

#endif
