/* A store of doubles in RAM that checks the runtime's side of the contract. */
#ifndef TESTS_RAM_STORE_H
#define TESTS_RAM_STORE_H

#include <sluice/store.h>

typedef struct {
    double *values; /* dense and row-major */
    sluice_extent extent;
    int64_t scratch_bytes;
    _Atomic bool refuses_reads, refuses_writes;
} ram_store;

sluice_store ram_store_open(ram_store *self);

#endif
