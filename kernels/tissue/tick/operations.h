/* The tasks of a tick, but for the pass across planes. */
#ifndef TISSUE_OPERATIONS_H
#define TISSUE_OPERATIONS_H

#include "../diffusion/taps.h"

typedef struct {
    layout shape;
    int neighbours;
    tap_shape taps;
    rates given;
} turn_arguments;

/* The operands are the ledger, the matrix, the stress, the words, and the chemicals with their
 * neighbours. A turn has three more: the chemicals that it leaves, which it has spread within
 * their planes, the wishes, and the taps. */
extern const sluice_operation census_operation, turn_operation;

typedef struct {
    layout shape;
    int neighbours, longest_step;
    uint64_t seed;
    int64_t tick;
} move_arguments;

/* The operands are the ledger, the words, and the wishes with their neighbours. */
extern const sluice_operation move_operation;

/* That a turn moves through memory for each patch: the state, and two passes of the chemicals. */
enum { TURN_BYTES = 2 * PATCH_BYTES + 4 * 4 * CHEMICALS };

/* Of a slab of `planes`. */
int64_t turn_workspace(const layout *shape, int64_t planes);
int64_t move_workspace(const layout *shape, int64_t planes, int longest_step);

#endif
