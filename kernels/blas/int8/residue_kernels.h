/* From doubles to residues, and from their dot products back to doubles. */
#ifndef SLUICE_INT8_RESIDUE_KERNELS_H
#define SLUICE_INT8_RESIDUE_KERNELS_H

#include "steps.h"

#include <teams/lanes.h>

enum { CHUNK = 16, GROUP_CHUNKS = DEPTH_GROUP / CHUNK };

typedef struct __attribute__((aligned(CHUNK), may_alias)) {
    uint32_t words[CHUNK / 4];
} residue_chunk;

ELEMENTAL uint32_t add_byte_products(uint32_t sum, uint32_t a, uint32_t b) {
#ifdef __CUDACC__
    return __dp4a(a, b, sum);
#else
    for (int shift = 0; shift < 32; shift += 8)
        sum += (a >> shift & 255) * (b >> shift & 255);
    return sum;
#endif
}

/* nvcc would widen a factor that is the same in every turn of a loop, and multiply in 64 bits. */
ELEMENTAL int64_t add_wide_product(int64_t sum, int32_t a, int32_t b) {
#ifdef __CUDACC__
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return sum + (int64_t)a * b;
#endif
}

/* Of `biased` - 2^63, plus 128: from 0 to 255. */
ELEMENTAL uint32_t biased_residue(uint64_t biased, const modulus *by) {
    uint32_t folded = add_byte_products(by->offset, (uint32_t)biased, by->byte_weights[0]);
    folded = add_byte_products(folded, (uint32_t)(biased >> 32), by->byte_weights[1]);
    return folded - by->value * (uint32_t)((uint64_t)folded * by->reciprocal >> 32);
}

/* A dot product takes its terms in any order. So a chunk has every eighth element of its group, and
 * neighbours read neighbours in either layout. */
ELEMENTAL void convert_lines(const conversion *given, int64_t unit) {
    const panel_lines *x = &given->lines;
    bool by_groups = x->depth_step == 1;
    int64_t inner = by_groups ? given->depth_units : given->line_units;
    int64_t group = (by_groups ? unit % inner : unit / inner) * DEPTH_GROUP;
    int64_t first_line = (by_groups ? unit / inner : unit % inner) * CONVERTED_LINES;
    FOR_SHARE (i, (int64_t)CONVERTED_LINES * GROUP_CHUNKS) {
        int64_t line = first_line + i / GROUP_CHUNKS;
        int64_t chunk = i % GROUP_CHUNKS;
        if (line >= x->count)
            break;
        double scale = power_of_two(shift_within(given->set.longest_line, given->norms[line]));
        const double *from = x->data + line * x->line_step + (group + chunk) * x->depth_step;
        int64_t step = GROUP_CHUNKS * x->depth_step;
        int left = (int)(x->depth - group - chunk);
        uint64_t biased[CHUNK];
        UNROLLED
        for (int j = 0; j < CHUNK; j++) {
            double value = j * GROUP_CHUNKS < left ? from[j * step] : 0;
            biased[j] = (uint64_t)llrint(value * scale) ^ (uint64_t)1 << 63;
        }
        int8_t *out = given->out.data + line * given->out.pitch + group + chunk * CHUNK;
        for (int m = 0; m < given->set.count; m++) {
            const modulus by = given->set.of[m];
            residue_chunk packed = {{0}};
            UNROLLED
            for (int j = 0; j < CHUNK; j++)
                packed.words[j / 4] += biased_residue(biased[j], &by) << 8 * (j % 4);
            UNROLLED
            for (int w = 0; w < CHUNK / 4; w++)
                packed.words[w] ^= 0x80808080U;
            *(residue_chunk *)(out + m * given->out.plane) = packed;
        }
    }
}
TEAM_KERNEL(convert_lines, conversion);

/* The integer of least magnitude that is congruent to each sum. The sums need no reduction first:
 * the multiple of the moduli's product comes from doubles, and the rest wraps around in 128 bits.
 */
ELEMENTAL double rebuilt(const moduli *set, const int32_t *sums, int64_t plane) {
    int32_t own[MOST_MODULI];
    UNROLLED
    for (int m = 0; m < MOST_MODULI; m++)
        own[m] = m < FEWEST_MODULI || m < set->count ? sums[m * plane] : 0;
    wide_unsigned value = 0;
    double share = 0;
    UNROLLED
    for (int limb = 0; limb < LIMBS; limb++) {
        int64_t part = 0;
        UNROLLED
        for (int m = 0; m < MOST_MODULI; m++)
            part = add_wide_product(part, own[m], set->units[m][limb]);
        value += (wide_unsigned)part << limb * LIMB_BITS;
        share += (double)part * set->limb_shares[limb];
    }
    return (double)(wide_signed)(value - set->product * (wide_unsigned)llrint(share));
}

ELEMENTAL void rebuild_entries(const rebuilding *given, int64_t unit) {
    const residue_sums *sums = &given->sums;
    double limit = given->set.longest_line;
    int64_t column = unit / given->row_units;
    int64_t top = unit % given->row_units * REBUILT_ROWS;
    int64_t column_shift = shift_within(limit, given->column_norms[column]);
    FOR_SHARE (i, REBUILT_ROWS) {
        int64_t row = top + i;
        if (row >= sums->rows)
            break;
        double *c = given->c + row * given->row_step + column * given->column_step;
        double kept = given->beta == 0 ? 0 : given->beta * *c;
        double scale = power_of_two(-column_shift - shift_within(limit, given->row_norms[row]));
        double dot = scale * rebuilt(&given->set, sums->data + column * sums->pitch + row,
                                     sums->pitch * sums->columns);
        *c = fma(given->alpha, dot, kept);
    }
}
TEAM_KERNEL(rebuild_entries, rebuilding);

#endif
