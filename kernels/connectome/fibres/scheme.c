#include "scheme.h"

#include "tensor.h"

#include <sizes.h>

/* Above it, the signal of tissue is no longer close to a tensor's. */
static const double gaussian_b = 1500;
static const double shell_width = 1.1;     /* the ratio of b values that count as one */
static const double same_cosine = 0.99985; /* a degree */
/* For two and three fibres: about twice the unknowns. */
static const int64_t directions_for[SLUICE_MAX_FIBRES] = {6, 20, 30};
enum { ENOUGH_FOR_A_TENSOR = 12, FLOPS_FOR_A_VALUE = 20000 };

static double dot_of(const sluice_fibre_model *model, int64_t first, int64_t second) {
    const double *a = model->directions + 3 * first, *b = model->directions + 3 * second;
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static sluice_status check_model(const sluice_fibre_model *model, int64_t volumes) {
    if (!model || !model->b_values || !model->directions)
        return sluice_fail(SLUICE_ERROR_INPUT, "the model, or one of its arrays, is NULL");
    if (model->most_fibres < 0 || model->most_fibres > SLUICE_MAX_FIBRES)
        return sluice_fail(SLUICE_ERROR_INPUT, "a voxel may have 1 to %d fibres, not %d",
                           SLUICE_MAX_FIBRES, model->most_fibres);
    if (volumes > SLUICE_MAX_DIFFUSION_VOLUMES)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "there are %lld volumes, and the limit is %d: average any repeats",
                           (long long)volumes, SLUICE_MAX_DIFFUSION_VOLUMES);
    bool has_baseline = false;
    for (int v = 0; v < volumes; v++) {
        double b = model->b_values[v];
        has_baseline |= b == 0;
        if (!(b >= 0 && isfinite((float)b)))
            return sluice_fail(SLUICE_ERROR_INPUT, "volume %d, counting from 0, has b = %g", v, b);
        if (b > 0 && !(fabs(dot_of(model, v, v) - 1) < 1e-3))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "the direction of volume %d, counting from 0, has length %g, not 1",
                               v, sqrt(dot_of(model, v, v)));
    }
    return has_baseline ? SLUICE_OK
                        : sluice_fail(SLUICE_ERROR_INPUT, "no volume has b = 0, and one must");
}

static bool is_new_direction(const sluice_fibre_model *model, int64_t volume) {
    const double *b = model->b_values;
    for (int64_t v = 0; v < volume; v++)
        if (b[v] < shell_width * b[volume] && b[volume] < shell_width * b[v] &&
            fabs(dot_of(model, v, volume)) > same_cosine)
            return false;
    return b[volume] > 0;
}

/* Whether the directions up to that b spread widely enough for all six elements. */
static bool determines_tensor(const sluice_fibre_model *model, int64_t volumes, double most_b) {
    pack products[MOST_PRODUCTS], terms[TENSOR_UNKNOWNS + 1] = {0};
    float system[MOST_PRODUCTS];
    clear_products(products, TENSOR_UNKNOWNS);
    for (int64_t v = 0; v < volumes; v++) {
        const double *d = model->directions + 3 * v;
        gradients g = {0};
        if (model->b_values[v] > most_b)
            continue;
        if (model->b_values[v] > 0)
            g = (gradients){pack_of(1), pack_of((float)d[0]), pack_of((float)d[1]),
                            pack_of((float)d[2])};
        tensor_slopes(&g, terms);
        add_equations(products, terms, TENSOR_UNKNOWNS);
    }
    total_products(products, TENSOR_UNKNOWNS, 1.f / PACK, system);
    bool is_regular = factor_system(system, TENSOR_UNKNOWNS);
    for (int i = 0; is_regular && i < TENSOR_UNKNOWNS; i++)
        is_regular = variance_of(system, TENSOR_UNKNOWNS, i) < 100;
    return is_regular;
}

/* The tensor takes the low shells, and then more until it has enough. */
static sluice_status choose_shells(const sluice_fibre_model *model, int64_t volumes,
                                   const bool *is_new, sluice_fibre_summary *summary) {
    for (double limit = gaussian_b;;) {
        int64_t directions = summary->tensor_volumes = 0;
        double next = INFINITY;
        for (int64_t v = 0; v < volumes; v++) {
            double b = model->b_values[v];
            if (b > limit * shell_width) {
                next = fmin(next, b);
                continue;
            }
            summary->tensor_b = fmax(summary->tensor_b, b);
            summary->tensor_volumes++;
            directions += is_new[v];
        }
        if ((directions >= ENOUGH_FOR_A_TENSOR || isinf(next)) &&
            determines_tensor(model, volumes, summary->tensor_b))
            return SLUICE_OK;
        if (isinf(next))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "the %lld gradient directions do not determine a tensor: that takes "
                               "at least 6, which do not all lie in one plane or on one cone",
                               (long long)directions);
        limit = next;
    }
}

sluice_status sluice_plan_fibres(const sluice_fibre_model *model, int64_t volumes,
                                 sluice_fibre_summary *summary) {
    *summary = (sluice_fibre_summary){.voxel_flops = (double)volumes * FLOPS_FOR_A_VALUE};
    SLUICE_TRY(check_model(model, volumes));
    bool is_new[SLUICE_MAX_DIFFUSION_VOLUMES];
    for (int64_t v = 0; v < volumes; v++)
        summary->directions += is_new[v] = is_new_direction(model, v);
    SLUICE_TRY(choose_shells(model, volumes, is_new, summary));
    summary->most_fibres = model->most_fibres > 0 ? model->most_fibres : SLUICE_MAX_FIBRES;
    while (summary->most_fibres > 1 &&
           summary->directions < directions_for[summary->most_fibres - 1])
        summary->most_fibres--;
    return SLUICE_OK;
}

void tabulate_scheme(const sluice_fibre_model *model, int64_t volumes,
                     const sluice_fibre_summary *summary, fit_settings *settings, float *table) {
    int64_t padded = round_up(volumes, VOLUME_STEP);
    *settings = (fit_settings){(int)volumes, (int)padded, summary->most_fibres, model->skips_noise,
                               (float)summary->tensor_b};
    for (int64_t v = 0; v < padded; v++) {
        bool is_weighted = v < volumes && model->b_values[v] > 0;
        table[ROW_B * padded + v] =
            is_weighted ? (float)(model->b_values[v] / summary->tensor_b) : 0;
        for (int d = 0; d < 3; d++)
            table[(ROW_X + d) * padded + v] = is_weighted ? (float)model->directions[3 * v + d] : 0;
    }
}
