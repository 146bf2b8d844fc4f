/* What libsluice_mpi fills in behind a sluice_ranks. It is not installed. */
#ifndef SLUICE_TRANSPORT_H
#define SLUICE_TRANSPORT_H

#include <sluice/ranks.h>

/* Each is as the public call of that name. */
typedef struct {
    sluice_status (*broadcast)(sluice_ranks *ranks, int root, void *data, int64_t bytes);
    sluice_status (*gather)(sluice_ranks *ranks, const void *own, int64_t bytes, void *all);
    sluice_status (*reduce)(sluice_ranks *ranks, sluice_reduction reduction, sluice_type type,
                            void *values, int64_t count);
    sluice_status (*exchange)(sluice_ranks *ranks, const sluice_message *sends, int send_count,
                              const sluice_message *receives, int receive_count);
    sluice_status (*split)(sluice_ranks *ranks, int colour, sluice_ranks **part);
    void (*destroy)(sluice_ranks *ranks);
} transport;

struct sluice_ranks {
    const transport *calls;
    int count, index;
    int64_t bytes_sent;
};

#endif
