/* The page that --report writes. */
#ifndef APPS_REPORT_H
#define APPS_REPORT_H

#include "job/summary.h"
#include "picture.h"

#include <sluice/datasets.h>

/* Writes sections of the page from the finished output `file`. */
typedef sluice_status report_sections(FILE *page, sluice_context *context, const char *file);

typedef struct {
    const char *title;
    const summary *said;
    sluice_context *context; /* whose timeline is shown */
    const char *file;        /* the finished output */
    const char *dataset;     /* the one in it to picture, or NULL */
    report_sections *draw;   /* or NULL */
    const char *sections;    /* that are written already, or NULL */
    sluice_order order;
    spectrum_layout spectrum;
    const json_t *residuals; /* a list with one for each cycle, or NULL */
} report_content;

/* Leaves `descriptor` open. `path` is for messages. */
sluice_status report_write(const report_content *content, int descriptor, const char *path);

#endif
