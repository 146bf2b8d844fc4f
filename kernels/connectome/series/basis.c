/* Waves are orthonormal over the recorded frames, and so are their combinations that vanish at the
 * censored ones over the kept frames. So only the censored frames and the nuisances (polynomials
 * and confounds) are ever factorised, however many frequencies go. */
#include "basis.h"

#include "basis_regressors.h"

#include <float.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_FREEDOM = 2 };

typedef struct {
    sluice_context *context;
    cleaning_model model;
    int64_t censored, nuisance_count;
    double tolerance;       /* below which a unit regressor adds nothing, as in numpy's lstsq */
    vector_set vectors;     /* over the kept frames: the waves, then the nuisances */
    vector_set constraints; /* over the waves: the censored frames, then room for the nuisances */
    vector_set others;      /* over the kept frames: what is still to be made orthonormal */
} builder;

static void drop_first(vector_set *set, int64_t count) {
    set->count -= count;
    memmove(set->values, vector_at(set, count), set->count * set->length * sizeof(double));
}

/* Each vector of `first` times each of `second`, row-major. */
static sluice_status dot_products(sluice_context *context, const vector_set *first,
                                  const vector_set *second, double *products) {
    int64_t length = first->length;
    return sluice_dgemm(context, SLUICE_ROW_MAJOR, SLUICE_NO_TRANS, SLUICE_TRANS, first->count,
                        second->count, length, 1, first->values, length, second->values, length, 0,
                        products, most(second->count, 1));
}

/* Mixes the waves so that all but the first, one for each independent constraint, meet them all. */
static sluice_status meet_constraints(builder *build) {
    make_reflections(&build->constraints, build->tolerance);
    return reflect(build->context, &build->constraints, SLUICE_TRANS, SLUICE_ROW_MAJOR,
                   build->vectors.values, build->vectors.length);
}

/* The signals in the pass band that vanish at the gaps and are orthogonal to the nuisances. */
static sluice_status span_what_is_left(builder *build) {
    vector_set *waves = &build->vectors, *constraints = &build->constraints;
    vector_set nuisances = {vector_at(waves, waves->count), build->nuisance_count, waves->length};
    SLUICE_TRY(dot_products(build->context, &nuisances, waves,
                            vector_at(constraints, constraints->count)));
    constraints->count += nuisances.count;
    SLUICE_TRY(meet_constraints(build));
    drop_first(waves, constraints->count);
    return SLUICE_OK;
}

static void centre(const vector_set *set) {
    for (int64_t i = 0; i < set->count; i++) {
        double *vector = vector_at(set, i), sum = 0;
        for (int64_t j = 0; j < set->length; j++)
            sum += vector[j];
        for (int64_t j = 0; j < set->length; j++)
            vector[j] -= sum / (double)set->length;
    }
}

static sluice_status project_off(sluice_context *context, const vector_set *basis,
                                 const vector_set *set) {
    centre(set);
    if (basis->count == 0)
        return SLUICE_OK;
    vector_set along;
    SLUICE_TRY(vector_set_create(set->count, basis->count, &along));
    sluice_status status = dot_products(context, set, basis, along.values);
    if (status == SLUICE_OK)
        status = sluice_dgemm(context, SLUICE_ROW_MAJOR, SLUICE_NO_TRANS, SLUICE_NO_TRANS,
                              set->count, set->length, basis->count, -1, along.values, basis->count,
                              basis->values, set->length, 1, set->values, set->length);
    free(along.values);
    return status;
}

/* Puts an orthonormal basis of what the others add to the vectors behind these, and in `others`. */
static sluice_status orthonormalise_others(builder *build) {
    vector_set *others = &build->others;
    SLUICE_TRY(project_off(build->context, &build->vectors, others));
    make_reflections(others, build->tolerance);
    double *added = vector_at(&build->vectors, build->vectors.count);
    size_t bytes = others->count * others->length * sizeof(double);
    memset(added, 0, bytes);
    for (int64_t i = 0; i < others->count; i++)
        added[i * others->length + i] = 1;
    SLUICE_TRY(
        reflect(build->context, others, SLUICE_NO_TRANS, SLUICE_COL_MAJOR, added, others->count));
    memcpy(others->values, added, bytes);
    return SLUICE_OK;
}

static sluice_status span_what_is_removed(builder *build) {
    vector_set *waves = &build->vectors, *others = &build->others;
    SLUICE_TRY(meet_constraints(build));
    int64_t unmet = build->constraints.count, kept = waves->length;
    SLUICE_TRY(vector_set_create(unmet + build->nuisance_count, kept, others));
    memcpy(others->values, waves->values, unmet * kept * sizeof(double));
    memcpy(vector_at(others, unmet), vector_at(waves, waves->count),
           build->nuisance_count * kept * sizeof(double));
    drop_first(waves, unmet);
    /* Scaling up a nearly dependent regressor scales up its rounding, which the second removes. */
    SLUICE_TRY(orthonormalise_others(build));
    SLUICE_TRY(orthonormalise_others(build));
    waves->count += others->count;
    return SLUICE_OK;
}

static sluice_status build_basis(builder *build, bool is_what_is_left) {
    const cleaning_model *model = &build->model;
    int64_t waves = wave_count(model, is_what_is_left), more = build->nuisance_count;
    SLUICE_TRY(vector_set_create(waves + more, model->kept, &build->vectors));
    SLUICE_TRY(vector_set_create(build->censored + more, waves, &build->constraints));
    build->vectors.count = waves;
    build->constraints.count = build->censored;
    SLUICE_TRY(
        fill_waves(model, is_what_is_left, build->vectors.values, build->constraints.values));
    fill_nuisances(model, vector_at(&build->vectors, waves));
    return is_what_is_left ? span_what_is_left(build) : span_what_is_removed(build);
}

static sluice_status check_freedom(const builder *build, int64_t freedom) {
    if (freedom >= LEAST_FREEDOM)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "cleaning leaves %lld degrees of freedom, and a correlation needs %d: %lld "
                       "of %lld frames are kept, against the mean, %d polynomials, %lld confounds "
                       "and %lld waves outside the band. Widen the band, use fewer confounds, or "
                       "censor less",
                       (long long)freedom, LEAST_FREEDOM, (long long)build->model.kept,
                       (long long)build->model.recorded, build->model.cleaning->detrend,
                       (long long)build->model.cleaning->confound_count,
                       (long long)wave_count(&build->model, false));
}

sluice_status cleaning_basis_of(sluice_context *context, const sluice_cleaning *cleaning,
                                int64_t recorded, const int64_t *times, int64_t kept,
                                cleaning_basis *basis) {
    *basis = (cleaning_basis){.regressors = 1};
    builder build = {.context = context,
                     .model = {cleaning, recorded, kept, times, 0, 0},
                     .censored = recorded - kept,
                     .tolerance = DBL_EPSILON * (double)most(kept, 256)};
    SLUICE_TRY(settle_model(&build.model));
    build.nuisance_count = cleaning->detrend + cleaning->confound_count;
    int64_t asked = build.nuisance_count + wave_count(&build.model, false);
    if (asked == 0)
        return SLUICE_OK;
    if (kept <= LEAST_FREEDOM)
        return check_freedom(&build, 0);
    bool is_what_is_left = 2 * asked > kept;
    sluice_status status = build_basis(&build, is_what_is_left);
    int64_t count = build.vectors.count, freedom = is_what_is_left ? count : kept - 1 - count;
    if (status == SLUICE_OK)
        status = check_freedom(&build, freedom);
    if (status == SLUICE_OK && count > 0)
        *basis = (cleaning_basis){build.vectors.values, count, is_what_is_left, kept - freedom};
    else
        free(build.vectors.values);
    free(build.constraints.values);
    free(build.others.values);
    return status;
}
