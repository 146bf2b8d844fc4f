/* Memory straight from the kernel. */
#ifndef SLUICE_PAGES_H
#define SLUICE_PAGES_H

#include <stdint.h>

/* Zeroed, page-aligned memory that is backed when touched and that children do not inherit. */
void *pages_map(int64_t bytes);
void pages_unmap(void *pages, int64_t bytes);

#endif
