/* The ways to cut a transform into passes and their stages, on one device. */
#ifndef FFT_OUTLINE_H
#define FFT_OUTLINE_H

#include "plan.h"

enum { MOST_OUTLINES = 3 };

static const int64_t usual_tile_bytes = 256 * MIB;

typedef struct {
    const fft_problem *problem;
    int device;
    int64_t element_bytes[ROLE_COUNT];
    bool in_place[ROLE_COUNT]; /* of the input and the output */
} planner;

/* Gives them best first, with the smallest tiles and chunks, and returns how many there are. */
int fft_outline(const planner *self, fft_plan *plans);

#endif
