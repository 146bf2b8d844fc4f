#include "model.h"

#include <connectome/series/basis_reflections.h>
#include <inttypes.h>
#include <math.h>
#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>

#define REFUSE(...) sluice_fail(SLUICE_ERROR_INPUT, __VA_ARGS__)

/* Of a column's length: with less left, it says nothing new. */
static const double least_remainder = 1e-9;

static sluice_status check_design(const sluice_design *design) {
    if (!design || !design->values || !design->names)
        return REFUSE("the design, its values or its names are NULL");
    if (design->scans < 1 || design->scans > SLUICE_MAX_SCANS || design->columns < 1 ||
        design->columns > SLUICE_MAX_DESIGN_COLUMNS)
        return REFUSE("the design has %" PRId64 " scans and %" PRId64
                      " columns; it may have 1 to %d and 1 to %d",
                      design->scans, design->columns, SLUICE_MAX_SCANS, SLUICE_MAX_DESIGN_COLUMNS);
    for (int64_t i = 0; i < design->scans * design->columns; i++)
        if (!(fabs(design->values[i]) < 1e100))
            return REFUSE("%s is %g in scan %" PRId64 "; give a number below 1e100",
                          design->names[i / design->scans], design->values[i],
                          i % design->scans + 1);
    return SLUICE_OK;
}

static int by_subject(const void *first, const void *second, void *subjects) {
    int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    int order = strcmp(((const char *const *)subjects)[a], ((const char *const *)subjects)[b]);
    return order ? order : a - b;
}

/* Leaves a block for each subject. Returns whether the tested column varies within one. */
static bool sort_by_subject(const sluice_design *design, sluice_model *model) {
    int32_t *members = model->members;
    qsort_r(members, design->scans, sizeof *members, by_subject, (void *)design->subjects);
    bool varies = false;
    for (int32_t i = 1; i < design->scans; i++)
        if (strcmp(design->subjects[members[i]], design->subjects[members[i - 1]]) != 0)
            model->starts[model->blocks++] = i;
        else
            varies |= design->values[members[i]] != design->values[members[i - 1]];
    model->starts[model->blocks] = (int32_t)design->scans;
    return varies;
}

/* Means of more scans are less noisy, and so cannot stand in for the others. */
static sluice_status check_balance(const sluice_design *design, const sluice_model *model) {
    const int32_t *starts = model->starts;
    for (int64_t block = 1; block < model->blocks; block++)
        if (starts[block + 1] - starts[block] != starts[1])
            return REFUSE("%s does not vary within a subject, so whole subjects are exchanged, "
                          "which needs as many scans of each; but '%s' has %d and '%s' has %d. "
                          "Keep the same visits of everyone",
                          design->names[0], design->subjects[model->members[0]], starts[1],
                          design->subjects[model->members[starts[block]]],
                          starts[block + 1] - starts[block]);
    return SLUICE_OK;
}

static sluice_status choose_exchange(const sluice_design *design, sluice_model *model) {
    sluice_model_info *info = &model->info;
    for (int32_t i = 0; i < design->scans; i++)
        model->members[i] = i;
    info->scans = info->subjects = model->items = design->scans;
    model->item_scans = model->blocks = 1;
    if (design->subjects) {
        bool varies = sort_by_subject(design, model);
        info->subjects = model->blocks;
        if (varies) {
            info->exchange = SLUICE_EXCHANGE_WITHIN_SUBJECTS;
            return SLUICE_OK;
        }
        SLUICE_TRY(check_balance(design, model));
    }
    model->items = info->subjects;
    model->item_scans = info->scans / info->subjects;
    info->exchange = model->item_scans > 1 ? SLUICE_EXCHANGE_SUBJECTS : SLUICE_EXCHANGE_SCANS;
    model->blocks = 1;
    model->starts[1] = (int32_t)model->items;
    return SLUICE_OK;
}

static double *column_of(const sluice_model *model, int64_t column) {
    return model->basis + column * model->items;
}

static void average_items(const sluice_design *design, sluice_model *model) {
    for (int64_t column = 0; column < model->columns; column++)
        for (int64_t i = 0; i < design->scans; i++)
            column_of(model, column)[i / model->item_scans] +=
                design->values[column * design->scans + model->members[i]] /
                (double)model->item_scans;
}

static bool are_alike(const sluice_model *model, int32_t first, int32_t second) {
    for (int64_t column = 0; column < model->columns; column++)
        if (column_of(model, column)[first] != column_of(model, column)[second])
            return false;
    return true;
}

/* A product of multinomial coefficients, which only grows as items are added. */
static int64_t count_arrangements(sluice_model *model) {
    int64_t count = 1;
    for (const int32_t *start = model->starts; start < model->starts + model->blocks; start++)
        for (int32_t item = start[0]; item < start[1]; item++) {
            int64_t alike = 1;
            model->kinds[item] = item;
            for (int32_t other = item - 1; other >= start[0]; other--)
                if (are_alike(model, item, other)) {
                    model->kinds[item] = other;
                    alike++;
                }
            count = count * (item - start[0] + 1) / alike;
            if (count > SLUICE_MAX_PERMUTATIONS)
                return 0;
        }
    return count;
}

static void remove_intercepts(const sluice_model *model, double *x) {
    for (const int32_t *start = model->starts; start < model->starts + model->blocks; start++) {
        double sum = 0;
        for (int32_t i = start[0]; i < start[1]; i++)
            sum += x[i];
        for (int32_t i = start[0]; i < start[1]; i++)
            x[i] -= sum / (start[1] - start[0]);
    }
}

static double length_of(const sluice_model *model, const double *x) {
    return sqrt(vector_dot(x, x, model->items));
}

static sluice_status refuse_constant(const sluice_model *model, const char *name, bool is_tested) {
    static const char *const reasons[] = {
        [SLUICE_EXCHANGE_SCANS] = "is the same in every scan",
        [SLUICE_EXCHANGE_WITHIN_SUBJECTS] =
            "never varies within a subject, and each subject has an intercept that covers it",
        [SLUICE_EXCHANGE_SUBJECTS] = "has the same mean in every subject"};
    return REFUSE("%s %s; %s", name, reasons[model->info.exchange],
                  is_tested ? "test something that varies" : "leave it out of the covariates");
}

/* Gram and Schmidt's way, twice over, since its fixed order tells which column is at fault. The
 * column is made orthogonal to the nuisance columns before `end`. */
static sluice_status orthonormalise(const sluice_design *design, sluice_model *model,
                                    int64_t column, int64_t end, double *length) {
    double *x = column_of(model, column), floor = least_remainder * length_of(model, x);
    for (int pass = 0; pass < 2; pass++) {
        remove_intercepts(model, x);
        if ((*length = length_of(model, x)) <= floor)
            return refuse_constant(model, design->names[column], column == 0);
        for (int64_t other = 1; other < end; other++) {
            double along = vector_dot(x, column_of(model, other), model->items);
            for (int64_t i = 0; i < model->items; i++)
                x[i] -= along * column_of(model, other)[i];
            if ((*length = length_of(model, x)) <= floor)
                return REFUSE("%s %s %s%s; leave one of them out", design->names[column],
                              column == 0 ? "is confounded with the covariate"
                                          : "makes the design rank-deficient: it follows from",
                              design->names[other], other > 1 ? " and those before it" : "");
        }
    }
    for (int64_t i = 0; i < model->items; i++)
        x[i] /= *length;
    return SLUICE_OK;
}

static sluice_status build(const sluice_design *design, sluice_model *model) {
    model->columns = design->columns;
    model->members = calloc(3 * design->scans + 1, sizeof *model->members);
    model->basis = calloc(design->columns * design->scans, sizeof *model->basis);
    if (!model->members || !model->basis)
        return out_of_memory();
    model->starts = model->members + design->scans;
    model->kinds = model->starts + design->scans + 1;
    SLUICE_TRY(choose_exchange(design, model));
    model->info.degrees = model->items - model->blocks - model->columns;
    if (model->info.degrees < 1)
        return REFUSE("%" PRId64 " %s are too few for a model of %" PRId64
                      " terms, intercepts included; add some, or leave out covariates",
                      model->items, model->item_scans > 1 ? "subjects" : "scans",
                      model->blocks + model->columns);
    average_items(design, model);
    model->info.arrangements = count_arrangements(model);
    for (int64_t column = 1; column < model->columns; column++)
        SLUICE_TRY(orthonormalise(design, model, column, column, &(double){0}));
    return orthonormalise(design, model, 0, model->columns, &model->contrast_length);
}

sluice_status sluice_model_create(const sluice_design *design, sluice_model **model) {
    *model = NULL;
    SLUICE_TRY(check_design(design));
    sluice_model *made = calloc(1, sizeof *made);
    sluice_status status = made ? build(design, made) : out_of_memory();
    if (status == SLUICE_OK)
        *model = made;
    else
        sluice_model_destroy(made);
    return status;
}

void sluice_model_destroy(sluice_model *model) {
    if (model) {
        free(model->members);
        free(model->basis);
    }
    free(model);
}

const sluice_model_info *sluice_model_describe(const sluice_model *model) {
    return &model->info;
}
