/* MPI's failures and waits, for all that calls it. */
#ifndef CLUSTER_REQUESTS_H
#define CLUSTER_REQUESTS_H

#include <mpi.h>
#include <sluice/status.h>

sluice_status mpi_checked(int error);

/* For a wait that may last as long as another rank's work. MPI's own would keep a core from this
 * node's other ranks all that time. */
sluice_status mpi_wait_asleep(MPI_Request *request);

#endif
