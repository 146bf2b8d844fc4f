/* Memory that a grid's processes on one node can all read. It is kept between calls, since its
 * pages take longer to touch than to fill. An MPI window would not do: it must fit in /dev/shm, and
 * freeing it waits for the others, while the BLACS let each leave its grids in its own order. */
#ifndef SCALAPACK_NODE_MEMORY_H
#define SCALAPACK_NODE_MEMORY_H

#include <mpi.h>
#include <sluice/status.h>
#include <stdint.h>

typedef struct {
    MPI_Comm node;
    int count, index;
    int *ranks;      /* of the node's processes in the grid, rising; NULL until first needed */
    char *all, *own; /* NULL if nothing is shared */
    int64_t bytes;   /* of each part */
} node_memory;

/* Collective over the grid. Nothing is shared by one process, or by those that are walled off. */
sluice_status node_memory_provide(node_memory *memory, MPI_Comm grid, int64_t bytes);

/* The part of the process with that rank in the grid, or NULL if it is on another node. */
char *node_memory_of(const node_memory *memory, int rank);

/* Waits for the node's other processes. */
sluice_status node_memory_meet(const node_memory *memory);

/* Gives this process's pages back. It does not call MPI. */
void node_memory_trim(const node_memory *memory);

/* It does not wait for the others. */
void node_memory_free(node_memory *memory);

#endif
