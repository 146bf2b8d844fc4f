#include "node_memory.h"

#include "../requests.h"

#include <fcntl.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static sluice_status find_node(node_memory *memory, MPI_Comm grid) {
    int own = 0;
    MPI_Comm_rank(grid, &own);
    SLUICE_TRY(mpi_checked(
        MPI_Comm_split_type(grid, MPI_COMM_TYPE_SHARED, own, MPI_INFO_NULL, &memory->node)));
    MPI_Comm_set_errhandler(memory->node, MPI_ERRORS_RETURN);
    MPI_Comm_size(memory->node, &memory->count);
    MPI_Comm_rank(memory->node, &memory->index);
    if (!(memory->ranks = malloc((size_t)memory->count * sizeof(int))))
        return out_of_memory();
    return mpi_checked(MPI_Allgather(&own, 1, MPI_INT, memory->ranks, 1, MPI_INT, memory->node));
}

static void unmap(node_memory *memory) {
    node_memory_trim(memory);
    if (memory->all)
        munmap(memory->all, (size_t)(memory->count * memory->bytes));
    memory->all = memory->own = NULL;
    memory->bytes = 0;
}

/* How other processes find a file that has no name. */
typedef struct {
    char path[64]; /* empty if there is no file */
    dev_t device;
    ino_t inode;
} file_address;

static int create_file(int64_t bytes, file_address *address) {
    int file = memfd_create("sluice-panels", MFD_CLOEXEC);
    struct stat made;
    if (file >= 0 && ftruncate(file, bytes) == 0 && fstat(file, &made) == 0) {
        *address = (file_address){.device = made.st_dev, .inode = made.st_ino};
        snprintf(address->path, sizeof address->path, "/proc/%d/fd/%d", getpid(), file);
    }
    return file;
}

/* NULL on failure. In a container of its own, a process finds another file there, or none. */
static char *map_file(const file_address *address, int64_t bytes) {
    struct stat found;
    if (stat(address->path, &found) != 0 || found.st_dev != address->device ||
        found.st_ino != address->inode)
        return NULL;
    int file = open(address->path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    void *all = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return all == MAP_FAILED ? NULL : all;
}

static sluice_status map_together(node_memory *memory, file_address *address, int64_t bytes) {
    SLUICE_TRY(mpi_checked(MPI_Bcast(address, sizeof *address, MPI_BYTE, 0, memory->node)));
    memory->all = map_file(address, memory->count * bytes);
    memory->bytes = bytes;
    int all_have_it = memory->all != NULL;
    SLUICE_TRY(
        mpi_checked(MPI_Allreduce(MPI_IN_PLACE, &all_have_it, 1, MPI_INT, MPI_LAND, memory->node)));
    if (all_have_it)
        memory->own = memory->all + memory->index * bytes;
    else
        unmap(memory);
    return SLUICE_OK;
}

sluice_status node_memory_provide(node_memory *memory, MPI_Comm grid, int64_t bytes) {
    if (!memory->ranks)
        SLUICE_TRY(find_node(memory, grid));
    bytes = round_up(most(1, bytes), sysconf(_SC_PAGESIZE));
    SLUICE_TRY(
        mpi_checked(MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_INT64_T, MPI_MAX, memory->node)));
    if (memory->count == 1 || bytes <= memory->bytes)
        return SLUICE_OK;
    unmap(memory);
    file_address address = {0};
    int file = memory->index == 0 ? create_file(memory->count * bytes, &address) : -1;
    sluice_status status = map_together(memory, &address, bytes);
    if (file >= 0)
        close(file);
    return status;
}

static int by_value(const void *first, const void *second) {
    return *(const int *)first - *(const int *)second;
}

char *node_memory_of(const node_memory *memory, int rank) {
    const int *found = bsearch(&rank, memory->ranks, (size_t)memory->count, sizeof rank, by_value);
    return found ? memory->all + (found - memory->ranks) * memory->bytes : NULL;
}

sluice_status node_memory_meet(const node_memory *memory) {
    MPI_Request request;
    SLUICE_TRY(mpi_checked(MPI_Ibarrier(memory->node, &request)));
    return mpi_wait_asleep(&request);
}

void node_memory_trim(const node_memory *memory) {
    if (memory->own)
        madvise(memory->own, (size_t)memory->bytes, MADV_REMOVE);
}

void node_memory_free(node_memory *memory) {
    unmap(memory);
    if (memory->ranks)
        MPI_Comm_free(&memory->node);
    free(memory->ranks);
}
