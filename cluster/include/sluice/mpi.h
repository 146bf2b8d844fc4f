/* Ranks from MPI, in libsluice_mpi. */
#ifndef SLUICE_MPI_H
#define SLUICE_MPI_H

#include <sluice/ranks.h>

/* `communicator` is Fortran's handle, which is an integer in every MPI: from C, give
 * MPI_Comm_c2f(comm). The call is collective. Sluice works on a duplicate, and calls MPI only on
 * the threads that call it. Destroy the ranks before MPI_Finalize(). */
SLUICE_API sluice_status sluice_ranks_from_mpi(int communicator, sluice_ranks **ranks);

#endif
