#include "crossings.h"

ELEMENTAL void describe_tensor(const tensor_fit *tensor, float b_unit, sluice_voxel_fit *fit) {
    const float *values = tensor->values;
    float mean = (values[0] + values[1] + values[2]) / 3, spread = 0, size = 0;
    UNROLLED_ON_CARD
    for (int i = 0; i < 3; i++) {
        spread += (values[i] - mean) * (values[i] - mean);
        size += values[i] * values[i];
    }
    fit->fa = held_within(sqrtf(1.5f * spread / size), 0, 1);
    fit->md = mean / b_unit;
    fit->ad = values[0] / b_unit;
    fit->rd = (values[1] + values[2]) / 2 / b_unit;
    store_axis(tensor->axes[0], fit->principal);
}

ELEMENTAL void describe_fibres(const crossing *found, sluice_voxel_fit *fit) {
    const float uniform = 2.f / 3; /* the dispersion of axes that point anywhere */
    const mixture *model = &found->model;
    /* The chance that there are fibres at all weighs on what is said of them. */
    float belief = held_within(1 / (1 + expf(-found->evidence / 2)), 1e-3f, 1);
    float fractions[SLUICE_MAX_FIBRES];
    for (int k = 0; k < found->fibres; k++)
        fractions[k] = belief * fraction_of(model, found->fibres, k);
    for (int k = 0; k < found->fibres; k++) {
        int place = 0;
        for (int other = 0; other < found->fibres; other++)
            place += other < k ? fractions[other] >= fractions[k] : fractions[other] > fractions[k];
        float dispersion = 1 / (1 / model->variances[k] + 1 / uniform);
        store_axis(model->axes[k], fit->directions[place]);
        fit->fractions[place] = fractions[k];
        fit->dispersions[place] = dispersion + (1 - belief) * (uniform - dispersion);
    }
}

/* Rayleigh noise has a mean of 1.9 of its deviations, and one value in 200 is above 5. */
ELEMENTAL bool is_only_noise(const voxel_signal *signal, const tensor_fit *tensor) {
    float deviation = sqrtf(tensor->noise);
    return 1 < 5 * deviation && signal->mean_positive < 2.6f * deviation;
}

/* Sets all of `fit` but the outcome, and `*fibres`, only if the voxel is fitted. */
ELEMENTAL sluice_voxel_outcome fit_signal(const fit_parameters *given, int64_t voxel,
                                          sluice_voxel_fit *fit, int *fibres) {
    signal_packs packs;
    voxel_signal signal;
    tensor_fit tensor;
    if (!read_signal(given, voxel, &packs, &signal) || !fit_tensor(&signal, &tensor))
        return SLUICE_VOXEL_UNUSABLE;
    if (given->settings.skips_noise && is_only_noise(&signal, &tensor))
        return SLUICE_VOXEL_NOISE;
    crossing found;
    fit_crossing(&signal, &tensor, given->settings.most_fibres, &found);
    if (!isfinite(found.model.deviance))
        return SLUICE_VOXEL_UNUSABLE;
    fit->s0 = tensor.s0 * signal.baseline;
    describe_tensor(&tensor, given->settings.b_unit, fit);
    describe_fibres(&found, fit);
    *fibres = found.fibres;
    return signal.is_flawed ? SLUICE_VOXEL_MENDED : SLUICE_VOXEL_FITTED;
}

ELEMENTAL void fit_voxel(const fit_parameters *given, int64_t voxel) {
    union {
        float columns[SLUICE_FIT_COLUMNS];
        sluice_voxel_fit fit;
    } row = {{0}};
    int fibres = 0;
    sluice_voxel_outcome outcome = fit_signal(given, voxel, &row.fit, &fibres);
    row.fit.outcome = (float)outcome;
    FOR_SHARE (column, SLUICE_FIT_COLUMNS)
        set_cell(given->fits, voxel, column, row.columns[column]);
    if (lane() > 0)
        return;
    add_shared(&given->tallies[outcome], 1);
    if (fibres > 0)
        add_shared(&given->tallies[SLUICE_VOXEL_OUTCOMES + fibres - 1], 1);
}
TEAM_KERNEL(fit_voxel, fit_parameters);
