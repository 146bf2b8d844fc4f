#include "model.h"
#include "units.h"

#include <math.h>

/* What a half-life leaves after a tick. */
static double survival_of(double half_life) {
    return half_life > 0 ? exp2(-TICK_HOURS / half_life) : 0;
}

static float per_tick(const double *value, int index) {
    return (float)(value[index] * TICK_HOURS);
}

/* From um^3/h. */
static float patches_a_tick(const double *value, int index) {
    return (float)(value[index] * TICK_HOURS / patch_volume(value));
}

/* From ag/h to pg/mL a tick: an ag in a um^3 is 1e6 pg/mL. */
static float secreted(const double *value, int index) {
    return 1e6F * patches_a_tick(value, index);
}

static float reach_of(const double *value, int speed) {
    return (float)fmin(value[speed] * TICK_HOURS / value[P_PATCH_SIZE], value[P_STEP_LIMIT]);
}

/* Of the schedule, from the start of the run until `hour`. */
static double scheduled_hours(const double *value, double hour) {
    double since = fmax(0, fmin(hour, value[P_SCHEDULE_END]) - value[P_SCHEDULE_START]);
    return floor(since / HOURS_A_DAY) * value[P_SCHEDULE_HOURS] +
           fmin(fmod(since, HOURS_A_DAY), value[P_SCHEDULE_HOURS]);
}

typedef struct {
    double impact, vibration;
} voice_stress;

/* The means over a tick. */
static voice_stress voice_in(const double *value, int64_t tick) {
    if (value[P_TREATMENT] == REST)
        return (voice_stress){0, 0};
    int shift = value[P_TREATMENT] == SPEECH ? P_SPEECH_IMPACT - P_RESONANT_IMPACT : 0;
    double end = (double)tick * TICK_HOURS;
    double hours = fmax(0, scheduled_hours(value, end) - scheduled_hours(value, end - TICK_HOURS));
    double share = hours / TICK_HOURS * value[P_RESONANT_MINUTES + shift] / 60;
    return (voice_stress){share * value[P_RESONANT_IMPACT + shift],
                          share * value[P_RESONANT_VIBRATION + shift]};
}

static void set_chemistry(const sluice_tissue_setup *setup, const double *value, rates *made) {
    double dosed[CHEMICALS] = {0};
    for (int64_t d = 0; d < setup->dose_count; d++)
        if ((int64_t)(setup->doses[d].hour / TICK_HOURS) + 1 == made->tick)
            dosed[setup->doses[d].chemical] += setup->doses[d].amount;
    for (int c = 0; c < CHEMICALS; c++) {
        float survival = (float)survival_of(value[of_chemical(P_TNF_HALF_LIFE, c)]);
        double baseline = value[of_chemical(P_TNF_BASELINE, c)];
        made->survival[c] = survival;
        made->supply[c] = (float)(baseline * (1.0 - survival) + dosed[c]);
        made->negligible[c] = survival < 1 ? NEGLIGIBLE : 0;
        made->threshold[c] = (float)value[of_chemical(P_TNF_THRESHOLD, c)];
        made->potency[c] = (float)(1 / value[of_chemical(P_TNF_SCALE, c)]);
    }
    for (int m = 0; m < COMPONENTS; m++) {
        made->remodelling[m] = (float)(1 - survival_of(value[of_component(P_COLLAGEN_EXCESS, m)]));
        made->fragment_survival[m] =
            (float)survival_of(value[of_component(P_COLLAGEN_FRAGMENTS, m)]);
        made->synthesis[m] = patches_a_tick(value, of_component(P_COLLAGEN_SYNTHESIS, m));
    }
}

/* A cell is safe at first, and then dies with a constant chance, so that the mean is `hours`. */
static void set_lifespan(habits *cell, double hours, double spread) {
    if (isinf(hours))
        return;
    double ticks = fmax(1, hours / TICK_HOURS);
    cell->safe_age = (uint32_t)fmin((1 - spread) * (ticks - 1), OLDEST);
    cell->death = (float)(1 / (ticks - cell->safe_age));
}

/* Its chemotaxis is the parameter after its speed. */
static habits moving_cell(const double *value, const rates *made, int speed, int first,
                          int second) {
    return (habits){.reach = reach_of(value, speed),
                    .chemotaxis = (float)(value[speed + 1] / value[P_PATCH_SIZE]),
                    .attractant = {first, second},
                    .attraction = {made->potency[first], made->potency[second]}};
}

static void set_blood_cells(const double *value, float vibrated_il10, rates *made) {
    double spread = value[P_LIFESPAN_SPREAD];
    set_lifespan(&made->of[PLATELET], value[P_PLATELET_LIFESPAN], spread);
    made->of[PLATELET].unprovoked = 1;

    habits cell = moving_cell(value, made, P_NEUTROPHIL_SPEED, SLUICE_IL8, SLUICE_TNF);
    set_lifespan(&cell, value[P_NEUTROPHIL_LIFESPAN], spread);
    cell.clearance = fminf(1, patches_a_tick(value, P_NEUTROPHIL_CLEARANCE));
    cell.unprovoked = (float)value[P_NEUTROPHIL_UNPROVOKED];
    made->of[NEUTROPHIL] = cell;

    cell = moving_cell(value, made, P_MACROPHAGE_SPEED, SLUICE_IL1B, SLUICE_IL6);
    set_lifespan(&cell, value[P_MACROPHAGE_LIFESPAN], spread);
    cell.clearance = fminf(1, patches_a_tick(value, P_MACROPHAGE_CLEARANCE));
    cell.vibrated_il10 = vibrated_il10;
    made->of[REPAIRING_MACROPHAGE] = cell;
    cell.change = per_tick(value, P_MACROPHAGE_SWITCH);
    cell.change_by_damage = -cell.change;
    made->of[ACTIVE_MACROPHAGE] = cell;
}

static void set_fibroblasts(const double *value, float vibrated_il10, rates *made) {
    habits resting = moving_cell(value, made, P_FIBROBLAST_SPEED, SLUICE_TGFB1, SLUICE_FGF);
    resting.vibrated_il10 = vibrated_il10;
    resting.upkeep = fminf(1, patches_a_tick(value, P_UPKEEP));
    habits active = resting;
    set_lifespan(&resting, value[P_FIBROBLAST_LIFESPAN], 1);
    set_lifespan(&active, value[P_ACTIVE_FIBROBLAST_LIFESPAN], 1);
    resting.change_by_tgfb1 = per_tick(value, P_ACTIVATION);
    active.change = per_tick(value, P_DEACTIVATION);
    active.change_by_tgfb1 = -active.change;
    made->of[RESTING_FIBROBLAST] = resting;
    made->of[ACTIVE_FIBROBLAST] = active;
}

static void set_secretions(const double *value, rates *made) {
    static const struct {
        role cell;
        sluice_tissue_field chemical;
        int index;
    } secretions[] = {{PLATELET, SLUICE_IL1B, P_PLATELET_IL1B},
                      {PLATELET, SLUICE_TGFB1, P_PLATELET_TGFB1},
                      {PLATELET, SLUICE_MMP8, P_PLATELET_MMP8},
                      {NEUTROPHIL, SLUICE_TNF, P_NEUTROPHIL_TNF},
                      {NEUTROPHIL, SLUICE_MMP8, P_NEUTROPHIL_MMP8},
                      {ACTIVE_MACROPHAGE, SLUICE_TNF, P_MACROPHAGE_TNF},
                      {ACTIVE_MACROPHAGE, SLUICE_IL1B, P_MACROPHAGE_IL1B},
                      {ACTIVE_MACROPHAGE, SLUICE_IL6, P_MACROPHAGE_IL6},
                      {ACTIVE_MACROPHAGE, SLUICE_IL8, P_MACROPHAGE_IL8},
                      {REPAIRING_MACROPHAGE, SLUICE_IL10, P_MACROPHAGE_IL10},
                      {REPAIRING_MACROPHAGE, SLUICE_TGFB1, P_MACROPHAGE_TGFB1},
                      {REPAIRING_MACROPHAGE, SLUICE_FGF, P_MACROPHAGE_FGF},
                      {RESTING_FIBROBLAST, SLUICE_IL6, P_FIBROBLAST_IL6},
                      {RESTING_FIBROBLAST, SLUICE_IL8, P_FIBROBLAST_IL8},
                      {ACTIVE_FIBROBLAST, SLUICE_IL6, P_FIBROBLAST_IL6},
                      {ACTIVE_FIBROBLAST, SLUICE_IL8, P_FIBROBLAST_IL8}};
    for (size_t s = 0; s < sizeof secretions / sizeof *secretions; s++)
        made->of[secretions[s].cell].secretion[secretions[s].chemical] =
            secreted(value, secretions[s].index);
}

rates model_rates(const sluice_tissue_setup *setup, int64_t tick) {
    const double *value = sluice_parameters_values(setup->parameters);
    voice_stress voice = voice_in(value, tick);
    rates made = {.seed = setup->seed,
                  .tick = tick,
                  .il10_damping = (float)value[P_IL10_DAMPING],
                  .tgfb1_damping = (float)value[P_TGFB1_DAMPING],
                  .tnf_breakdown = per_tick(value, P_TNF_BREAKDOWN),
                  .mmp8_breakdown = per_tick(value, P_MMP8_BREAKDOWN),
                  .impact_breakdown = (float)voice.impact * per_tick(value, P_IMPACT_BREAKDOWN),
                  .fragments_scale = (float)(COMPONENTS * value[P_DAMAGE_SCALE]),
                  .platelet_arrival = per_tick(value, P_PLATELET_ARRIVAL),
                  .neutrophil_arrival = (float)arrivals_a_tick(value, P_NEUTROPHIL_RECRUITMENT),
                  .macrophage_arrival = (float)arrivals_a_tick(value, P_MACROPHAGE_RECRUITMENT),
                  .division = per_tick(value, P_DIVISION),
                  .hindrance = (float)(1 / value[P_CONFLUENCE])};
    set_chemistry(setup, value, &made);
    float vibrated_il10 = (float)voice.vibration * secreted(value, P_VIBRATION_IL10);
    set_blood_cells(value, vibrated_il10, &made);
    set_fibroblasts(value, vibrated_il10, &made);
    set_secretions(value, &made);
    return made;
}

double model_spread(const sluice_tissue_setup *setup, int chemical) {
    const double *value = sluice_parameters_values(setup->parameters);
    double seconds = 3600 * TICK_HOURS;
    return sqrt(2 * value[of_chemical(P_TNF_DIFFUSION, chemical)] * seconds) / value[P_PATCH_SIZE];
}

int model_longest_step(const sluice_tissue_setup *setup) {
    const double *value = sluice_parameters_values(setup->parameters);
    float blood = fmaxf(reach_of(value, P_NEUTROPHIL_SPEED), reach_of(value, P_MACROPHAGE_SPEED));
    /* A daughter goes one patch. */
    return (int)ceilf(fmaxf(fmaxf(blood, reach_of(value, P_FIBROBLAST_SPEED)), 1));
}
