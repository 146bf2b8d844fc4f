#include "launch.h"

#include "program.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <world.h>

static const world_calls *mpi;
static sluice_ranks *ranks;

sluice_ranks *launch_ranks(void) {
    return ranks;
}

sluice_status launch_join(void) {
    const char *count = getenv("OMPI_COMM_WORLD_SIZE");
    if (!count || strtol(count, NULL, 10) < 2)
        return SLUICE_OK;
    void *library = dlopen("libsluice_mpi.so.0", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        return REFUSAL("cannot load MPI: %s", dlerror());
    __typeof__(sluice_mpi_world) *find = NULL;
    *(void **)&find = dlsym(library, "sluice_mpi_world");
    mpi = find();
    return mpi->join(&ranks);
}

void launch_leave(void) {
    if (mpi)
        mpi->leave();
}

void launch_keep_to_first_rank(const char *what) {
    if (sluice_ranks_index(ranks) > 0) {
        launch_leave();
        exit(EXIT_SUCCESS);
    }
    if (ranks)
        print_message("%s does not spread over ranks, so it runs on the first alone", what);
    ranks = NULL;
}
