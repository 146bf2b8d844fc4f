/* B = A (A (... (A B))), as asynchronous calls and as blocking ones, in f64 and row-major. */
#ifndef BENCH_CHAIN_PRODUCTS_H
#define BENCH_CHAIN_PRODUCTS_H

#include "pool.h"
#include "probe.h"

enum { CHAIN_LENGTH = 10 };

typedef struct {
    host_pool pool;
    generated operands[OPERAND_COUNT];
    probe expected;
} chain;

/* Destroy it after a failure too. */
sluice_status chain_create(int64_t order, chain *made);
void chain_destroy(chain *products);

typedef sluice_status chain_method(sluice_context *context, const chain *products);

/* The products in between are scratch arrays. */
chain_method chain_asynchronously;

/* The products go back and forth between B and C. */
chain_method chain_by_blocking_calls;

/* Times and verifies one chain on fresh operands. `error` is raised to its error. */
sluice_status chain_run(const chain *products, chain_method *method, sluice_context *context,
                        double *seconds, double *error);

#endif
