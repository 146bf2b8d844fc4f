/* What the lanes of a team do together. Every lane must reach each team_ call. */
#ifndef SLUICE_LANES_H
#define SLUICE_LANES_H

#include "teams.h"

#include <math.h>

/* RUN values in a row are what a lane takes at once. */
#ifdef __CUDACC__
enum { LANES = 32, RUN = 4, BLOCK_TEAMS = 8 };
#define SUMMING(...)
#define INDEPENDENT
/* Declares `name`, which points to a few numbers that only this team uses. */
#define TEAM_LOCAL(type, name, count)                                                              \
    __shared__ type of_teams[BLOCK_TEAMS][count];                                                  \
    type *name = of_teams[threadIdx.x / LANES]

ELEMENTAL int lane(void) {
    return threadIdx.x % LANES;
}

/* Each lane then sees what the others have written. */
ELEMENTAL void team_meet(void) {
    __syncwarp();
}

ELEMENTAL bool team_any(bool own) {
    return __any_sync(~0U, own);
}

ELEMENTAL int64_t team_first(int64_t own) {
    return __shfl_sync(~0U, own, 0);
}

/* A bit for each lane. */
ELEMENTAL unsigned team_ballot(bool own) {
    return __ballot_sync(~0U, own);
}

ELEMENTAL int32_t team_from(int32_t own, int from_lane) {
    return __shfl_sync(~0U, own, from_lane);
}

/* Puts `value` in a place that the team shares, if that holds `vacant`. Returns what it held. */
ELEMENTAL int32_t claim(int32_t *place, int32_t vacant, int32_t value) {
    return atomicCAS(place, vacant, value);
}

ELEMENTAL void count_shared(int32_t *count) {
    atomicAdd(count, 1);
}

template <typename Number> ELEMENTAL Number team_sum(Number own) {
    for (int step = LANES / 2; step > 0; step /= 2)
        own += __shfl_xor_sync(~0U, own, step);
    return own;
}

ELEMENTAL double team_largest(double own) {
    for (int step = LANES / 2; step > 0; step /= 2)
        own = fmax(own, __shfl_xor_sync(~0U, own, step));
    return own;
}

/* Of counts up to RUN: the sum over the lanes before this one, and over all. */
ELEMENTAL int team_scan(int own, int *total) {
    int before = *total = 0;
    UNROLLED_ON_CARD
    for (int bit = 1; bit <= RUN; bit *= 2) {
        unsigned lanes = __ballot_sync(~0U, own & bit);
        before += bit * __popc(lanes & ((1U << lane()) - 1));
        *total += bit * __popc(lanes);
    }
    return before;
}

/* Returns what was there before. */
ELEMENTAL int64_t add_shared(int64_t *sum, int64_t term) {
    return static_cast<int64_t>(atomicAdd(reinterpret_cast<unsigned long long *>(sum), term));
}

ELEMENTAL int32_t swap_shared(int32_t *place, int32_t value) {
    return atomicExch(place, value);
}

ELEMENTAL void lower_shared(int64_t *lowest, int64_t own) {
    atomicMin(reinterpret_cast<long long *>(lowest), static_cast<long long>(own));
}

ELEMENTAL int bit_count(unsigned bits) {
    return __popc(bits);
}

ELEMENTAL int lowest_bit(unsigned bits) {
    return __ffs(bits) - 1;
}
#else
enum { LANES = 1, RUN = 32 };
#define PRAGMA(text) _Pragma(#text)
/* Before a loop that adds to the named variables, which may then be vectorised. */
#define SUMMING(...) PRAGMA(omp simd reduction(+ : __VA_ARGS__))
/* Before a loop in which no turn reads what another writes. */
#define INDEPENDENT PRAGMA(GCC ivdep)
#define team_sum(own) (own)
#define team_largest(own) (own)
#define TEAM_LOCAL(type, name, count) type name[count]

ELEMENTAL int lane(void) {
    return 0;
}

ELEMENTAL void team_meet(void) {
}

ELEMENTAL bool team_any(bool own) {
    return own;
}

ELEMENTAL int64_t team_first(int64_t own) {
    return own;
}

ELEMENTAL unsigned team_ballot(bool own) {
    return own;
}

ELEMENTAL int32_t team_from(int32_t own, int from_lane) {
    (void)from_lane;
    return own;
}

ELEMENTAL int32_t claim(int32_t *place, int32_t vacant, int32_t value) {
    int32_t held = *place;
    *place = held == vacant ? value : held;
    return held;
}

ELEMENTAL void count_shared(int32_t *count) {
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
}

ELEMENTAL int team_scan(int own, int *total) {
    *total = own;
    return 0;
}

ELEMENTAL int64_t add_shared(int64_t *sum, int64_t term) {
    return __atomic_fetch_add(sum, term, __ATOMIC_RELAXED);
}

ELEMENTAL int32_t swap_shared(int32_t *place, int32_t value) {
    return __atomic_exchange_n(place, value, __ATOMIC_RELAXED);
}

ELEMENTAL void lower_shared(int64_t *lowest, int64_t own) {
    int64_t held = __atomic_load_n(lowest, __ATOMIC_RELAXED);
    while (own < held && !__atomic_compare_exchange_n(lowest, &held, own, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED))
        continue;
}

ELEMENTAL int bit_count(unsigned bits) {
    return __builtin_popcount(bits);
}

ELEMENTAL int lowest_bit(unsigned bits) {
    return __builtin_ctz(bits);
}
#endif

/* The lanes share out the indices from 0 to `count`. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is a name to declare
#define FOR_SHARE(index, count) for (int64_t index = lane(); index < (count); index += LANES)

#endif
