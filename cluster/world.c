#include "world.h"

#include "requests.h"

#include <sluice/mpi.h>

static sluice_status join(sluice_ranks **world) {
    int provided = 0;
    SLUICE_TRY(mpi_checked(MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided)));
    return sluice_ranks_from_mpi((int)MPI_Comm_c2f(MPI_COMM_WORLD), world);
}

static void leave(void) {
    MPI_Finalize();
}

const world_calls *sluice_mpi_world(void) {
    static const world_calls calls = {join, leave};
    return &calls;
}
