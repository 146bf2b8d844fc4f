/* CuPy and SciPy, through grid_peers.py under the python3 on the PATH. */
#ifndef BENCH_GRID_PEERS_H
#define BENCH_GRID_PEERS_H

#include "options.h"

typedef struct {
    peer_library library;
    const char *job; /* as the script names it */
    sluice_extent grid;
    unsigned memories;
    int64_t cores, host_room;
    int repeat;
} peer_request;

/* As python_peer_run(). */
sluice_status peer_run(const peer_request *request, json_t *references);

#endif
