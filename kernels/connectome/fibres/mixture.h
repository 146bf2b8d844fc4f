/* A ball and up to three zeppelins of one shape, fitted to a voxel's signal:
 *
 *     ball exp(-b ball_rate) + sum of weight exp(-b (across + along cos^2))
 *
 * All that must be positive is fitted as its logarithm, under a weak normal prior. One shell alone
 * would leave the three rates undetermined. */
#ifndef CONNECTOME_MIXTURE_H
#define CONNECTOME_MIXTURE_H

#include "signal.h"
#include "squares.h"

/* The unknowns. Those of each fibre follow: its weight, and its turn in two directions. */
enum { BALL, BALL_RATE, ACROSS, ALONG, SHARED_UNKNOWNS, FIBRE_UNKNOWNS = 3 };
enum { MOST_TRIALS = 20 };

typedef struct {
    float shared[SHARED_UNKNOWNS], weights[SLUICE_MAX_FIBRES]; /* logarithms */
    axis axes[SLUICE_MAX_FIBRES];
    float noise;                        /* the variance of the signal about it */
    float deviance;                     /* -2 log of its likelihood, bar a constant */
    float variances[SLUICE_MAX_FIBRES]; /* of the axes, in square radians */
} mixture;

typedef struct {
    float shared[SHARED_UNKNOWNS], weight;
} prior_centre;

/* Even a signal with no noise is not taken to follow the model more closely than this. */
#define LEAST_NOISE 1e-5f

/* Rates are those of white matter as multiples of its mean diffusivity, so they suit fixed tissue
 * too. */
ELEMENTAL prior_centre centre_for(float log_diffusivity, int fibres) {
    prior_centre centre = {{logf(0.25f), log_diffusivity + logf(1.5f), log_diffusivity + logf(0.4f),
                            log_diffusivity + logf(1.8f)},
                           logf(0.7f / (float)fibres)};
    return centre;
}

/* The reciprocal of the prior's variance. */
ELEMENTAL float firmness_of(int unknown) {
    return unknown == BALL ? 0.7f : unknown == ALONG ? 10.f : 3.f;
}

ELEMENTAL int weight_unknown(int fibre) {
    return SHARED_UNKNOWNS + FIBRE_UNKNOWNS * fibre;
}

/* The sum of squared residuals. With `products`, also the equations for a step. */
ELEMENTAL float misfit(const voxel_signal *signal, const mixture *model, int fibres,
                       pack *products) {
    const int unknowns = weight_unknown(fibres);
    float ball_rate = expf(model->shared[BALL_RATE]), across = expf(model->shared[ACROSS]);
    float along = expf(model->shared[ALONG]);
    axis turns[SLUICE_MAX_FIBRES][2];
    if (products) {
        clear_products(products, unknowns);
        WHOLLY_UNROLLED
        for (int k = 0; k < fibres; k++) {
            turns[k][0] = axis_across(model->axes[k]);
            turns[k][1] = axis_cross(model->axes[k], turns[k][0]);
        }
    }
    pack squares = pack_of(0);
    for (int index = 0; index < signal->pack_count; index++) {
        gradients g = gradients_of(signal, index);
        pack terms[MOST_UNKNOWNS + 1], in_fibres = pack_of(0);
        terms[BALL] = pack_exp(model->shared[BALL] - g.b * ball_rate);
        terms[BALL_RATE] = -ball_rate * g.b * terms[BALL];
        terms[ALONG] = pack_of(0);
        WHOLLY_UNROLLED
        for (int k = 0; k < fibres; k++) {
            pack cosine = cosines_with(&g, model->axes[k]), pull = -along * g.b * cosine;
            pack part = pack_exp(model->weights[k] - across * g.b + pull * cosine);
            in_fibres += part;
            if (!products)
                continue;
            pull *= part;
            terms[ALONG] += pull * cosine;
            terms[weight_unknown(k)] = part;
            terms[weight_unknown(k) + 1] = 2 * pull * cosines_with(&g, turns[k][0]);
            terms[weight_unknown(k) + 2] = 2 * pull * cosines_with(&g, turns[k][1]);
        }
        terms[ACROSS] = -across * g.b * in_fibres;
        /* Noise lifts a magnitude's mean square: by its variance where the signal is strong, and by
         * pi / 2 of that where there is none. */
        pack clean = terms[BALL] + in_fibres;
        pack lifted = pack_root(clean * clean + 1.4f * model->noise);
        pack present = signal->packs->present[index];
        terms[unknowns] = present * (signal->packs->values[index] - lifted);
        squares += terms[unknowns] * terms[unknowns];
        if (!products)
            continue;
        pack slope = present * clean / lifted;
        WHOLLY_UNROLLED
        for (int i = 0; i < unknowns; i++)
            terms[i] *= slope;
        add_equations(products, terms, unknowns);
    }
    return pack_total(squares);
}

/* Returns the prior's part of the cost. With `system`, adds its part to that too. */
ELEMENTAL float weigh_prior(const mixture *model, int fibres, const prior_centre *centre,
                            float *system) {
    float cost = 0;
    WHOLLY_UNROLLED
    for (int i = 0; i < SHARED_UNKNOWNS + fibres; i++) {
        int k = i < SHARED_UNKNOWNS ? -1 : i - SHARED_UNKNOWNS, at = k < 0 ? i : weight_unknown(k);
        float offset =
            k < 0 ? centre->shared[i] - model->shared[i] : centre->weight - model->weights[k];
        cost += firmness_of(at) * offset * offset;
        if (!system)
            continue;
        system[lower(at, at)] += firmness_of(at);
        system[lower(weight_unknown(fibres), at)] += firmness_of(at) * offset;
        /* An axis that the signal says nothing of is anywhere within about a radian. */
        if (k >= 0) {
            system[lower(at + 1, at + 1)] += 1;
            system[lower(at + 2, at + 2)] += 1;
        }
    }
    return cost;
}

ELEMENTAL void take_step(mixture *model, int fibres, const float *step, float length) {
    WHOLLY_UNROLLED
    for (int i = 0; i < SHARED_UNKNOWNS; i++)
        model->shared[i] += length * step[i];
    WHOLLY_UNROLLED
    for (int k = 0; k < fibres; k++) {
        const float *own = step + weight_unknown(k);
        axis old = model->axes[k], first = axis_across(old);
        axis turn = axis_blend(own[1], first, own[2], axis_cross(old, first));
        model->weights[k] += length * own[0];
        model->axes[k] = axis_unit(axis_blend(1, old, length, turn));
    }
}

/* No turn is longer than about 25 degrees, and no factor larger than e. */
ELEMENTAL float safe_length(const float *step, int unknowns) {
    float longest = 1;
    WHOLLY_UNROLLED
    for (int i = 0; i < unknowns; i++) {
        bool is_turn = i >= SHARED_UNKNOWNS && (i - SHARED_UNKNOWNS) % FIBRE_UNKNOWNS > 0;
        longest = held_within(fabsf(step[i]) * (is_turn ? 3.f : 1.f), longest, INFINITY);
    }
    return 1 / longest;
}

ELEMENTAL float deviance_of(const voxel_signal *signal, float squares) {
    return (signal->count - (float)SHARED_UNKNOWNS) * logf(squares + LEAST_NOISE * signal->count);
}

/* Gauss-Newton steps, shortened where they fail. The noise is estimated along the way. The deviance
 * is infinite if not even the start could be weighed. */
ELEMENTAL void refine(const voxel_signal *signal, int fibres, float log_diffusivity,
                      mixture *model) {
    const int unknowns = weight_unknown(fibres);
    const prior_centre centre = centre_for(log_diffusivity, fibres);
    /* The prior all but fixes two of the unknowns. */
    const float spare = held_within(signal->count - (float)(unknowns - 2), 1, INFINITY);
    float system[MOST_PRODUCTS], step[MOST_UNKNOWNS] = {0}, length = 0, lowest = INFINITY;
    bool is_factored = false;
    model->deviance = INFINITY;
    for (int count = 0; count < MOST_TRIALS; count++) {
        pack products[MOST_PRODUCTS];
        mixture trial = *model;
        take_step(&trial, fibres, step, length);
        float squares = misfit(signal, &trial, fibres, products);
        trial.noise = squares / spare + LEAST_NOISE;
        trial.deviance = deviance_of(signal, squares);
        float cost = trial.deviance + weigh_prior(&trial, fibres, &centre, NULL);
        if (!(cost < lowest)) {
            length *= 0.35f;
            if (length < 0.05f)
                break;
            continue;
        }
        *model = trial;
        lowest = cost;
        total_products(products, unknowns, 1 / model->noise, system);
        weigh_prior(model, fibres, &centre, system);
        is_factored = factor_system(system, unknowns);
        if (!is_factored || solve_factored(system, unknowns, step) < 0.2f)
            break;
        length = safe_length(step, unknowns);
    }
    UNROLLED_ON_CARD
    for (int k = 0; k < fibres; k++)
        model->variances[k] = is_factored ? variance_of(system, unknowns, weight_unknown(k) + 1) +
                                                variance_of(system, unknowns, weight_unknown(k) + 2)
                                          : INFINITY;
}

#endif
