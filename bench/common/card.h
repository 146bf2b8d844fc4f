/* Card memory and pinning, straight from CUDA and so independent of the runtime. */
#ifndef BENCH_CARD_H
#define BENCH_CARD_H

#include <sluice/status.h>
#include <stdint.h>

typedef struct {
    sluice_status (*free_bytes)(int card, int64_t *bytes);
    sluice_status (*allocate)(int card, int64_t bytes, void **data);
    sluice_status (*release)(int card, void *data);
    sluice_status (*copy)(int card, void *to, const void *from, int64_t bytes); /* blocks */
    sluice_status (*pin)(int card, void *data, int64_t bytes);                  /* for every card */
    sluice_status (*unpin)(int card, void *data);
    sluice_status (*select)(int card);
    sluice_status (*wait)(void); /* for the selected card */
} card_functions;

/* Empty in a build without CUDA, where no card is ever found. */
extern const card_functions cuda;

#endif
