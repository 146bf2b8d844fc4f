#include "moduli.h"

#include <math.h>
#include <pthread.h>

/* From 256 down, each that is coprime to those before it. */
static const uint32_t values[MOST_MODULI] = {256, 255, 253, 251, 247, 241, 239, 233,
                                             229, 227, 223, 217, 211, 199, 197, 193};

/* For the rounding of a line's elements, and of the quotient by the product. */
static const double margin = 1.0 / 2048;

static moduli sets[MODULI_CHOICES];
static pthread_once_t sets_once = PTHREAD_ONCE_INIT;

static modulus modulus_of(uint32_t value) {
    const uint64_t sign_bit = (uint64_t)1 << 63;
    modulus made = {.value = value,
                    .reciprocal = UINT32_MAX / value + 1,
                    .offset = (uint32_t)((128 + value - sign_bit % value) % value)};
    for (int j = 0; j < 8; j++)
        made.byte_weights[j / 4] |= (uint32_t)(((uint64_t)1 << 8 * j) % value) << 8 * (j % 4);
    return made;
}

/* The number that is 1 modulo `value`, and 0 modulo the rest of `product`. */
static wide_unsigned unit_for(wide_unsigned product, uint32_t value) {
    wide_unsigned found = 0;
    while (found % value != 1)
        found += product / value;
    return found;
}

static void make_sets(void) {
    for (int count = FEWEST_MODULI; count <= MOST_MODULI; count++) {
        moduli *set = &sets[count - FEWEST_MODULI];
        *set = (moduli){.count = count, .product = 1};
        for (int i = 0; i < count; i++)
            set->product *= values[i];
        for (int i = 0; i < count; i++) {
            set->of[i] = modulus_of(values[i]);
            wide_unsigned unit = unit_for(set->product, values[i]);
            for (int limb = 0; limb < LIMBS; limb++, unit >>= LIMB_BITS)
                set->units[i][limb] = (int32_t)(unit % (1U << LIMB_BITS));
        }
        for (int limb = 0; limb < LIMBS; limb++)
            set->limb_shares[limb] = ldexp(1, limb * LIMB_BITS) / (double)set->product;
        set->longest_line = sqrt((double)set->product / 2) * (1 - margin);
    }
}

const moduli *moduli_of(int count) {
    pthread_once(&sets_once, make_sets);
    return &sets[count - FEWEST_MODULI];
}
