/* What happens in every patch, with a cell or without. */
#ifndef TISSUE_CHEMISTRY_H
#define TISSUE_CHEMISTRY_H

#include "model.h"

/* `chemical` is a constant: a level chosen at run time would leave the card's registers. */
ELEMENTAL float signal_of(const rates *given, const patch *here, int chemical) {
    float excess = here->level[chemical] - given->threshold[chemical];
    return excess > 0 ? capped(excess * given->potency[chemical]) : 0;
}

/* From 0 to 1. */
ELEMENTAL float response_to(float signal) {
    return signal / (1 + signal);
}

ELEMENTAL float in_range(float level, float negligible) {
    return level < negligible ? 0 : capped(level);
}

/* It changes only levels, and has no branch, so that it vectorises. */
ELEMENTAL void react(const rates *given, patch *here) {
    float attack = given->tnf_breakdown * signal_of(given, here, SLUICE_TNF) +
                   given->mmp8_breakdown * signal_of(given, here, SLUICE_MMP8) +
                   given->impact_breakdown * here->stress;
    float most = ground_of(here->word) == SLUICE_LAMINA ? 1.0F : 0.0F;
    float breaking = attack < most ? attack : most;
    for (int m = 0; m < COMPONENTS; m++) {
        float whole = here->level[SLUICE_COLLAGEN + m];
        float broken = breaking * whole;
        whole -= broken;
        whole -= given->remodelling[m] * (whole > 1 ? whole - 1 : 0);
        float fragments = here->level[SLUICE_COLLAGEN_FRAGMENTS + m] * given->fragment_survival[m];
        here->level[SLUICE_COLLAGEN + m] = in_range(whole, NEGLIGIBLE);
        here->level[SLUICE_COLLAGEN_FRAGMENTS + m] = in_range(fragments + broken, NEGLIGIBLE);
    }
    for (int c = 0; c < CHEMICALS; c++)
        here->level[c] =
            in_range(here->level[c] * given->survival[c] + given->supply[c], given->negligible[c]);
}

#endif
