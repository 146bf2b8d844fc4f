#include <mpi.h>
#include <sluice/mpi.h>

int main(void) {
    MPI_Init(NULL, NULL);
    sluice_ranks *ranks = NULL;
    double sum = 1;
    bool works = sluice_ranks_from_mpi(MPI_Comm_c2f(MPI_COMM_WORLD), &ranks) == SLUICE_OK &&
                 sluice_ranks_reduce(ranks, SLUICE_SUM, SLUICE_F64, &sum, 1) == SLUICE_OK;
    sluice_ranks_destroy(ranks);
    MPI_Finalize();
    return !(works && sum == 2);
}
