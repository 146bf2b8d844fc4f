#include "node_memory.h"

#include "../requests.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

static sluice_status find_node(node_memory *memory, MPI_Comm grid) {
    int own = 0;
    MPI_Comm_rank(grid, &own);
    SLUICE_TRY(mpi_checked(
        MPI_Comm_split_type(grid, MPI_COMM_TYPE_SHARED, own, MPI_INFO_NULL, &memory->node)));
    MPI_Comm_set_errhandler(memory->node, MPI_ERRORS_RETURN);
    MPI_Comm_size(memory->node, &memory->count);
    if (!(memory->ranks = malloc((size_t)memory->count * sizeof(int))))
        return out_of_memory();
    return mpi_checked(MPI_Allgather(&own, 1, MPI_INT, memory->ranks, 1, MPI_INT, memory->node));
}

static void close_window(node_memory *memory) {
    if (!memory->own)
        return;
    MPI_Win_unlock_all(memory->window);
    MPI_Win_free(&memory->window);
    memory->own = NULL;
    memory->bytes = 0;
}

/* Open MPI hangs if a window does not fit there, and a container's is 64 MiB by default. */
static bool has_room_for(int64_t bytes) {
    struct statvfs shared;
    return statvfs("/dev/shm", &shared) == 0 &&
           bytes <= (int64_t)(shared.f_bavail * shared.f_frsize) / 4 * 3;
}

static void open_window(node_memory *memory, int64_t bytes) {
    MPI_Info apart; /* so that each part starts on a page */
    MPI_Info_create(&apart);
    MPI_Info_set(apart, "alloc_shared_noncontig", "true");
    char *own = NULL;
    if (MPI_Win_allocate_shared(bytes, 1, apart, memory->node, &own, &memory->window) ==
        MPI_SUCCESS) {
        MPI_Win_lock_all(MPI_MODE_NOCHECK, memory->window);
        memory->own = own;
        memory->bytes = bytes;
    }
    MPI_Info_free(&apart);
}

sluice_status node_memory_provide(node_memory *memory, MPI_Comm grid, int64_t bytes) {
    if (!memory->ranks)
        SLUICE_TRY(find_node(memory, grid));
    bytes = most(1, bytes);
    SLUICE_TRY(
        mpi_checked(MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_INT64_T, MPI_MAX, memory->node)));
    if (memory->count == 1 || bytes <= memory->bytes)
        return SLUICE_OK;
    close_window(memory);
    int fits = has_room_for(bytes * memory->count);
    SLUICE_TRY(mpi_checked(MPI_Allreduce(MPI_IN_PLACE, &fits, 1, MPI_INT, MPI_LAND, memory->node)));
    if (fits)
        open_window(memory, bytes);
    return SLUICE_OK;
}

static int by_value(const void *first, const void *second) {
    return *(const int *)first - *(const int *)second;
}

char *node_memory_of(const node_memory *memory, int rank) {
    const int *found = bsearch(&rank, memory->ranks, (size_t)memory->count, sizeof rank, by_value);
    MPI_Aint bytes = 0;
    int unit = 0;
    char *part = NULL;
    if (found)
        MPI_Win_shared_query(memory->window, (int)(found - memory->ranks), &bytes, &unit, &part);
    return part;
}

sluice_status node_memory_meet(const node_memory *memory) {
    MPI_Request request;
    SLUICE_TRY(mpi_checked(MPI_Ibarrier(memory->node, &request)));
    return mpi_wait_asleep(&request);
}

void node_memory_trim(const node_memory *memory) {
    int64_t page = sysconf(_SC_PAGESIZE), address = (int64_t)(uintptr_t)memory->own;
    int64_t skipped = round_up(address, page) - address;
    if (memory->bytes > skipped)
        madvise(memory->own + skipped, (size_t)((memory->bytes - skipped) / page * page),
                MADV_REMOVE);
}

void node_memory_free(node_memory *memory) {
    close_window(memory);
    if (memory->ranks)
        MPI_Comm_free(&memory->node);
    free(memory->ranks);
}
