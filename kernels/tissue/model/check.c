#include "model.h"
#include "units.h"

#include <math.h>

static const char *name_of(int index) {
    return sluice_tissue_parameters()->entries[index].name;
}

static sluice_status check_spreads(const sluice_tissue_setup *setup, const double *value) {
    for (int c = 0; c < CHEMICALS; c++) {
        int index = of_chemical(P_TNF_DIFFUSION, c);
        double spread = model_spread(setup, c);
        if (spread > WIDEST_SPREAD)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s = %g spreads it by %.4g patches a tick, and the most is %d: "
                               "lower it, or raise patch_size from %g",
                               name_of(index), value[index], spread, WIDEST_SPREAD,
                               value[P_PATCH_SIZE]);
    }
    return SLUICE_OK;
}

static sluice_status check_density(const double *value, int index) {
    double count = count_a_patch(value, index);
    if (count <= 1)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s = %g puts %.4g in a patch, which holds one: lower it, or lower "
                       "patch_size from %g",
                       name_of(index), value[index], count, value[P_PATCH_SIZE]);
}

static sluice_status check_capillaries(const double *value) {
    double size = value[P_PATCH_SIZE], spacing = value[P_CAPILLARY_SPACING];
    if (spacing < 2 * size)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "capillary.spacing = %g leaves no patch between capillaries: make it "
                           "%g or more, or lower patch_size from %g",
                           spacing, 2 * size, size);
    double arrivals = arrivals_a_tick(value, P_NEUTROPHIL_RECRUITMENT) +
                      arrivals_a_tick(value, P_MACROPHAGE_RECRUITMENT);
    if (arrivals > 1 && isfinite(spacing))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "neutrophil.recruitment = %g and macrophage.recruitment = %g bring %.4g "
                           "cells a tick to a patch, which holds one: lower them, or lower "
                           "patch_size from %g",
                           value[P_NEUTROPHIL_RECRUITMENT], value[P_MACROPHAGE_RECRUITMENT],
                           arrivals, size);
    return SLUICE_OK;
}

static sluice_status check_dose(const sluice_dose *dose) {
    if ((unsigned)dose->chemical >= CHEMICALS)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a dose is of field %d, and only the chemicals, 0 to %d, can be given",
                           (int)dose->chemical, CHEMICALS - 1);
    const char *name = sluice_tissue_field_name(dose->chemical);
    double end = SLUICE_MAX_TICKS * TICK_HOURS;
    if (!(dose->hour >= 0 && dose->hour < end))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a dose of %s is at hour %g: give an hour from 0 to below %g", name,
                           dose->hour, end);
    if (!(dose->amount >= 0 && dose->amount <= MOST_LEVEL))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a dose of %s is of %g pg/mL: give an amount from 0 to %g", name,
                           dose->amount, MOST_LEVEL);
    return SLUICE_OK;
}

sluice_status model_check(const sluice_tissue_setup *setup) {
    const double *value = sluice_parameters_values(setup->parameters);
    SLUICE_TRY(check_spreads(setup, value));
    SLUICE_TRY(check_density(value, P_FIBROBLAST_DENSITY));
    if (value[P_INJURY] != NO_INJURY || setup->wound)
        SLUICE_TRY(check_density(value, P_BLEEDS));
    SLUICE_TRY(check_capillaries(value));
    if (value[P_SCHEDULE_END] < value[P_SCHEDULE_START])
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "schedule.end = %g is before schedule.start = %g: make it later",
                           value[P_SCHEDULE_END], value[P_SCHEDULE_START]);
    if (setup->dose_count < 0 || (setup->dose_count > 0 && !setup->doses))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "dose_count is %lld: it must be 0, or the length of doses",
                           (long long)setup->dose_count);
    for (int64_t d = 0; d < setup->dose_count; d++)
        SLUICE_TRY(check_dose(&setup->doses[d]));
    return SLUICE_OK;
}
