#include "ranks_harness.h"

#include <mpi.h>
#include <sluice/mpi.h>
#include <stdio.h>

int run_on_ranks(sluice_ranks **world, const test_case *cases, size_t count) {
    MPI_Init(NULL, NULL);
    if (sluice_ranks_from_mpi(MPI_Comm_c2f(MPI_COMM_WORLD), world) != SLUICE_OK)
        MPI_Abort(MPI_COMM_WORLD, 1);
    /* One at a time, since the others would wait for ever for a rank that has left a case. */
    for (size_t i = 0; i < count; i++) {
        if (run_tests(__FILE__, &cases[i], 1) != 0) {
            fflush(stdout);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
    sluice_ranks_destroy(*world);
    MPI_Finalize();
    return 0;
}
