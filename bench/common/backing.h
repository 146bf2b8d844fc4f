#ifndef BENCH_BACKING_H
#define BENCH_BACKING_H

#include <sluice/context.h>

/* Makes each card back up to `bytes` of its budget with memory, as a first call of that size would,
 * but with no copies and no arithmetic. */
sluice_status back_cards(sluice_context *context, int64_t bytes);

#endif
