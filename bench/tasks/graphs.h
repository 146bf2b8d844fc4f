/* Task graphs whose bodies are empty, so that all of their time is scheduling. */
#ifndef BENCH_TASKS_GRAPHS_H
#define BENCH_TASKS_GRAPHS_H

#include <sluice/context.h>

typedef enum { GRAPH_INDEPENDENT, GRAPH_CHAIN, GRAPH_STENCIL, GRAPH_GEMM, GRAPH_COUNT } graph_kind;

extern const char *const graph_names[GRAPH_COUNT];

/* Times `count` tasks on fresh arrays, from the first submission to the end of the wait. Fails
 * unless that many ran. */
sluice_status graph_run(sluice_context *context, graph_kind kind, int64_t count, double *seconds);

#endif
