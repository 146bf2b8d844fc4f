/* The shell of a self-contained HTML page, which fetches nothing. */
#ifndef APPS_PAGE_H
#define APPS_PAGE_H

#include "replaceable.h"

#include <stdio.h>

enum { PAGE_COLOURS = 6 };

extern const file_kind report_kind;

/* Writes up to the heading, and `subtitle` (a command line, say) below it. The style sheet covers
 * h2, h3, p, table (class "number" aligns a cell right), figure, figcaption and svg (classes "grid"
 * for lines and "muted" for text), in light and dark. The content is 1040 pixels wide. Plots can
 * use the colours var(--series-1) to var(--series-6). */
void page_begin(FILE *page, const char *title, const char *subtitle);

void page_end(FILE *page);

#endif
