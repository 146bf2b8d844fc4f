/* Memory that a grid's processes on one node can all read: an MPI window, kept between calls since
 * its pages take longer to touch than to fill. */
#ifndef SCALAPACK_NODE_MEMORY_H
#define SCALAPACK_NODE_MEMORY_H

#include <mpi.h>
#include <sluice/status.h>
#include <stdint.h>

typedef struct {
    MPI_Comm node;
    int count;
    int *ranks; /* of the node's processes in the grid, rising; NULL until first needed */
    MPI_Win window;
    char *own; /* NULL if there is no window */
    int64_t bytes;
} node_memory;

/* Collective over the grid. It leaves no window on a node that has one process, or no room. */
sluice_status node_memory_provide(node_memory *memory, MPI_Comm grid, int64_t bytes);

/* The part of the process with that rank in the grid, or NULL if it is on another node. */
char *node_memory_of(const node_memory *memory, int rank);

/* Waits for the node's other processes. */
sluice_status node_memory_meet(const node_memory *memory);

/* Gives this process's pages back. It does not call MPI. */
void node_memory_trim(const node_memory *memory);

/* Collective over the grid. */
void node_memory_free(node_memory *memory);

#endif
