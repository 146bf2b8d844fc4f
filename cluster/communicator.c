#include "communicator.h"

#include "requests.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <sluice/mpi.h>
#include <stdlib.h>
#include <transport.h>

#define PIECE_BYTES GIB /* MPI counts in an int */

typedef struct {
    sluice_ranks ranks;
    MPI_Comm communicator;
} mpi_ranks;

MPI_Comm communicator_of(const sluice_ranks *ranks) {
    return ((const mpi_ranks *)ranks)->communicator;
}

/* Data moves only while both ends call MPI, so ranks sleep until the last has come, and no longer.
 */
static sluice_status meet(const sluice_ranks *ranks) {
    MPI_Request request;
    SLUICE_TRY(mpi_checked(MPI_Ibarrier(communicator_of(ranks), &request)));
    return mpi_wait_asleep(&request);
}

static sluice_status broadcast(sluice_ranks *ranks, int root, void *data, int64_t bytes) {
    SLUICE_TRY(meet(ranks));
    for (int64_t done = 0; done < bytes; done += PIECE_BYTES)
        SLUICE_TRY(mpi_checked(MPI_Bcast((char *)data + done, (int)least(PIECE_BYTES, bytes - done),
                                         MPI_BYTE, root, communicator_of(ranks))));
    return SLUICE_OK;
}

static sluice_status gather(sluice_ranks *ranks, const void *own, int64_t bytes, void *all) {
    SLUICE_TRY(meet(ranks));
    return mpi_checked(MPI_Allgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE,
                                     communicator_of(ranks)));
}

static sluice_status reduce(sluice_ranks *ranks, sluice_reduction reduction, sluice_type type,
                            void *values, int64_t count) {
    const MPI_Op operations[] = {
        [SLUICE_SUM] = MPI_SUM, [SLUICE_LEAST] = MPI_MIN, [SLUICE_MOST] = MPI_MAX};
    const MPI_Datatype types[] = {[SLUICE_F32] = MPI_FLOAT,
                                  [SLUICE_F64] = MPI_DOUBLE,
                                  [SLUICE_U8] = MPI_UINT8_T,
                                  [SLUICE_I32] = MPI_INT32_T,
                                  [SLUICE_I64] = MPI_INT64_T};
    int64_t size = sluice_type_size(type), piece = PIECE_BYTES / size;
    SLUICE_TRY(meet(ranks));
    for (int64_t done = 0; done < count; done += piece)
        SLUICE_TRY(mpi_checked(MPI_Allreduce(MPI_IN_PLACE, (char *)values + done * size,
                                             (int)least(piece, count - done), types[type],
                                             operations[reduction], communicator_of(ranks))));
    return SLUICE_OK;
}

static int64_t piece_count(const sluice_message *messages, int count) {
    int64_t pieces = 0;
    for (int i = 0; i < count; i++)
        pieces += divide_up(messages[i].bytes, PIECE_BYTES);
    return pieces;
}

static sluice_status post(const sluice_ranks *ranks, const sluice_message *messages, int count,
                          bool sends, MPI_Request *next) {
    MPI_Comm among = communicator_of(ranks);
    for (const sluice_message *message = messages; message < messages + count; message++) {
        for (int64_t done = 0; done < message->bytes; done += PIECE_BYTES, next++) {
            char *data = (char *)message->data + done;
            int bytes = (int)least(PIECE_BYTES, message->bytes - done), peer = message->peer;
            SLUICE_TRY(mpi_checked(sends ? MPI_Isend(data, bytes, MPI_BYTE, peer, 0, among, next)
                                         : MPI_Irecv(data, bytes, MPI_BYTE, peer, 0, among, next)));
        }
    }
    return SLUICE_OK;
}

static sluice_status exchange(sluice_ranks *ranks, const sluice_message *sends, int send_count,
                              const sluice_message *receives, int receive_count) {
    int64_t arriving = piece_count(receives, receive_count);
    int64_t count = arriving + piece_count(sends, send_count);
    MPI_Request *requests = calloc((size_t)count + 1, sizeof(MPI_Request));
    if (!requests)
        return out_of_memory();
    sluice_status status = post(ranks, receives, receive_count, false, requests);
    if (status == SLUICE_OK)
        status = post(ranks, sends, send_count, true, requests + arriving);
    if (status == SLUICE_OK)
        status = mpi_checked(MPI_Waitall((int)count, requests, MPI_STATUSES_IGNORE));
    free(requests);
    return status;
}

static sluice_status split(sluice_ranks *ranks, int colour, sluice_ranks **part) {
    MPI_Comm own;
    SLUICE_TRY(meet(ranks));
    SLUICE_TRY(mpi_checked(MPI_Comm_split(communicator_of(ranks), colour, ranks->index, &own)));
    return ranks_over(own, part);
}

static void destroy(sluice_ranks *ranks) {
    MPI_Comm_free(&((mpi_ranks *)ranks)->communicator);
    free(ranks);
}

sluice_status ranks_over(MPI_Comm own, sluice_ranks **ranks) {
    static const transport calls = {broadcast, gather, reduce, exchange, split, destroy};
    mpi_ranks *made = malloc(sizeof *made);
    if (!made) {
        MPI_Comm_free(&own);
        return out_of_memory();
    }
    *made = (mpi_ranks){.ranks.calls = &calls, .communicator = own};
    MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
    MPI_Comm_size(own, &made->ranks.count);
    MPI_Comm_rank(own, &made->ranks.index);
    *ranks = &made->ranks;
    return SLUICE_OK;
}

sluice_status sluice_ranks_from_mpi(int communicator, sluice_ranks **ranks) {
    *ranks = NULL;
    int has_started = 0;
    MPI_Initialized(&has_started);
    if (!has_started)
        return sluice_fail(SLUICE_ERROR_INPUT, "call MPI_Init() before making ranks");
    MPI_Comm given = MPI_Comm_f2c(communicator), own;
    if (given == MPI_COMM_NULL)
        return sluice_fail(SLUICE_ERROR_INPUT, "the communicator is MPI_COMM_NULL: make ranks only "
                                               "on the processes that belong to it");
    int has_two_groups = 0;
    SLUICE_TRY(mpi_checked(MPI_Comm_test_inter(given, &has_two_groups)));
    if (has_two_groups)
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "an intercommunicator has two groups: join them with MPI_Intercomm_merge()");
    SLUICE_TRY(mpi_checked(MPI_Comm_dup(given, &own)));
    return ranks_over(own, ranks);
}
