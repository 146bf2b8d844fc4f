/* A sluice_ranks over an MPI communicator. */
#ifndef CLUSTER_COMMUNICATOR_H
#define CLUSTER_COMMUNICATOR_H

#include <mpi.h>
#include <sluice/ranks.h>

/* Takes `own` over, even if it fails. */
sluice_status ranks_over(MPI_Comm own, sluice_ranks **ranks);

MPI_Comm communicator_of(const sluice_ranks *ranks);

#endif
