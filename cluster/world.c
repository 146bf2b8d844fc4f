#include "world.h"

#include "communicator.h"
#include "requests.h"

#include <sluice/mpi.h>
#include <stddef.h>

static sluice_status join(sluice_ranks **world) {
    int provided = 0;
    SLUICE_TRY(mpi_checked(MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided)));
    if (provided < MPI_THREAD_MULTIPLE)
        return sluice_fail(SLUICE_ERROR_IO, "this MPI lacks MPI_THREAD_MULTIPLE; turn that on, or "
                                            "set SLUICE_MPI=0 to run each task alone");
    return sluice_ranks_from_mpi((int)MPI_Comm_c2f(MPI_COMM_WORLD), world);
}

static int sender(const sluice_ranks *ranks) {
    MPI_Status found;
    int is_there = 0;
    /* Open MPI looks first, and only then takes in what has arrived. */
    for (int look = 0; look < 2 && !is_there; look++)
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator_of(ranks), &is_there, &found);
    return is_there ? found.MPI_SOURCE : -1;
}

static void leave(void) {
    MPI_Finalize();
}

const world_calls *sluice_mpi_world(void) {
    static const world_calls calls = {join, sender, leave};
    return &calls;
}
