#include "requests.h"

#include <sched.h>
#include <sluice/monitor.h>
#include <unistd.h>

sluice_status mpi_checked(int error) {
    if (error == MPI_SUCCESS)
        return SLUICE_OK;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(error, cause, &length);
    return sluice_fail(SLUICE_ERROR_IO, "MPI has failed: %s", cause);
}

sluice_status mpi_wait_asleep(MPI_Request *request) {
    const double awake_seconds = 3e-4;
    const unsigned nap_microseconds = 100;
    double start = sluice_seconds();
    for (;;) {
        int is_over = 0;
        SLUICE_TRY(mpi_checked(MPI_Test(request, &is_over, MPI_STATUS_IGNORE)));
        if (is_over)
            return SLUICE_OK;
        if (sluice_seconds() - start < awake_seconds)
            sched_yield();
        else
            usleep(nap_microseconds);
    }
}
