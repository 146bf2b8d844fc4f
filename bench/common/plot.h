/* A run's figures as bars, or as distributions if its rows have "quantiles": objects with the
 * metric, at the shares 0, 0.001, 0.01, 0.1, 0.25, 0.5 and their mirror images. */
#ifndef BENCH_PLOT_H
#define BENCH_PLOT_H

#include "replaceable.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
    const char *key; /* of the figure in rows and references */
    const char *unit;
} plot_metric;

extern const file_kind plot_kind;

/* Writes an SVG image with a panel for each of the document's problems. */
void plot_write(FILE *image, const json_t *document, const plot_metric *metric);

#endif
