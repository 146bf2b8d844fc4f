/* How many fibres a voxel has: a mixture of each order starts from the one before. */
#ifndef CONNECTOME_CROSSINGS_H
#define CONNECTOME_CROSSINGS_H

#include "mixture.h"
#include "tensor.h"

typedef struct {
    mixture model;
    int fibres;
    float evidence; /* twice the log of the odds against a signal with no direction at all */
} crossing;

/* Keeps the candidate if it fits better than `*best`. */
ELEMENTAL void try_start(const voxel_signal *signal, const mixture *candidate, int fibres,
                         float *best, mixture *start) {
    float squares = misfit(signal, candidate, fibres, NULL);
    if (squares < *best) {
        *best = squares;
        *start = *candidate;
    }
}

/* Two fibres lie in the plane of the tensor's longer axes. Equal ones lie to either side of the
 * longest, and only a stronger one lies along it. */
ELEMENTAL void start_two(const voxel_signal *signal, const tensor_fit *tensor, mixture *model) {
    enum { PAIRS = 6, UNEQUAL = 3 };
    const float tangents[PAIRS][2] = {{0.35f, -0.35f}, {0.6f, -0.6f},  {1, -1},
                                      {0, 100},        {0.41f, -2.4f}, {-0.41f, 2.4f}};
    mixture candidate = *model;
    const float both = model->weights[0];
    float best = INFINITY;
    for (int pair = 0; pair < PAIRS; pair++) {
        candidate.weights[0] = both + (pair == UNEQUAL ? logf(0.7f) : logf(0.5f));
        candidate.weights[1] = both + (pair == UNEQUAL ? logf(0.3f) : logf(0.5f));
        UNROLLED_ON_CARD
        for (int k = 0; k < 2; k++)
            candidate.axes[k] =
                axis_unit(axis_blend(1, tensor->axes[0], tangents[pair][k], tensor->axes[1]));
        try_start(signal, &candidate, 2, &best, model);
    }
}

/* Two fibres that stand in for three are often both wrong, so these are tried besides a third:
 * three in their plane, and three at right angles. */
ELEMENTAL void start_three(const voxel_signal *signal, const prior_centre *centre, mixture *model) {
    enum { THIRDS = 7, FANS = 4, TRIPODS = 8 };
    const float quarter = 1.5707963f;
    const mixture two = *model;
    axis first = two.axes[0], normal = axis_unit(axis_cross(first, two.axes[1]));
    axis beside = axis_cross(normal, first);
    mixture candidate = two;
    UNROLLED_ON_CARD
    for (int i = 0; i < SHARED_UNKNOWNS; i++)
        candidate.shared[i] = centre->shared[i];
    candidate.weights[0] = candidate.weights[1] = candidate.weights[2] = centre->weight;
    *model = candidate;
    float best = INFINITY;
    for (int i = 0; i < THIRDS + FANS + TRIPODS; i++) {
        if (i < THIRDS) {
            axis lean = axis_turned(first, beside, (float)i * 4 * quarter / (THIRDS - 1));
            candidate.axes[2] = axis_turned(normal, lean, i == 0 ? 0 : quarter / 2);
        } else if (i < THIRDS + FANS) {
            UNROLLED_ON_CARD
            for (int k = 0; k < 3; k++)
                candidate.axes[k] =
                    axis_turned(first, beside, ((float)k + (float)i / FANS) * quarter * 2 / 3);
        } else {
            axis pole = i % 2 ? first : two.axes[1];
            candidate.axes[0] = pole;
            candidate.axes[1] =
                axis_turned(normal, axis_cross(pole, normal), (float)i * quarter / TRIPODS);
            candidate.axes[2] = axis_cross(pole, candidate.axes[1]);
        }
        try_start(signal, &candidate, 3, &best, model);
    }
}

ELEMENTAL float fraction_of(const mixture *model, int fibres, int fibre) {
    float whole = expf(model->shared[BALL]);
    UNROLLED_ON_CARD
    for (int k = 0; k < fibres; k++)
        whole += expf(model->weights[k]);
    return expf(model->weights[fibre]) / whole;
}

/* A bundle that fans or bends is better fitted by close or faint fibres, which are no crossing. */
ELEMENTAL bool are_distinct(const mixture *model, int fibres) {
    const float least_fraction = 0.05f, largest_cosine = 0.866f;
    bool distinct = true;
    UNROLLED_ON_CARD
    for (int k = 0; k < fibres; k++) {
        distinct &= fraction_of(model, fibres, k) >= least_fraction;
        distinct &= fabsf(axis_dot(model->axes[k], model->axes[(k + 1) % fibres])) < largest_cosine;
    }
    return distinct;
}

/* The sum of squares about a signal that depends on b alone: a constant and two decays. */
ELEMENTAL float isotropic_misfit(const voxel_signal *signal, float diffusivity) {
    enum { DECAYS = 3 };
    pack products[MOST_PRODUCTS], terms[DECAYS + 1];
    float system[MOST_PRODUCTS], weights[DECAYS];
    clear_products(products, DECAYS);
    for (int index = 0; index < signal->pack_count; index++) {
        pack slow = pack_exp(-0.7f * diffusivity * gradients_of(signal, index).b);
        terms[0] = signal->packs->present[index];
        terms[1] = terms[0] * slow;
        terms[2] = terms[1] * slow * slow;
        terms[DECAYS] = signal->packs->values[index];
        add_equations(products, terms, DECAYS);
    }
    total_products(products, DECAYS, 1, system);
    /* With one shell, one of the three is spare. */
    UNROLLED_ON_CARD
    for (int i = 0; i < DECAYS; i++)
        system[lower(i, i)] *= 1 + 1e-5f;
    factor_system(system, DECAYS);
    float squares = pack_total(products[lower(DECAYS, DECAYS)]);
    return held_within(squares - solve_factored(system, DECAYS, weights), 0, squares);
}

/* Noise is less likely to mimic several more fibres than each of them alone. */
ELEMENTAL float price_of(int fibres, float price) {
    return price * (float)(fibres + 1) / 2;
}

ELEMENTAL void keep_if_better(const mixture *model, int fibres, float isotropic, float price,
                              crossing *found) {
    float gain = isotropic - model->deviance;
    if (found->model.deviance - model->deviance > price_of(fibres - found->fibres, price) &&
        gain > price_of(fibres, price) && are_distinct(model, fibres)) {
        found->model = *model;
        found->fibres = fibres;
        /* With the chance of a false one so low, the odds are better than even from the start. */
        found->evidence = gain - price_of(fibres - 1, price);
    }
}

ELEMENTAL void fit_crossing(const voxel_signal *signal, const tensor_fit *tensor, int most_fibres,
                            crossing *found) {
    float diffusivity = (tensor->values[0] + tensor->values[1] + tensor->values[2]) / 3;
    diffusivity = held_within(diffusivity, 0.05f, 10);
    float log_diffusivity = logf(diffusivity);
    prior_centre centre = centre_for(log_diffusivity, 1);
    mixture model = {{centre.shared[BALL], centre.shared[BALL_RATE], centre.shared[ACROSS],
                      centre.shared[ALONG]},
                     {centre.weight, 0, 0},
                     {tensor->axes[0], tensor->axes[1], tensor->axes[2]},
                     tensor->noise + LEAST_NOISE,
                     0,
                     {0, 0, 0}};
    refine(signal, 1, log_diffusivity, &model);
    found->model = model;
    found->fibres = 1;
    /* What a fibre must take off the deviance: Schwarz's criterion, raised until about one voxel in
     * a hundred gets a false one. */
    const float price = 1.15f * (float)FIBRE_UNKNOWNS * logf(signal->count);
    const float isotropic = deviance_of(signal, isotropic_misfit(signal, diffusivity));
    found->evidence = isotropic - model.deviance - price;
    if (most_fibres < 2)
        return;
    start_two(signal, tensor, &model);
    refine(signal, 2, log_diffusivity, &model);
    /* Three fibres at right angles look like none to the first two models. */
    bool may_have_three =
        found->model.deviance - model.deviance > 0.3f * price || found->evidence < price;
    keep_if_better(&model, 2, isotropic, price, found);
    if (most_fibres < 3 || !may_have_three)
        return;
    centre = centre_for(log_diffusivity, 3);
    start_three(signal, &centre, &model);
    refine(signal, 3, log_diffusivity, &model);
    keep_if_better(&model, 3, isotropic, price, found);
}

#endif
