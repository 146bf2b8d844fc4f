/* Random numbers that do not come from the runtime that is being checked. */
#ifndef BENCH_RANDOM_H
#define BENCH_RANDOM_H

#include <math.h>
#include <stdint.h>

/* SplitMix64, whose output at any position can be had directly. */
static inline uint64_t random_bits(uint64_t position) {
    uint64_t bits = position * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* The first position of a seed's numbers. */
static inline uint64_t random_start(uint64_t seed) {
    return random_bits(seed + 1);
}

/* Uniform in [-1, 1). */
static inline double random_real(uint64_t position) {
    return (double)(int64_t)(random_bits(position) >> 11) * 0x1p-52 - 1;
}

/* Normal, by Box and Muller's method. It uses the numbers at 2 `position` and the next. */
static inline double random_normal(uint64_t position) {
    return sqrt(-2 * log((1 - random_real(2 * position)) / 2)) *
           cos(M_PI * random_real(2 * position + 1));
}

#endif
