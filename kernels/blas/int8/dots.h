/* Exact dot products of residues, for each of `count` moduli. */
#ifndef SLUICE_INT8_DOTS_H
#define SLUICE_INT8_DOTS_H

#include "steps.h"

/* `depth` is padded to DEPTH_GROUP. Lines up to the next LINE_GROUP may be read, and their sums
 * written. */
typedef struct {
    residues a, b;
    residue_sums out;
    int64_t depth;
    int count;
} residue_dots;

void host_residue_dots(const residue_dots *dots);

/* The call's state is a cuBLAS handle, and all of its workspace is the library's. */
sluice_status card_residue_dots_load(void);
sluice_status card_residue_dots(const residue_dots *dots, const sluice_call *call);

#endif
