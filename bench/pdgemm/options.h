#ifndef BENCH_PDGEMM_OPTIONS_H
#define BENCH_PDGEMM_OPTIONS_H

#include "peers.h"

typedef struct {
    benchmark_options common;
    cyclic_product product; /* with no operands; its m is 0 if no size was given */
    unsigned peers;         /* a bit for each peer_kind; 0 to choose */
    bool no_peers, no_ceiling;
    peer_options peer;
} pdgemm_options;

sluice_status pdgemm_options_parse(int argc, char **argv, pdgemm_options *options);

#endif
