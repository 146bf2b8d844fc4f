/* Every parameter, once. The list gives both the table's entries and their indices. */
#ifndef TISSUE_TABLE_H
#define TISSUE_TABLE_H

#include "model.h"

/* NUMBER and COUNT take (index, name, unit, default, least, most, provenance, meaning), and CHOICE
 * (index, name, words, meaning), whose first word is the default. The limits keep every product in
 * the rules finite. */
// clang-format off
#define WORLD_PARAMETERS(NUMBER, COUNT, CHOICE) \
    NUMBER(PATCH_SIZE, "patch_size", "um", 15, 0.01, 1e4, FROM_LITERATURE, \
        "The side of a patch") \
    CHOICE(INJURY, "injury", injuries, "What hurts the tissue before the first tick") \
    CHOICE(TREATMENT, "treatment", treatments, "How the voice is used afterwards") \
    NUMBER(EPITHELIUM, "epithelium.thickness", "um", 30, 0, 1e6, CHOSEN, \
        "Of the layer from z = 0 that no cell enters") \
    NUMBER(CAPILLARY_SPACING, "capillary.spacing", "um", 90, 0.02, INFINITY, CHOSEN, \
        "Between capillaries, which run along x; inf for none") \
    COUNT(STEP_LIMIT, "cells.longest_step", "patches", 4, 1, LONGEST_STEP, CHOSEN, \
        "No cell goes further along an axis in a tick, whatever its speed") \
    NUMBER(LIFESPAN_SPREAD, "cells.lifespan_spread", "", 0.6, 0, 1, FITTED, \
        "The share of a blood-borne cell's mean lifespan that is left to chance")

#define PLACE(NUMBER, ID, group, what, z, y, x, half_z, half_y, half_x) \
    NUMBER(ID##_Z, group ".z", "of the world", z, 0, 1, CHOSEN, "The centre of " what " along z") \
    NUMBER(ID##_Y, group ".y", "of the world", y, 0, 1, CHOSEN, "The centre of " what " along y") \
    NUMBER(ID##_X, group ".x", "of the world", x, 0, 1, CHOSEN, "The centre of " what " along x") \
    NUMBER(ID##_RADIUS_Z, group ".radius_z", "of the world", half_z, 1e-6, INFINITY, CHOSEN, \
        "How far " what " reaches along z") \
    NUMBER(ID##_RADIUS_Y, group ".radius_y", "of the world", half_y, 1e-6, INFINITY, CHOSEN, \
        "How far " what " reaches along y") \
    NUMBER(ID##_RADIUS_X, group ".radius_x", "of the world", half_x, 1e-6, INFINITY, CHOSEN, \
        "How far " what " reaches along x")

#define INJURY_PARAMETERS(NUMBER, CHOICE) \
    CHOICE(WOUND_SHAPE, "wound.shape", shapes, \
        "Of a surgical wound; a cylinder stands along z, and a wedge is a cut along y") \
    PLACE(NUMBER, WOUND, "wound", "a surgical wound", 0, 0.5, 0.5, 0.75, 0.45, 0.45) \
    NUMBER(WOUND_SEVERITY, "wound.severity", "", 0.8, 0, 1, CHOSEN, \
        "The harm inside a surgical wound: the share of the matrix that is destroyed") \
    NUMBER(PHONOTRAUMA_SEVERITY, "phonotrauma.severity", "", 0.3, 0, 1, CHOSEN, \
        "The harm of phonotrauma where the stress is 1") \
    PLACE(NUMBER, STRESS, "stress", "the built-in stress", 0, 0.5, 0.5, 0.6, 0.4, 0.6) \
    NUMBER(DEBRIS, "harm.debris", "", 0.6, 0, 1, FITTED, \
        "The share of the destroyed matrix that stays as fragments") \
    NUMBER(LETHALITY, "harm.lethality", "", 0.25, 0, 1, FITTED, \
        "The chance that full harm kills a cell") \
    NUMBER(BLEEDS, "harm.bleeds", "1/mm^3", 12000, 0, 1e12, FITTED, \
        "Bleeding points at full harm; each draws one clump of platelets")

#define VOICE(NUMBER, ID, group, what, impact, vibration, minutes) \
    NUMBER(ID##_IMPACT, group ".impact", "", impact, 0, 1e3, CHOSEN, \
        "The impact stress of " what ", where ordinary speech has 1") \
    NUMBER(ID##_VIBRATION, group ".vibration", "", vibration, 0, 1e3, FITTED, \
        "The vibratory stress of " what ", where ordinary resonant voice has 1") \
    NUMBER(ID##_MINUTES, group ".minutes", "min/h", minutes, 0, 60, CHOSEN, \
        "How much of each scheduled hour is spent in " what)

#define TREATMENT_PARAMETERS(NUMBER) \
    NUMBER(SCHEDULE_START, "schedule.start", "h", 0, 0, INFINITY, CHOSEN, \
        "When the treatment's first day begins") \
    NUMBER(SCHEDULE_END, "schedule.end", "h", INFINITY, 0, INFINITY, CHOSEN, \
        "When the treatment stops") \
    NUMBER(SCHEDULE_HOURS, "schedule.hours_a_day", "h", 12, 0, 24, CHOSEN, \
        "The scheduled hours, with which each day of treatment begins") \
    VOICE(NUMBER, RESONANT, "resonant", "resonant voice", 0.2, 1, 12) \
    VOICE(NUMBER, SPEECH, "speech", "spontaneous speech", 1, 0.1, 24) \
    NUMBER(IMPACT_BREAKDOWN, "impact.breakdown", "1/h", 0.016, 0, 1e3, FITTED, \
        "The share of the matrix that an impact stress of 1 breaks") \
    NUMBER(VIBRATION_IL10, "vibration.il10", "ag/h", 1.5, 0, 1e9, FITTED, \
        "The IL-10 that a fibroblast or macrophage adds under a vibratory stress of 1")

#define CHEMICAL(NUMBER, ID, group, what, diffusion, half_life, baseline, threshold, scale) \
    NUMBER(ID##_DIFFUSION, group ".diffusion", "um^2/s", diffusion, 0, 1e9, CHOSEN, \
        "The effective diffusion coefficient of " what) \
    NUMBER(ID##_HALF_LIFE, group ".half_life", "h", half_life, 0, INFINITY, FITTED, \
        "Of the difference between " what " and its baseline; inf for no decay") \
    NUMBER(ID##_BASELINE, group ".baseline", "pg/mL", baseline, 0, MOST_LEVEL, CHOSEN, \
        "The level of " what " at the start, which healthy tissue holds") \
    NUMBER(ID##_THRESHOLD, group ".threshold", "pg/mL", threshold, 0, MOST_LEVEL, FITTED, \
        "The level above which " what " is a signal") \
    NUMBER(ID##_SCALE, group ".scale", "pg/mL", scale, 1e-6, INFINITY, FITTED, \
        "The excess of " what " that is a signal of 1; inf for no effect")

/* In the order of the fields. */
#define CHEMICAL_PARAMETERS(NUMBER) \
    CHEMICAL(NUMBER, TNF, "tnf", "TNF-a", 2, 0.75, 2, 4, 100) \
    CHEMICAL(NUMBER, IL1B, "il1b", "IL-1b", 3, 1.5, 2, 4, 200) \
    CHEMICAL(NUMBER, IL6, "il6", "IL-6", 2.6, 5, 5, 12, 100) \
    CHEMICAL(NUMBER, IL8, "il8", "IL-8", 4, 3, 10, 20, 80) \
    CHEMICAL(NUMBER, IL10, "il10", "IL-10", 2.2, 3, 2, 4, 8) \
    CHEMICAL(NUMBER, TGFB1, "tgfb1", "TGF-b1", 1.5, 3, 20, 40, 200) \
    CHEMICAL(NUMBER, FGF, "fgf", "FGF", 1.8, 4, 5, 20, 50) \
    CHEMICAL(NUMBER, MMP8, "mmp8", "MMP-8", 1, 3, 50, 100, 1000) \
    NUMBER(IL10_DAMPING, "il10.damping", "", 1, 0, 1e6, FITTED, \
        "How strongly a signal of IL-10 damps the inflammatory cytokines") \
    NUMBER(TGFB1_DAMPING, "tgfb1.damping", "", 0.3, 0, 1e6, FITTED, \
        "How strongly a signal of TGF-b1 damps them") \
    NUMBER(TNF_BREAKDOWN, "tnf.breakdown", "1/h", 0.0003, 0, 1e3, FITTED, \
        "The share of the matrix that a TNF-a signal of 1 breaks") \
    NUMBER(MMP8_BREAKDOWN, "mmp8.breakdown", "1/h", 0.0004, 0, 1e3, FITTED, \
        "The share of the matrix that an MMP-8 signal of 1 breaks")

#define COMPONENT(NUMBER, ID, group, synthesis, excess, fragments) \
    NUMBER(ID##_SYNTHESIS, group ".synthesis", "um^3/h", synthesis, 0, 1e9, FITTED, \
        "The volume of tissue whose " group " an active fibroblast lays down, at most") \
    NUMBER(ID##_EXCESS, group ".excess_half_life", "h", excess, 0, INFINITY, FITTED, \
        "Of " group " above the healthy level") \
    NUMBER(ID##_FRAGMENTS, group ".fragment_half_life", "h", fragments, 0, INFINITY, FITTED, \
        "Of fragments of " group " that no cell clears")

#define MATRIX_PARAMETERS(NUMBER) \
    COMPONENT(NUMBER, COLLAGEN, "collagen", 850, 3.5, 48) \
    COMPONENT(NUMBER, ELASTIN, "elastin", 110, 48, 48) \
    COMPONENT(NUMBER, HYALURONAN, "hyaluronan", 950, 3, 24) \
    NUMBER(DAMAGE_SCALE, "damage.scale", "of healthy matrix", 0.5, 1e-6, 1e6, FITTED, \
        "The damage to which cells respond by half")

#define LIFESPAN(NUMBER, ID, name, who, hours, provenance) \
    NUMBER(ID##_LIFESPAN, name, "h", hours, 0, INFINITY, provenance, "The mean life of " who)

#define SECRETES(NUMBER, ID, name, who, what, amount) \
    NUMBER(ID, name, "ag/h", amount, 0, 1e9, FITTED, "The " what " that " who " secretes, at most")

#define MOTION(NUMBER, ID, group, speed, chemotaxis, what) \
    NUMBER(ID##_SPEED, group ".speed", "um/h", speed, 0, 1e6, CHOSEN, \
        "The greatest speed of a " group " along each axis") \
    NUMBER(ID##_CHEMOTAXIS, group ".chemotaxis", "um", chemotaxis, 0, 1e9, FITTED, \
        "Times the relative gradient of " what ", the bias of its steps")

#define PHAGOCYTE(NUMBER, ID, group, recruitment, clearance) \
    NUMBER(ID##_RECRUITMENT, group ".recruitment", "1/(mm h)", recruitment, 0, 1e9, FITTED, \
        "How many " group "s leave a length of capillary, at most") \
    NUMBER(ID##_CLEARANCE, group ".clearance", "um^3/h", clearance, 0, 1e12, FITTED, \
        "The volume that a " group " clears of fragments")

#define CELL_PARAMETERS(NUMBER) \
    NUMBER(PLATELET_ARRIVAL, "platelet.arrival", "1/h", 0.7, 0, 2, FITTED, \
        "The rate at which a bleeding point gets its platelets") \
    LIFESPAN(NUMBER, PLATELET, "platelet.lifespan", "a clump of platelets", 8, FITTED) \
    SECRETES(NUMBER, PLATELET_IL1B, "platelet.il1b", "a clump", "IL-1b", 10) \
    SECRETES(NUMBER, PLATELET_TGFB1, "platelet.tgfb1", "a clump", "TGF-b1", 2) \
    SECRETES(NUMBER, PLATELET_MMP8, "platelet.mmp8", "a clump", "MMP-8", 10) \
    PHAGOCYTE(NUMBER, NEUTROPHIL, "neutrophil", 20, 500) \
    LIFESPAN(NUMBER, NEUTROPHIL, "neutrophil.lifespan", "a neutrophil", 28, FITTED) \
    MOTION(NUMBER, NEUTROPHIL, "neutrophil", 60, 100, "IL-8 and TNF-a") \
    SECRETES(NUMBER, NEUTROPHIL_TNF, "neutrophil.tnf", "a neutrophil", "TNF-a", 17) \
    NUMBER(NEUTROPHIL_UNPROVOKED, "neutrophil.unprovoked", "", 0.03, 0, 1, FITTED, \
        "The share of that TNF-a which needs no damage") \
    SECRETES(NUMBER, NEUTROPHIL_MMP8, "neutrophil.mmp8", "a neutrophil", "MMP-8", 8) \
    PHAGOCYTE(NUMBER, MACROPHAGE, "macrophage", 8, 800) \
    LIFESPAN(NUMBER, MACROPHAGE, "macrophage.lifespan", "a macrophage", 110, FITTED) \
    MOTION(NUMBER, MACROPHAGE, "macrophage", 40, 100, "IL-1b and IL-6") \
    NUMBER(MACROPHAGE_SWITCH, "macrophage.switch", "1/h", 0.02, 0, 2, FITTED, \
        "The rate at which an active macrophage turns to repair, where there is no damage") \
    SECRETES(NUMBER, MACROPHAGE_TNF, "macrophage.tnf", "an active macrophage", "TNF-a", 4) \
    SECRETES(NUMBER, MACROPHAGE_IL1B, "macrophage.il1b", "an active macrophage", "IL-1b", 4) \
    SECRETES(NUMBER, MACROPHAGE_IL6, "macrophage.il6", "an active macrophage", "IL-6", 16) \
    SECRETES(NUMBER, MACROPHAGE_IL8, "macrophage.il8", "an active macrophage", "IL-8", 4) \
    SECRETES(NUMBER, MACROPHAGE_IL10, "macrophage.il10", "a repairing macrophage", "IL-10", 3) \
    SECRETES(NUMBER, MACROPHAGE_TGFB1, "macrophage.tgfb1", "a repairing macrophage", "TGF-b1", 8) \
    SECRETES(NUMBER, MACROPHAGE_FGF, "macrophage.fgf", "a repairing macrophage", "FGF", 3) \
    NUMBER(FIBROBLAST_DENSITY, "fibroblast.density", "1/mm^3", 37000, 0, 1e15, CHOSEN, \
        "Resident fibroblasts in healthy lamina") \
    LIFESPAN(NUMBER, FIBROBLAST, "fibroblast.lifespan", "a resting fibroblast", INFINITY, CHOSEN) \
    LIFESPAN(NUMBER, ACTIVE_FIBROBLAST, "fibroblast.active_lifespan", "an active fibroblast", \
        110, FITTED) \
    MOTION(NUMBER, FIBROBLAST, "fibroblast", 20, 50, "TGF-b1 and FGF") \
    NUMBER(ACTIVATION, "fibroblast.activation", "1/h", 0.2, 0, 2, FITTED, \
        "The rate at which TGF-b1 activates a fibroblast, at most") \
    NUMBER(DEACTIVATION, "fibroblast.deactivation", "1/h", 0.06, 0, 2, FITTED, \
        "The rate at which an active fibroblast comes to rest without TGF-b1") \
    NUMBER(DIVISION, "fibroblast.division", "1/h", 0.135, 0, 2, FITTED, \
        "The rate at which FGF makes an active fibroblast try to divide, at most") \
    NUMBER(CONFLUENCE, "fibroblast.confluence", "of healthy matrix", 1.65, 1e-6, INFINITY, FITTED, \
        "The collagen at which fibroblasts stop dividing") \
    NUMBER(UPKEEP, "fibroblast.upkeep", "um^3/h", 30, 0, 1e12, FITTED, \
        "The volume in which a fibroblast makes up for missing matrix") \
    SECRETES(NUMBER, FIBROBLAST_IL6, "fibroblast.il6", "a fibroblast amid damage", "IL-6", 2) \
    SECRETES(NUMBER, FIBROBLAST_IL8, "fibroblast.il8", "a fibroblast amid damage", "IL-8", 12)

#define TISSUE_PARAMETERS(NUMBER, COUNT, CHOICE) \
    WORLD_PARAMETERS(NUMBER, COUNT, CHOICE) \
    INJURY_PARAMETERS(NUMBER, CHOICE) \
    TREATMENT_PARAMETERS(NUMBER) \
    CHEMICAL_PARAMETERS(NUMBER) \
    MATRIX_PARAMETERS(NUMBER) \
    CELL_PARAMETERS(NUMBER)
// clang-format on

#define INDEX_OF(index, ...) P_##index,
enum { TISSUE_PARAMETERS(INDEX_OF, INDEX_OF, INDEX_OF) PARAMETER_COUNT };

typedef enum { REST, RESONANT, SPEECH } treatment;

/* The index of a chemical's parameter, from that of TNF-a's. */
static inline int of_chemical(int tnf_index, int chemical) {
    return tnf_index + chemical * (P_IL1B_DIFFUSION - P_TNF_DIFFUSION);
}

/* The index of a matrix component's parameter, from that of collagen's. */
static inline int of_component(int collagen_index, int component) {
    return collagen_index + component * (P_ELASTIN_SYNTHESIS - P_COLLAGEN_SYNTHESIS);
}

#endif
