/* The processes that share one problem. <sluice/mpi.h> makes them from a communicator, so nothing
 * else needs MPI. NULL stands for this process alone, in every call.
 *
 * A call that takes a sluice_ranks that is not const is collective: all of them make it, in the
 * same order, and one thread at a time. So a rank that has failed must still reach the next call,
 * which is what sluice_ranks_agree() is for. */
#ifndef SLUICE_RANKS_H
#define SLUICE_RANKS_H

#include <sluice/array.h>

typedef struct sluice_ranks sluice_ranks;

SLUICE_API int sluice_ranks_count(const sluice_ranks *ranks);

/* Of this process, from 0. */
SLUICE_API int sluice_ranks_index(const sluice_ranks *ranks);

/* What this process has handed to MPI for others, in bytes. A broadcast counts once. */
SLUICE_API int64_t sluice_ranks_bytes_sent(const sluice_ranks *ranks);

typedef struct {
    int64_t first, count;
} sluice_portion;

/* Part `index` of `length`, cut into `parts` that are as even as whole `unit`s allow. A part may be
 * empty. */
SLUICE_API sluice_portion sluice_portion_of(int64_t length, int64_t unit, int parts, int index);

/* Waits for all, without keeping a core busy. Each passes its own status, and all get the failure
 * of the lowest rank that has one, with its message. */
SLUICE_API sluice_status sluice_ranks_agree(sluice_ranks *ranks, sluice_status status);

SLUICE_API sluice_status sluice_ranks_broadcast(sluice_ranks *ranks, int root, void *data,
                                                int64_t bytes);

/* Every rank gets every rank's `bytes`, under 2 GiB, in the order of the ranks. */
SLUICE_API sluice_status sluice_ranks_gather(sluice_ranks *ranks, const void *own, int64_t bytes,
                                             void *all);

typedef enum { SLUICE_SUM, SLUICE_LEAST, SLUICE_MOST } sluice_reduction;

/* In place, and for every rank. The type is not complex. */
SLUICE_API sluice_status sluice_ranks_reduce(sluice_ranks *ranks, sluice_reduction reduction,
                                             sluice_type type, void *values, int64_t count);

typedef struct {
    int peer; /* another rank */
    void *data;
    int64_t bytes;
} sluice_message;

/* Sends and receives at once, from and to host memory. It is collective only among the peers. The
 * messages between two ranks are matched in order, and have the same length at both ends. */
SLUICE_API sluice_status sluice_ranks_exchange(sluice_ranks *ranks, const sluice_message *sends,
                                               int send_count, const sluice_message *receives,
                                               int receive_count);

/* Those that give the same `colour`, which is not negative, in their present order. */
SLUICE_API sluice_status sluice_ranks_split(sluice_ranks *ranks, int colour, sluice_ranks **part);

SLUICE_API void sluice_ranks_destroy(sluice_ranks *ranks);

#endif
