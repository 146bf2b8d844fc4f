/* A pack holds the volumes that a lane takes at once: one on a card, and a vector on the CPU. */
#ifndef CONNECTOME_PACKS_H
#define CONNECTOME_PACKS_H

#include <common/teams/lanes.h>

/* Powers are held within it, so that no product is subnormal or infinite. */
#define LARGEST_POWER 20.f

#ifdef __CUDACC__
enum { PACK = 1 };
typedef float pack;
#define WHOLLY_UNROLLED UNROLLED_ON_CARD
#define PACK_ITEM(values, index) (values)

ELEMENTAL pack pack_at(const float *values) {
    return *values;
}

ELEMENTAL pack pack_exp(pack power) {
    return __expf(fminf(fmaxf(power, -LARGEST_POWER), LARGEST_POWER));
}

ELEMENTAL float pack_sum(pack own) {
    return own;
}
#else
enum { PACK = 8 };
typedef float pack __attribute__((vector_size(PACK * sizeof(float))));
typedef int32_t pack_bits __attribute__((vector_size(sizeof(pack))));
#define WHOLLY_UNROLLED _Pragma("GCC unroll 16")
#define PACK_ITEM(values, index) (values)[index]

ELEMENTAL pack pack_at(const float *values) {
    pack loaded;
    __builtin_memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

/* To 4 parts in a million. */
ELEMENTAL pack pack_exp(pack power) {
    const float whole_maker = 0x1.8p23f, limit = LARGEST_POWER;
    pack_bits beyond = power * power > limit * limit, sign = (pack_bits)power & INT32_MIN;
    pack_bits held = sign | (pack_bits)((pack){0} + limit);
    pack twos = (pack)((beyond & held) | (~beyond & (pack_bits)power)) * 1.44269504f;
    pack whole = twos + whole_maker, x = (twos - (whole - whole_maker)) * 0.693147181f;
    pack square = x * x;
    pack series = 1 + x + square * (0.5f + x * (1.f / 6) + square * (1.f / 24 + x * (1.f / 120)));
    return series * (pack)((((pack_bits)whole + 127) & 0xff) << 23);
}

ELEMENTAL float pack_sum(pack own) {
    own += __builtin_shufflevector(own, own, 4, 5, 6, 7, 0, 1, 2, 3);
    own += __builtin_shufflevector(own, own, 2, 3, 0, 1, 6, 7, 4, 5);
    return own[0] + own[1];
}
#endif

ELEMENTAL pack pack_of(float value) {
    pack zeros = {0};
    return value - zeros;
}

ELEMENTAL pack pack_root(pack squares) {
    WHOLLY_UNROLLED
    for (int i = 0; i < PACK; i++)
        PACK_ITEM(squares, i) = sqrtf(PACK_ITEM(squares, i));
    return squares;
}

/* Over the team. Every lane gets the same bits, so they all take the same branches. */
ELEMENTAL float pack_total(pack own) {
    return team_sum(pack_sum(own));
}

/* The first volume of a lane's pack. */
ELEMENTAL int pack_start(int index) {
    return (index * LANES + lane()) * PACK;
}

#endif
