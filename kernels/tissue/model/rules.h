/* What happens in one patch in one tick, before chemicals spread and cells move. */
#ifndef TISSUE_RULES_H
#define TISSUE_RULES_H

#include "model.h"

/* Chemistry, in every patch. It changes only levels, and has no branch, so that it vectorises. */
ELEMENTAL void react(const rates *given, patch *here) {
    for (int c = 0; c < CHEMICALS; c++)
        here->level[c] *= given->survival[c];
}

/* Whether take_turn() could change anything, after react(). It has no branch either. */
ELEMENTAL bool has_turn(const rates *given, const patch *here) {
    (void)given;
    return kind_of(here->word) != SLUICE_NO_CELL;
}

/* A patch sees one arrival or one death in a tick at most, and they are counted from its kind of
 * cell before and after. `index` is the patch's, and `laid` is added to. The word comes with no
 * wish. One that points beyond a wall is mirrored. */
ELEMENTAL void take_turn(const rates *given, int64_t index, const surroundings *around, patch *here,
                         float laid[COMPONENTS]) {
    (void)given, (void)index, (void)around, (void)here, (void)laid;
}

#endif
