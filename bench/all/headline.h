/* What a workload's whole document comes down to. */
#ifndef BENCH_ALL_HEADLINE_H
#define BENCH_ALL_HEADLINE_H

#include <jansson.h>

/* Adds to `headline` the last row of the document's first problem, beside that problem's limit and
 * its fastest peer. */
void headline_from_document(const json_t *document, json_t *headline);

#endif
