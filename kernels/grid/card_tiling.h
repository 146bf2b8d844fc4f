/* How a frame is cut into a card's blocks. A thread takes one column of cells along Z. */
#ifndef GRID_CARD_TILING_H
#define GRID_CARD_TILING_H

#include "frame.h"

#include <sizes.h>

enum { BLOCK_THREADS = 256, WARP_THREADS = 32 };

typedef struct {
    int64_t width, height;        /* of a block */
    int64_t across, down, layers; /* of blocks; the last never falls as the frame grows */
} card_tiling;

static inline int64_t power_of_two_for(int64_t length, int64_t limit) {
    int64_t power = 1;
    while (power < length && power < limit)
        power *= 2;
    return power;
}

static inline card_tiling card_tiling_of(const int64_t *shape, walk order) {
    const int64_t usual_width = 64, usual_depth = 16, blocks_to_fill_a_card = 2048;
    card_tiling cut;
    cut.height =
        power_of_two_for(shape[Y], BLOCK_THREADS / power_of_two_for(shape[X], usual_width));
    cut.width = most(power_of_two_for(shape[X], BLOCK_THREADS / cut.height),
                     divide_up(WARP_THREADS, cut.height));
    cut.across = divide_up(shape[X], cut.width);
    cut.down = divide_up(shape[Y], cut.height);
    int64_t wanted = most(divide_up(shape[Z], usual_depth),
                          divide_up(blocks_to_fill_a_card, cut.across * cut.down));
    cut.layers = order == ALONG_Z ? 1 : least(shape[Z], wanted);
    return cut;
}

#endif
