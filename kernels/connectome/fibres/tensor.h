/* The diffusion tensor, by iterated weighted least squares on the logarithm of the signal. */
#ifndef CONNECTOME_TENSOR_H
#define CONNECTOME_TENSOR_H

#include "signal.h"
#include "squares.h"

enum { LOG_S0, XX, YY, ZZ, XY, XZ, YZ, TENSOR_UNKNOWNS };
enum { REWEIGHTINGS = 2, JACOBI_SWEEPS = 4 };

typedef struct {
    float s0;        /* as a share of the baseline */
    float values[3]; /* falling, and not negative */
    axis axes[3];
    float noise; /* the variance of the signal about it; 0 if there are no values to spare */
} tensor_fit;

ELEMENTAL void tensor_slopes(const gradients *g, pack *slopes) {
    pack x = -g->b * g->x, y = -g->b * g->y;
    slopes[LOG_S0] = pack_of(1);
    slopes[XX] = x * g->x;
    slopes[YY] = y * g->y;
    slopes[ZZ] = -g->b * g->z * g->z;
    slopes[XY] = 2 * x * g->y;
    slopes[XZ] = 2 * x * g->z;
    slopes[YZ] = 2 * y * g->z;
}

ELEMENTAL pack tensor_logs(const pack *slopes, const float *tensor) {
    pack logs = pack_of(0);
    WHOLLY_UNROLLED
    for (int i = 0; i < TENSOR_UNKNOWNS; i++)
        logs += tensor[i] * slopes[i];
    return logs;
}

/* One of Jacobi's rotations, which clears `between`. The other two off-diagonal elements follow. */
ELEMENTAL void rotate_axes(tensor_fit *fit, int p, int q, float *between, float *with_p,
                           float *with_q) {
    float gap = fit->values[q] - fit->values[p], twice = 2 * *between;
    if (fabsf(twice) < 1e-12f)
        return;
    float tangent = twice / (gap + copysignf(sqrtf(gap * gap + twice * twice), gap));
    float cosine = 1 / sqrtf(1 + tangent * tangent), sine = tangent * cosine, old = *with_p;
    fit->values[p] -= tangent * *between;
    fit->values[q] += tangent * *between;
    *between = 0;
    *with_p = cosine * old - sine * *with_q;
    *with_q = sine * old + cosine * *with_q;
    axis first = fit->axes[p];
    fit->axes[p] = axis_blend(cosine, first, -sine, fit->axes[q]);
    fit->axes[q] = axis_blend(sine, first, cosine, fit->axes[q]);
}

ELEMENTAL void order_axes(tensor_fit *fit, int p, int q) {
    if (fit->values[p] >= fit->values[q])
        return;
    float value = fit->values[p];
    axis moved = fit->axes[p];
    fit->values[p] = fit->values[q];
    fit->axes[p] = fit->axes[q];
    fit->values[q] = value;
    fit->axes[q] = moved;
}

ELEMENTAL void diagonalise(float *tensor, tensor_fit *fit) {
    UNROLLED_ON_CARD
    for (int i = 0; i < 3; i++) {
        axis along = {i == 0 ? 1.f : 0.f, i == 1 ? 1.f : 0.f, i == 2 ? 1.f : 0.f};
        fit->axes[i] = along;
        fit->values[i] = tensor[XX + i];
    }
    for (int sweep = 0; sweep < JACOBI_SWEEPS; sweep++) {
        rotate_axes(fit, 0, 1, &tensor[XY], &tensor[XZ], &tensor[YZ]);
        rotate_axes(fit, 0, 2, &tensor[XZ], &tensor[XY], &tensor[YZ]);
        rotate_axes(fit, 1, 2, &tensor[YZ], &tensor[XY], &tensor[XZ]);
    }
    order_axes(fit, 0, 1);
    order_axes(fit, 1, 2);
    order_axes(fit, 0, 1);
    UNROLLED_ON_CARD
    for (int i = 0; i < 3; i++)
        fit->values[i] = held_within(fit->values[i], 0, INFINITY);
}

/* False if the values that are present do not determine it. */
ELEMENTAL bool fit_tensor(const voxel_signal *signal, tensor_fit *fit) {
    /* A zero has no logarithm, and one near it would outweigh all the rest. */
    const float least_value = 0.02f * signal->mean_positive;
    const signal_packs *packs = signal->packs;
    pack logs[MOST_PACKS], taken[MOST_PACKS], terms[TENSOR_UNKNOWNS + 1];
    for (int index = 0; index < signal->pack_count; index++)
        for (int i = 0; i < PACK; i++) {
            float value = PACK_ITEM(packs->values[index], i);
            PACK_ITEM(logs[index], i) = logf(held_within(value, least_value, INFINITY));
            PACK_ITEM(taken[index], i) =
                signal->scheme[pack_start(index) + i] > 1 ? 0 : PACK_ITEM(packs->present[index], i);
        }
    float tensor[TENSOR_UNKNOWNS] = {0};
    for (int round = 0; round <= REWEIGHTINGS; round++) {
        pack products[MOST_PRODUCTS];
        float system[MOST_PRODUCTS], change[TENSOR_UNKNOWNS];
        clear_products(products, TENSOR_UNKNOWNS);
        for (int index = 0; index < signal->pack_count; index++) {
            gradients g = gradients_of(signal, index);
            tensor_slopes(&g, terms);
            pack expected = tensor_logs(terms, tensor);
            pack weight = taken[index] * (round == 0 ? packs->values[index] : pack_exp(expected));
            terms[TENSOR_UNKNOWNS] = logs[index] - expected;
            WHOLLY_UNROLLED
            for (int i = 0; i <= TENSOR_UNKNOWNS; i++)
                terms[i] *= weight;
            add_equations(products, terms, TENSOR_UNKNOWNS);
        }
        total_products(products, TENSOR_UNKNOWNS, 1, system);
        if (!factor_system(system, TENSOR_UNKNOWNS) ||
            !isfinite(solve_factored(system, TENSOR_UNKNOWNS, change)))
            return false;
        UNROLLED_ON_CARD
        for (int i = 0; i < TENSOR_UNKNOWNS; i++)
            tensor[i] += change[i];
    }
    pack squares = pack_of(0), count = pack_of(0);
    for (int index = 0; index < signal->pack_count; index++) {
        gradients g = gradients_of(signal, index);
        tensor_slopes(&g, terms);
        pack residual = packs->values[index] - pack_exp(tensor_logs(terms, tensor));
        squares += taken[index] * residual * residual;
        count += taken[index];
    }
    float spare = pack_total(count) - (float)TENSOR_UNKNOWNS;
    fit->noise = spare > 0 ? pack_total(squares) / spare : 0;
    fit->s0 = expf(tensor[LOG_S0]);
    diagonalise(tensor, fit);
    return isfinite(fit->noise) && isfinite(fit->s0 * signal->baseline);
}

#endif
