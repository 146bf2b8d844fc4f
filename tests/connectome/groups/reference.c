/* As a textbook has it: normal equations with a term for each intercept, and the nuisance model's
 * permuted residuals added back to its fit. */
#include "rig.h"

enum { MOST_TERMS = 12 };

static const double tie = 1e-7;

typedef struct {
    int scans, terms;
    double x[MOST_TERMS][MOST_SCANS], inverse[MOST_TERMS][MOST_TERMS];
} regression;

static regression regression_from(const trial *given, int first_column) {
    int block = given->visits ? given->visits : given->scans;
    regression made = {.scans = given->scans, .terms = given->columns - first_column};
    memcpy(made.x, given->design + first_column, made.terms * sizeof made.x[0]);
    for (int scan = 0; scan < made.scans; scan++)
        made.x[made.terms + scan / block][scan] = 1;
    made.terms += made.scans / block;
    double(*a)[MOST_TERMS] = made.inverse;
    for (int i = 0; i < made.terms; i++)
        for (int j = 0; j < made.terms; j++)
            for (int scan = 0; scan < made.scans; scan++)
                a[i][j] += made.x[i][scan] * made.x[j][scan];
    for (int k = 0; k < made.terms; k++) {
        double pivot = a[k][k];
        a[k][k] = 1;
        for (int j = 0; j < made.terms; j++)
            a[k][j] /= pivot;
        for (int i = 0; i < made.terms; i++) {
            double factor = i == k ? 0 : a[i][k];
            a[i][k] -= factor;
            for (int j = 0; j < made.terms; j++)
                a[i][j] -= factor * a[k][j];
        }
    }
    return made;
}

/* Returns the first coefficient. */
static double fit(const regression *model, const double *y, double *residuals, double *t) {
    double moments[MOST_TERMS] = {0}, coefficients[MOST_TERMS] = {0}, squares = 0;
    for (int i = 0; i < model->terms; i++)
        for (int scan = 0; scan < model->scans; scan++)
            moments[i] += model->x[i][scan] * y[scan];
    for (int i = 0; i < model->terms; i++)
        for (int j = 0; j < model->terms; j++)
            coefficients[i] += model->inverse[i][j] * moments[j];
    for (int scan = 0; scan < model->scans; scan++) {
        residuals[scan] = y[scan];
        for (int i = 0; i < model->terms; i++)
            residuals[scan] -= coefficients[i] * model->x[i][scan];
        squares += residuals[scan] * residuals[scan];
    }
    *t = coefficients[0] / sqrt(squares / (model->scans - model->terms) * model->inverse[0][0]);
    return coefficients[0];
}

static double towards_tail(const trial *given, double t) {
    sluice_tail tail = given->tests.tail;
    return tail == SLUICE_TAIL_BOTH ? fabs(t) : tail == SLUICE_TAIL_GREATER ? t : -t;
}

static bool touch(int first, int second) {
    const int32_t *a = ends_of(first), *b = ends_of(second);
    return a[0] == b[0] || a[0] == b[1] || a[1] == b[0] || a[1] == b[1];
}

/* By flooding. Returns the largest. */
static int find_extents(const trial *given, const double *t, int *extents) {
    int largest = 0, queue[EDGES];
    bool is_open[EDGES];
    for (int edge = 0; edge < EDGES; edge++) {
        is_open[edge] = towards_tail(given, t[edge]) > given->tests.threshold + tie;
        extents[edge] = 0;
    }
    for (int start = 0; start < EDGES; start++) {
        int count = is_open[start];
        is_open[queue[0] = start] = false;
        for (int i = 0; i < count; i++)
            for (int edge = 0; edge < EDGES; edge++)
                if (is_open[edge] && t[edge] * t[start] > 0 && touch(edge, queue[i]))
                    is_open[queue[count++] = edge] = false;
        for (int i = 0; i < count; i++)
            extents[queue[i]] = count;
        largest = count > largest ? count : largest;
    }
    return largest;
}

/* The digits of `number` pick from what is left of each block. False past the last. */
static bool order_of(const trial *given, int number, int *order) {
    int block = given->visits ? given->visits : given->scans;
    for (int scan = 0; scan < given->scans; scan++)
        order[scan] = scan;
    for (int scan = 0; scan < given->scans; scan++) {
        int left = block - scan % block, picked = order[scan + number % left];
        order[scan + number % left] = order[scan];
        order[scan] = picked;
        number /= left;
    }
    return number == 0;
}

static void adjust_for_discoveries(verdict *result) {
    const double *p = result->of[SLUICE_P];
    double *adjusted = result->of[SLUICE_P_FDR];
    for (int edge = 0; edge < EDGES; edge++)
        adjusted[edge] = 1;
    for (int cut = 0; cut < EDGES; cut++) {
        int rank = 0;
        for (int edge = 0; edge < EDGES; edge++)
            rank += p[edge] <= p[cut];
        for (int edge = 0; edge < EDGES; edge++)
            if (p[edge] <= p[cut])
                adjusted[edge] = fmin(adjusted[edge], p[cut] * EDGES / rank);
    }
}

/* SLUICE_COMPONENT gets the component's extent. */
void reference_verdict(const trial *given, verdict *result) {
    const regression full = regression_from(given, 0), nuisance = regression_from(given, 1);
    double residuals[EDGES][MOST_SCANS], y[MOST_SCANS], unused[MOST_SCANS], t[EDGES];
    int order[MOST_SCANS], extents[EDGES], count = 0;
    *result = (verdict){0};
    for (int edge = 0; edge < EDGES; edge++) {
        fit(&nuisance, given->values[edge], residuals[edge], t);
        result->of[SLUICE_EFFECT][edge] =
            fit(&full, given->values[edge], unused, &result->of[SLUICE_T][edge]);
    }
    find_extents(given, result->of[SLUICE_T], extents);
    for (int edge = 0; edge < EDGES; edge++)
        result->of[SLUICE_COMPONENT][edge] = extents[edge];
    for (; order_of(given, count, order); count++) {
        double largest = 0;
        for (int edge = 0; edge < EDGES; edge++) {
            for (int scan = 0; scan < given->scans; scan++)
                y[scan] = given->values[edge][scan] - residuals[edge][scan] +
                          residuals[edge][order[scan]];
            fit(&full, y, unused, &t[edge]);
            largest = fmax(largest, towards_tail(given, t[edge]));
        }
        int largest_extent = find_extents(given, t, extents);
        for (int edge = 0; edge < EDGES; edge++) {
            double bar = towards_tail(given, result->of[SLUICE_T][edge]) - tie;
            result->of[SLUICE_P][edge] += towards_tail(given, t[edge]) >= bar;
            result->of[SLUICE_P_FWE][edge] += largest >= bar;
            result->of[SLUICE_P_COMPONENT][edge] +=
                largest_extent >= result->of[SLUICE_COMPONENT][edge];
        }
    }
    for (int edge = 0; edge < EDGES; edge++) {
        result->of[SLUICE_P][edge] /= count;
        result->of[SLUICE_P_FWE][edge] /= count;
        result->of[SLUICE_P_COMPONENT][edge] /= count;
    }
    adjust_for_discoveries(result);
}
