/* What happens in one patch in one tick, before chemicals spread and cells move: react(), and then
 * take_turn(). */
#ifndef TISSUE_RULES_H
#define TISSUE_RULES_H

#include "chemistry.h"
#include "steps.h"

#include <philox.h>

ELEMENTAL role role_of(uint32_t word) {
    int kind = (int)kind_of(word);
    if (kind < SLUICE_MACROPHAGE)
        return (role)(PLATELET + kind - SLUICE_PLATELET);
    return (role)(REPAIRING_MACROPHAGE + 2 * (kind - SLUICE_MACROPHAGE) + ((word & ACTIVE) != 0));
}

/* Platelets stop a bleeding, and signals call the other two out of a capillary. */
ELEMENTAL void admit_cell(const rates *given, float luck, patch *here) {
    if (here->word & BLEEDING) {
        if (luck < given->platelet_arrival && ground_of(here->word) != SLUICE_EPITHELIUM)
            here->word = (here->word & GROUND_BITS) | cell_bits(SLUICE_PLATELET, false, 0);
        return;
    }
    float neutrophil = given->neutrophil_arrival * response_to(signal_of(given, here, SLUICE_IL8) +
                                                               signal_of(given, here, SLUICE_TNF));
    float macrophage = given->macrophage_arrival * response_to(signal_of(given, here, SLUICE_IL1B) +
                                                               signal_of(given, here, SLUICE_IL6));
    if (luck < neutrophil)
        here->word = SLUICE_CAPILLARY | cell_bits(SLUICE_NEUTROPHIL, false, 0);
    else if (luck < neutrophil + macrophage)
        here->word = SLUICE_CAPILLARY | cell_bits(SLUICE_MACROPHAGE, true, 0);
}

/* The responses that a cell's deeds and its fate share, from before it changes its patch. */
typedef struct {
    float damage, tgfb1, division, undamped;
} responses;

ELEMENTAL responses responses_in(const rates *given, const patch *here) {
    float fragments = 0;
    for (int m = 0; m < COMPONENTS; m++)
        fragments += here->level[SLUICE_COLLAGEN_FRAGMENTS + m];
    float tgfb1 = signal_of(given, here, SLUICE_TGFB1);
    float room = clamped(1 - given->hindrance * here->level[SLUICE_COLLAGEN], 0, 1);
    responses made = {fragments / (fragments + given->fragments_scale), response_to(tgfb1),
                      room * response_to(signal_of(given, here, SLUICE_FGF)),
                      1 / (1 + given->il10_damping * signal_of(given, here, SLUICE_IL10) +
                           given->tgfb1_damping * tgfb1)};
    return made;
}

ELEMENTAL void secrete(const habits *cell, const responses *felt, patch *here) {
    float inflamed = (cell->unprovoked + (1 - cell->unprovoked) * felt->damage) * felt->undamped;
    here->level[SLUICE_IL10] += cell->vibrated_il10 * here->stress;
    for (int c = 0; c < CHEMICALS; c++) {
        float added = c < INFLAMMATORY ? cell->secretion[c] * inflamed : cell->secretion[c];
        here->level[c] = capped(here->level[c] + added);
    }
}

/* `effort` is the share of the greatest synthesis. */
ELEMENTAL void tend_matrix(const rates *given, const habits *cell, float effort, patch *here,
                           float laid[COMPONENTS]) {
    for (int m = 0; m < COMPONENTS; m++) {
        float missing = clamped(1 - here->level[SLUICE_COLLAGEN + m], 0, 1);
        float added = effort * given->synthesis[m] + cell->upkeep * missing;
        here->level[SLUICE_COLLAGEN + m] = capped(here->level[SLUICE_COLLAGEN + m] + added);
        here->level[SLUICE_COLLAGEN_FRAGMENTS + m] *= 1 - cell->clearance;
        laid[m] += added;
    }
}

/* The cell works and ages. One random number decides between death, its other role and division,
 * so that it meets one of them at most. Returns whether it divides. */
ELEMENTAL bool live(const rates *given, float luck, patch *here, float laid[COMPONENTS]) {
    role own = role_of(here->word);
    const habits *cell = &given->of[own];
    responses felt = responses_in(given, here);
    bool builds = own == ACTIVE_FIBROBLAST;
    secrete(cell, &felt, here);
    tend_matrix(given, cell, builds ? felt.tgfb1 : 0, here, laid);

    uint32_t age = age_of(here->word);
    float death = age < cell->safe_age ? 0 : cell->death;
    if (luck < death) {
        here->word &= STAYING_BITS;
        return false;
    }
    if (age < OLDEST)
        here->word += 1U << AGE_SHIFT;
    float change = death + cell->change + cell->change_by_damage * felt.damage +
                   cell->change_by_tgfb1 * felt.tgfb1;
    if (luck < change) {
        here->word ^= ACTIVE;
        return false;
    }
    return builds && luck < change + given->division * felt.division;
}

/* Whether take_turn() could change anything, after react(). It has no branch either. */
ELEMENTAL bool has_turn(const patch *here) {
    return (here->word & (KIND_BITS | BLEEDING | SLUICE_CAPILLARY)) != 0;
}

/* For a patch that has a turn. It sees one arrival or one death in a tick at most, and they are
 * counted from its kind of cell before and after. `index` is the patch's, and `laid` is added to.
 * The word comes with no wish. One that points beyond a wall is mirrored. */
ELEMENTAL void take_turn(const rates *given, int64_t index, const surroundings *around, patch *here,
                         float laid[COMPONENTS]) {
    uint32_t random[PHILOX_WORDS];
    philox_with(LEAST_PHILOX_ROUNDS, given->seed, (uint64_t)index,
                occasion_of(given->tick, FOR_TURN), random);
    float luck = uniform_of(random[AXES]);
    /* A newcomer steps at once, so that it does not block its capillary. */
    if (kind_of(here->word) == SLUICE_NO_CELL)
        admit_cell(given, luck, here);
    else if (live(given, luck, here, laid))
        here->word |= DIVIDES | daughter_step(random[0]);
    if (kind_of(here->word) != SLUICE_NO_CELL && !(here->word & DIVIDES))
        here->word |= wished_step(&given->of[role_of(here->word)], around, random);
}

#endif
