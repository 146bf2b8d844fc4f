#include "verdict.h"

#include "references.h"
#include "state.h"

#include <math.h>
#include <string.h>

#define BIT(key) (UINT64_C(1) << (key))
#define FROM(key) (~UINT64_C(0) << (key))
#define BOX (BIT(FLOW_HEIGHT) | BIT(FLOW_WIDTH) | BIT(FLOW_LENGTH))
#define FLUID (BIT(FLOW_DENSITY) | BIT(FLOW_VISCOSITY) | BIT(FLOW_REYNOLDS))
#define NUMERICS                                                                                   \
    (BIT(FLOW_RESOLUTION) | BIT(FLOW_END_TIME) | BIT(FLOW_TIME_STEP) | BIT(FLOW_SAMPLE_INTERVAL) | \
     BIT(FLOW_SCHEME) | BIT(CELL_VERTICES))

typedef struct {
    const flow_study *study;
    const flow_gauge *gauge;
    const time_series *series;
    const double *last; /* row */
    summary *said;
} outcome;

static sluice_status excuse(const outcome *run, const char *subject, const char *reason) {
    summary_line(run->said, "reference", "none, since %s %s", subject, reason);
    return SLUICE_OK;
}

static void compare(const outcome *run, const char *quantity, double value, double expected,
                    const char *source) {
    summary_append(run->said, "reference",
                   json_pack("{ss so so ss}", "quantity", quantity, "value",
                             json_number_or_null(value), "expected", json_number_or_null(expected),
                             "source", source));
    summary_line(run->said, "reference", "%s is %.5g against %.5g (%s): %+.3g%%", quantity, value,
                 expected, source, 100 * (value / expected - 1));
}

static void compare_with_range(const outcome *run, flow_column column, const double range[2]) {
    const char *quantity = run->gauge->form.name((int)column);
    double value = run->last[column];
    summary_append(run->said, "reference",
                   json_pack("{ss so s[ff] ss}", "quantity", quantity, "value",
                             json_number_or_null(value), "range", range[0], range[1], "source",
                             "experiments"));
    summary_line(run->said, "reference", "%s is %.3g um, %s the experiments' %g to %g", quantity,
                 value, value >= range[0] && value <= range[1] ? "within" : "outside", range[0],
                 range[1]);
}

/* The reference is of a steady state. */
static void note_drift(const outcome *run, flow_column column) {
    const double tolerance = 0.005;
    double earlier = series_row(run->series, run->study->stamp.last_tick * 9 / 10)[column];
    double drift = fabs(earlier / run->last[column] - 1);
    summary_field(run->said, "steady", json_boolean(drift <= tolerance));
    if (drift > tolerance)
        summary_line(run->said, "",
                     "%s changed by %.3g%% over the last tenth of the rows, so it may "
                     "not be steady yet",
                     run->gauge->form.name((int)column), 100 * drift);
}

static bool is_near(double value, double reference) {
    return fabs(value - reference) <= 1e-3 * reference;
}

static double reynolds_of(const outcome *run) {
    return run->study->setup.density / run->study->setup.viscosity;
}

static sluice_status judge_decay(const outcome *run) {
    const double faintest = 1e-20;
    double exact = decayed_energy(1 / reynolds_of(run), run->last[COLUMN_TIME]);
    if (exact < faintest)
        return excuse(run, "the vortices", "have died away");
    compare(run, "energy", run->last[COLUMN_ENERGY], exact, "exact");
    return SLUICE_OK;
}

static sluice_status judge_peak(const outcome *run) {
    const double *peak = run->series->rows;
    for (const double *row = peak; row <= run->last; row += FLOW_COLUMNS)
        peak = row[COLUMN_DISSIPATION] > peak[COLUMN_DISSIPATION] ? row : peak;
    if (!is_near(reynolds_of(run), taylor_green_peak.reynolds))
        return excuse(run, "the Reynolds number", "is not 1600");
    if (run->last[COLUMN_TIME] < taylor_green_peak.time)
        return excuse(run, "the run", "ends before the peak of dissipation");
    compare(run, "peak dissipation", peak[COLUMN_DISSIPATION], taylor_green_peak.dissipation,
            "spectral, 512^3");
    compare(run, "its time", peak[COLUMN_TIME], taylor_green_peak.time, "spectral, 512^3");
    return SLUICE_OK;
}

/* Raises the largest distances from Ghia's values and from the converged ones. */
static sluice_status measure_profile(const outcome *run, int axis, const cavity_point *points,
                                     int count, double distances[2]) {
    int64_t cells = run->study->setup.shape[axis];
    double *profile = NULL;
    JOB_ALLOCATE(run->study->run, profile, cells);
    SLUICE_TRY(read_profile(run->study, axis, profile));
    for (int i = 0; i < count; i++) {
        double at = points[i].position * (double)cells - 0.5;
        int64_t below = (int64_t)fmax(0, fmin(at, (double)cells - 2));
        double value =
            profile[below] + (at - (double)below) * (profile[below + 1] - profile[below]);
        distances[0] = fmax(distances[0], fabs(value - points[i].ghia));
        distances[1] = fmax(distances[1], fabs(value - points[i].converged));
    }
    return SLUICE_OK;
}

static sluice_status judge_cavity(const outcome *run) {
    static const char *const sources[] = {"Ghia, Ghia and Shin", "the converged values"};
    double distances[2] = {0};
    if (!is_near(reynolds_of(run), CAVITY_REYNOLDS))
        return excuse(run, "the Reynolds number", "is not 100");
    SLUICE_TRY(measure_profile(run, AXIS_Z, cavity_u, CAVITY_U_POINTS, distances));
    SLUICE_TRY(measure_profile(run, AXIS_X, cavity_w, CAVITY_W_POINTS, distances));
    for (int i = 0; i < 2; i++) {
        summary_append(run->said, "reference",
                       json_pack("{ss so ss}", "quantity", "centre lines", "distance",
                                 json_number_or_null(distances[i]), "source", sources[i]));
        summary_line(run->said, "reference", "the centre lines are within %.2g of %s", distances[i],
                     sources[i]);
    }
    note_drift(run, COLUMN_ENERGY);
    return SLUICE_OK;
}

static sluice_status judge_parabola(const outcome *run) {
    const flow_study *study = run->study;
    double geometry = value_of(study, FLOW_GEOMETRY), gradient = value_of(study, FLOW_GRADIENT);
    if (geometry != CHANNEL && geometry != TUBE)
        return excuse(run, "geometry", "is neither channel nor tube");
    if (gradient == 0 || run->last[COLUMN_STEP] == 0)
        return excuse(run, "nothing", "flows");
    double rate = run->last[COLUMN_FLOW_RATE];
    compare(run, "flow_rate", rate,
            rate * run->last[COLUMN_APPARENT_VISCOSITY] / study->setup.viscosity, "Poiseuille");
    compare(run, "wall_shear_stress", run->last[COLUMN_WALL_SHEAR_STRESS],
            fabs(gradient) * (geometry == TUBE ? value_of(study, FLOW_DIAMETER) / 4
                                               : value_of(study, FLOW_HEIGHT) / 2),
            "Poiseuille");
    note_drift(run, COLUMN_FLOW_RATE);
    return SLUICE_OK;
}

static sluice_status judge_capsule(const outcome *run) {
    for (int i = 0; i < CAPSULE_POINTS; i++)
        if (is_near(value_of(run->study, FLOW_CAPILLARY), capsule_deformations[i].capillary)) {
            compare(run, "deformation", run->last[COLUMN_DEFORMATION],
                    capsule_deformations[i].deformation, "Ramanujan and Pozrikidis");
            note_drift(run, COLUMN_DEFORMATION);
            return SLUICE_OK;
        }
    return excuse(run, "capillary", "is not 0.025, 0.05, 0.1 or 0.2");
}

static sluice_status judge_tweezers(const outcome *run) {
    for (int i = 0; i < TWEEZERS_POINTS; i++)
        if (is_near(value_of(run->study, FLOW_FORCE), tweezers_ranges[i].force)) {
            compare_with_range(run, COLUMN_AXIAL_DIAMETER, tweezers_ranges[i].axial);
            compare_with_range(run, COLUMN_TRANSVERSE_DIAMETER, tweezers_ranges[i].transverse);
            note_drift(run, COLUMN_AXIAL_DIAMETER);
            return SLUICE_OK;
        }
    return excuse(run, "force", "is not 31, 68, 109 or 193 pN");
}

static sluice_status judge_blood(const outcome *run) {
    const flow_study *study = run->study;
    if (value_of(study, FLOW_GRADIENT) == 0 || run->last[COLUMN_STEP] == 0)
        return excuse(run, "nothing", "flows");
    compare(run, "apparent_viscosity", run->last[COLUMN_APPARENT_VISCOSITY],
            study->setup.viscosity *
                blood_viscosity_ratio(value_of(study, FLOW_DIAMETER), haematocrit_of(run->gauge)),
            "Pries, Neuhaus and Gaehtgens");
    note_drift(run, COLUMN_APPARENT_VISCOSITY);
    return SLUICE_OK;
}

/* With the parameters, beside NUMERICS, that may differ from the case's own. */
static const struct {
    sluice_status (*judge)(const outcome *run);
    uint64_t free;
} judges[CASE_CUSTOM] = {
    {judge_decay, FLUID | BIT(FLOW_WIDTH)},
    {judge_peak, FLUID},
    {judge_cavity, FLUID},
    {judge_parabola, FLUID | BOX | BIT(FLOW_GEOMETRY) | BIT(FLOW_DIAMETER) | BIT(FLOW_GRADIENT)},
    {judge_capsule, FLUID | BOX | BIT(FLOW_SHEAR_RATE) | BIT(FLOW_CAPILLARY) | BIT(CELL_RADIUS) |
                        BIT(MEMBRANE_SHEAR_MODULUS) | BIT(MEMBRANE_KEEPS_VOLUME)},
    {judge_tweezers, FLUID | BOX | BIT(FLOW_FORCE) | BIT(FLOW_GRIP) | FROM(CELL_VISCOSITY)},
    {judge_blood, FLUID | BIT(FLOW_LENGTH) | BIT(FLOW_DIAMETER) | BIT(FLOW_GRADIENT) |
                      BIT(FLOW_HAEMATOCRIT) | FROM(CELL_COUNT)}};

/* --size Z,Y,X gives the sides anew, with rounding. */
static bool strays(const flow_study *study, int key) {
    double standard = study->preset.entries[key].standard;
    return fabs(value_of(study, key) - standard) > 1e-12 * fabs(standard);
}

static bool was_changed_on_the_way(const flow_study *study, int key) {
    for (int64_t i = 0; i < study->changes.count; i++)
        if (strcmp(study->changes.names[i], study->preset.entries[key].name) == 0)
            return true;
    return false;
}

sluice_status compare_with_reference(const flow_gauge *gauge, const time_series *series) {
    const flow_study *study = gauge->study;
    const outcome run = {study, gauge, series, series_row(series, study->stamp.last_tick),
                         job_summary(study->run)};
    summary_field(run.said, "reference", json_array());
    if (study->which == CASE_CUSTOM)
        return SLUICE_OK;
    for (int key = 0; key < FLOW_FILES; key++)
        if (study->keys[key] && !(key >= MESH_FILE && study->which == CASE_VESSEL))
            return excuse(&run, flow_keys[key].name, "is from a file");
    for (int key = 0; key < FLOW_PARAMETERS; key++) {
        const char *name = study->preset.entries[key].name;
        if (!((NUMERICS | judges[study->which].free) & BIT(key)) && strays(study, key))
            return excuse(&run, name, "is not the case's own");
        if (study->which <= CASE_TAYLOR_GREEN && !(NUMERICS & BIT(key)) &&
            was_changed_on_the_way(study, key))
            return excuse(&run, name, "was changed on the way");
    }
    return judges[study->which].judge(&run);
}
