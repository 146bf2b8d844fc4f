/* The ways to cut a transform into passes and their stages, on one device. */
#ifndef FFT_OUTLINE_H
#define FFT_OUTLINE_H

#include "plan.h"

enum { MOST_OUTLINES = 3, LEAST_SPLIT_FACTOR = 16 };

static const int64_t usual_tile_bytes = 256 * MIB;

typedef struct {
    const fft_problem *problem;
    int device;
    int64_t element_bytes[ROLE_COUNT];
    bool in_place[ROLE_COUNT]; /* of the input and the output */
} planner;

/* The largest divisor that is not over the square root. */
int64_t even_factor(int64_t length);

/* One that has its boxes and its order, but no passes. */
fft_plan fft_blank_plan(const fft_problem *problem, bool is_split);

/* The axis that the plan gives to a real transform, or NO_AXIS. */
int fft_halved_axis(const fft_problem *problem, const fft_plan *plan);

/* Gives them best first, with the smallest tiles and chunks, and returns how many there are. */
int fft_outline(const planner *self, fft_plan *plans);

#endif
