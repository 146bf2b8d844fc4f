/* Arithmetic on sizes, for every folder of the project. It is not installed. */
#ifndef SLUICE_SIZES_H
#define SLUICE_SIZES_H

#include <stdint.h>

#define KIB ((int64_t)1 << 10)
#define MIB ((int64_t)1 << 20)
#define GIB ((int64_t)1 << 30)

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t divide_up(int64_t value, int64_t unit) {
    return (value + unit - 1) / unit;
}

static inline int64_t round_up(int64_t value, int64_t unit) {
    return divide_up(value, unit) * unit;
}

/* The shortest length that cuts `whole` into no more pieces than `length` does. */
static inline int64_t evened(int64_t whole, int64_t length) {
    return divide_up(whole, divide_up(whole, length));
}

#endif
