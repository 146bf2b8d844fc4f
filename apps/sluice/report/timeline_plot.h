/* A timeline as an inline SVG figure with a row for each stream and mover. */
#ifndef APPS_TIMELINE_PLOT_H
#define APPS_TIMELINE_PLOT_H

#include <sluice/monitor.h>
#include <stdio.h>

/* Its size depends on the number of lanes, not of spans. Reorders the spans. */
sluice_status timeline_plot(FILE *page, sluice_timeline *timeline);

#endif
