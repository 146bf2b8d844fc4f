/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11). It is spelt out because conda-forge, where
 * an account without root gets its libraries, has no Random123; the numbers are the same. It is for
 * the CPU and the card, and is not installed. */
#ifndef SLUICE_PHILOX_H
#define SLUICE_PHILOX_H

#include "on_both.h"

#include <stdint.h>

enum { PHILOX_WORDS = 4, LEAST_PHILOX_ROUNDS = 7 /* that pass BigCrush */ };

ON_BOTH void philox_with(int rounds, uint64_t key, uint64_t counter_low, uint64_t counter_high,
                         uint32_t words[PHILOX_WORDS]) {
    uint32_t key_low = (uint32_t)key, key_high = (uint32_t)(key >> 32);
    uint32_t a = (uint32_t)counter_low, b = (uint32_t)(counter_low >> 32);
    uint32_t c = (uint32_t)counter_high, d = (uint32_t)(counter_high >> 32);
    for (int round = 0; round < rounds; round++) {
        uint64_t from_a = (uint64_t)a * 0xd2511f53U, from_c = (uint64_t)c * 0xcd9e8d57U;
        a = (uint32_t)(from_c >> 32) ^ b ^ key_low;
        b = (uint32_t)from_c;
        c = (uint32_t)(from_a >> 32) ^ d ^ key_high;
        d = (uint32_t)from_a;
        key_low += 0x9e3779b9U;
        key_high += 0xbb67ae85U;
    }
    words[0] = a;
    words[1] = b;
    words[2] = c;
    words[3] = d;
}

ON_BOTH void philox(uint64_t key, uint64_t counter_low, uint64_t counter_high,
                    uint32_t words[PHILOX_WORDS]) {
    philox_with(10, key, counter_low, counter_high, words);
}

#endif
