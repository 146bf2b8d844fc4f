/* What the programs look up in libsluice_mpi once a launcher has started them. It is not
 * installed. */
#ifndef CLUSTER_WORLD_H
#define CLUSTER_WORLD_H

#include <sluice/ranks.h>

typedef struct {
    /* Starts MPI for several threads, and gives all that the launcher started. */
    sluice_status (*join)(sluice_ranks **world);
    /* A peer whose message is waiting to be received, or -1. */
    int (*sender)(const sluice_ranks *ranks);
    void (*leave)(void);
} world_calls;

SLUICE_API const world_calls *sluice_mpi_world(void);

#endif
