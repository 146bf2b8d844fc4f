/* Follows the dot products of sampled pairs of lines, to see what each way of computing them would
 * lose. Stretches along the depth are followed at once, and then joined. */
#ifndef SLUICE_INT8_TRIAL_KERNELS_H
#define SLUICE_INT8_TRIAL_KERNELS_H

#include "steps.h"

#include <teams/lanes.h>

/* Never the same sample of both: in A times its transpose, that entry is unlike the others. */
ELEMENTAL int64_t sample_in(int side, int64_t pair) {
    return (pair + side * (1 + pair / SAMPLED_LINES)) % SAMPLED_LINES;
}

ELEMENTAL void try_stretches(const trial *given, int64_t unit) {
    int64_t which = unit / PARTNERS;
    int64_t from = which * given->stretch_length;
    int64_t left = given->panels[0].lines.depth - from;
    int64_t length = left < given->stretch_length ? left : given->stretch_length;
    FOR_SHARE (i, SAMPLED_LINES) {
        int64_t pair = unit % PARTNERS * SAMPLED_LINES + i;
        const double *lines[2];
        double scales[2][MODULI_CHOICES];
        double lost[2][MODULI_CHOICES] = {{0}};
        UNROLLED
        for (int side = 0; side < 2; side++) {
            const panel_survey *panel = &given->panels[side];
            lines[side] = panel->samples + from * SAMPLED_LINES + sample_in(side, pair);
            UNROLLED
            for (int c = 0; c < MODULI_CHOICES; c++)
                scales[side][c] = power_of_two(shift_within(
                    given->longest_lines[c], panel->sample_norms[sample_in(side, pair)]));
        }
        stretch made = {0, 0, 0, 0, 0, {0}};
        for (int64_t at = 0; at < length; at++) {
            const double values[] = {lines[0][at * SAMPLED_LINES], lines[1][at * SAMPLED_LINES]};
            double term = values[0] * values[1];
            made.total += term;
            made.absolute += fabs(term);
            double is_rounded = term != 0 ? 1 : 0;
            made.steps += is_rounded;
            made.sums += is_rounded * made.total;
            made.squared_sums += is_rounded * made.total * made.total;
            UNROLLED
            for (int side = 0; side < 2; side++) {
                UNROLLED
                for (int c = 0; c < MODULI_CHOICES; c++) {
                    double scaled = values[side] * scales[side][c];
                    lost[side][c] += (scaled - rint(scaled)) * values[!side];
                }
            }
        }
        UNROLLED
        for (int c = 0; c < MODULI_CHOICES; c++)
            made.errors[c] = lost[0][c] / scales[0][c] + lost[1][c] / scales[1][c];
        given->stretches[which * TRIAL_PAIRS + pair] = made;
    }
}
TEAM_KERNEL(try_stretches, trial);

ELEMENTAL void join_stretches(const trial *given, int64_t pair) {
    tried_pair made = {{0}, 0, 0, {0}};
    double before = 0;
    for (int64_t which = 0; which < given->stretch_count; which++) {
        const stretch *next = &given->stretches[which * TRIAL_PAIRS + pair];
        double after = before + next->total;
        double carried = given->sums_apart ? (next->steps > 0 ? after * after : 0)
                                           : before * (before * next->steps + 2 * next->sums);
        made.squared_sums += next->squared_sums + carried;
        made.absolute += next->absolute;
        UNROLLED
        for (int c = 0; c < MODULI_CHOICES; c++)
            made.errors[c] += next->errors[c];
        before = after;
    }
    UNROLLED
    for (int side = 0; side < 2; side++)
        made.norms[side] = given->panels[side].sample_norms[sample_in(side, pair)];
    given->found->pairs[pair] = made;
}

ELEMENTAL void join_traits(const trial *given, int64_t side, int64_t trait) {
    const panel_survey *panel = &given->panels[side];
    double largest = -INFINITY;
    FOR_SHARE (bundle, (panel->lines.count + BUNDLE - 1) / BUNDLE)
        largest = fmax(largest, panel->traits[bundle * TRAITS + trait]);
    given->found->traits[side][trait] = team_largest(largest);
}

/* The first units join pairs, the next traits, and the rest each hand on a bundle of norms. */
ELEMENTAL void conclude_trial(const trial *given, int64_t unit) {
    int64_t rows = given->panels[0].lines.count;
    FOR_SHARE (i, unit < PARTNERS ? SAMPLED_LINES : 0)
        join_stretches(given, unit * SAMPLED_LINES + i);
    if (unit >= PARTNERS && unit < FIRST_NORM_UNIT)
        join_traits(given, (unit - PARTNERS) / TRAITS, (unit - PARTNERS) % TRAITS);
    FOR_SHARE (i, unit >= FIRST_NORM_UNIT ? BUNDLE : 0) {
        int64_t line = (unit - FIRST_NORM_UNIT) * BUNDLE + i;
        if (line < rows + given->panels[1].lines.count)
            given->norms[line] =
                line < rows ? given->panels[0].norms[line] : given->panels[1].norms[line - rows];
    }
}
TEAM_KERNEL(conclude_trial, trial);

/* The guard turns away a product that has no pairs. */
ELEMENTAL void forgo_trial(const trial *given, int64_t unit) {
    (void)unit;
    FOR_SHARE (pair, TRIAL_PAIRS)
        given->found->pairs[pair].absolute = 0;
}
TEAM_KERNEL(forgo_trial, trial);

#endif
