/* How a transform is dealt out to ranks. The middle is cut along one axis before they exchange it,
 * and along another after that. Before, it comes a band at a time, of which each rank has a part.
 */
#ifndef FFT_SPREAD_H
#define FFT_SPREAD_H

#include "plan.h"

/* A round sends, and receives, at most a sixteenth of the host's room. With those buffers and one
 * held tile in the way, a task is sure of a fifth of that room in one piece. */
enum { ROUND_SHARE = 16, SHARE_BESIDE_ROUNDS = 5 };

/* The same on every rank. */
struct fft_spread {
    sluice_box middle;
    int64_t element_bytes;
    int parts;
    int before, after; /* the axes that are cut */
    int64_t unit;      /* of the cuts before */
    cutting messages;  /* the most that a rank has for another in a band, into rounds */
};

/* For `parts` ranks, of which the poorest has `host_room`. The problem must be one that spreads. */
fft_spread fft_spread_for(const fft_problem *problem, int parts, int64_t host_room);

int64_t fft_band_count(const fft_spread *spread);

/* Boxes of the middle, which may be empty. The first rank's are the largest. */
sluice_box fft_share_before(const fft_spread *spread, int64_t band, int rank);
sluice_box fft_share_after(const fft_spread *spread, int rank);

/* What a rank receives from all, itself included, in a round of a band. */
sluice_box fft_arrival(const fft_spread *spread, int64_t band, int64_t round, int rank);

#endif
