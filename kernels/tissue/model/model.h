/* The biology's coefficients, in the units of patches and ticks. */
#ifndef TISSUE_MODEL_H
#define TISSUE_MODEL_H

#include "../patch.h"

/* What a cell does depends on its role: its kind, and for two kinds whether it is active. */
typedef enum {
    PLATELET,
    NEUTROPHIL,
    REPAIRING_MACROPHAGE,
    ACTIVE_MACROPHAGE,
    RESTING_FIBROBLAST,
    ACTIVE_FIBROBLAST,
    ROLES
} role;

/* The chemicals before this one are the inflammatory cytokines. */
enum { INFLAMMATORY = SLUICE_IL10, ATTRACTANTS = 2 };

/* All roles run the same code, and differ in these. Chances are for one tick. */
typedef struct {
    float secretion[CHEMICALS];
    float unprovoked;    /* the share of its inflammatory secretion that needs no damage */
    float vibrated_il10; /* where the stress is 1 */
    float clearance, upkeep;
    uint32_t safe_age; /* before which it does not die */
    float death;
    /* The chance of the other role is the sum of these, the last two times their responses. */
    float change, change_by_damage, change_by_tgfb1;
    float reach; /* the longest step */
    float chemotaxis;
    int attractant[ATTRACTANTS];
    float attraction[ATTRACTANTS];
} habits;

/* What the rules need for one tick. It is a task's argument, so it holds no pointer. */
typedef struct {
    uint64_t seed;
    int64_t tick; /* that is being made: the first is 1 */
    float survival[CHEMICALS];
    float supply[CHEMICALS];     /* what holds the baseline, and this tick's doses */
    float negligible[CHEMICALS]; /* a level below it becomes 0 */
    float threshold[CHEMICALS], potency[CHEMICALS];
    float il10_damping, tgfb1_damping;
    float tnf_breakdown, mmp8_breakdown, impact_breakdown;
    float remodelling[COMPONENTS], fragment_survival[COMPONENTS], synthesis[COMPONENTS];
    float fragments_scale; /* of their sum */
    float platelet_arrival, neutrophil_arrival, macrophage_arrival;
    float division, hindrance; /* to division, by collagen */
    habits of[ROLES];
} rates;

typedef enum { SURGICAL, PHONOTRAUMA, NO_INJURY } injury_kind;
typedef enum { ELLIPSOID, BOX, CYLINDER, WEDGE } wound_shape;

/* In patches. */
typedef struct {
    float centre[AXES], inverse_radius[AXES];
} region;

/* What makes the healthy world and its injury. It is a task's argument too. */
typedef struct {
    uint64_t seed;
    int64_t sides[AXES];
    float baseline[CHEMICALS];
    int64_t epithelium;      /* its thickness */
    uint32_t capillary_rate; /* along z and y: in 2^32 patches, this many */
    float fibroblasts;       /* the chance of one */
    region stressed, wound;
    injury_kind injury;
    wound_shape shape;
    float severity, debris, lethality, bleeds;
} anatomy;

/* For NaN it is `least`. */
ON_BOTH float clamped(float value, float least, float most) {
    float raised = value > least ? value : least;
    return raised < most ? raised : most;
}

/* From 0, and below 1. */
ON_BOTH float uniform_of(uint32_t random) {
    return (float)(random >> 8) * 0x1p-24F;
}

/* Far above the subnormal numbers, which are slow. */
#define NEGLIGIBLE 1e-20F

/* Levels and signals go no higher, so that their products stay finite. */
#define MOST_LEVEL 1e12

ON_BOTH float capped(float level) {
    return level < (float)MOST_LEVEL ? level : (float)MOST_LEVEL;
}

#ifndef __CUDACC__
/* In each of these, setup->parameters is not NULL. */

/* Refuses by name what the table's limits cannot: combinations, and doses. */
sluice_status model_check(const sluice_tissue_setup *setup);

rates model_rates(const sluice_tissue_setup *setup, int64_t tick);
anatomy model_anatomy(const sluice_tissue_setup *setup);

enum { WIDEST_SPREAD = 500 };

/* The standard deviation, in patches, by which a tick spreads it along each axis. */
double model_spread(const sluice_tissue_setup *setup, int chemical);

/* The longest step along one axis that any cell can wish for: from 1 to LONGEST_STEP. */
int model_longest_step(const sluice_tissue_setup *setup);
#endif

#endif
