/* The moduli, and the constants that take integers to their residues and back. docs/int8.md has the
 * mathematics. Both gcc and nvcc compile this. */
#ifndef SLUICE_INT8_MODULI_H
#define SLUICE_INT8_MODULI_H

#include <on_both.h>
#include <stdint.h>
#include <string.h>

/* With 14, a line of up to 53 bits is converted exactly. Past 16, it would not fit in 64. */
enum { FEWEST_MODULI = 14, MOST_MODULI = 16, MODULI_CHOICES = MOST_MODULI - FEWEST_MODULI + 1 };

__extension__ typedef unsigned __int128 wide_unsigned;
__extension__ typedef __int128 wide_signed;

typedef struct {
    uint32_t value;
    uint32_t reciprocal;      /* 2^32 / value, rounded up */
    uint32_t byte_weights[2]; /* 256^j modulo value, a byte for each j from 0 to 7 */
    uint32_t offset;          /* 128 - 2^63 modulo value */
} modulus;

/* Limbs are so short that their products with 32-bit sums add up with no carries. */
enum { LIMBS = 5, LIMB_BITS = 26 };

typedef struct {
    wide_unsigned product;
    double limb_shares[LIMBS];         /* each limb's unit over the product */
    int32_t units[MOST_MODULI][LIMBS]; /* each is 1 modulo its own modulus, and 0 modulo the rest */
    modulus of[MOST_MODULI];
    double longest_line; /* two lines of this 2-norm have a dot product below product / 2 */
    int count;
} moduli;

const moduli *moduli_of(int count);

ON_BOTH int64_t bits_of(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* From -1022 to 1023. */
ON_BOTH double power_of_two(int64_t exponent) {
    int64_t bits = (exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The largest power of two by which `norm` can be multiplied and stay within `limit`. */
ON_BOTH int64_t shift_within(double limit, double norm) {
    return (bits_of(limit) - bits_of(norm)) >> 52;
}

#endif
