/* Wrong calls, budgets and failures. */
#include "rig.h"

#include <stdio.h>

enum { SIZE = 60, FRAMES = 300, WINDOWS = 28 };
typedef enum { MEANS, PARTIAL, SLIDING, CENTRALITY, STATES, CALL_COUNT } call_kind;

typedef struct {
    sluice_context *context;
    dense x;
    stored files[4];
    sluice_array *bold, *means, *matrix, *matrices;
    sluice_series *singles, *doubles;
    int32_t region_of[SIZE];
    double centrality[SIZE];
    sluice_windows windows;
    sluice_region_options options;
    sluice_subject subjects[2];
    sluice_cohort cohort;
} problem;

static sluice_status open_problem(sluice_context *context, problem *p) {
    *p = (problem){
        .context = context,
        .x = related_rows(SIZE, FRAMES, 1),
        .files = {{.extent = {SLUICE_F64, 2, {SIZE, FRAMES}}},
                  {.extent = {SLUICE_F64, 2, {SIZE, FRAMES}}},
                  {.extent = {SLUICE_F64, 2, {SIZE, SIZE}}},
                  {.extent = {SLUICE_F64, 3, {WINDOWS, SIZE, SIZE}}}},
        .windows = {.length = 30, .step = 10},
        .options = {.partial = true, .shrinkage = 0.1},
        .cohort = {.subjects = p->subjects, .subject_count = 2, .state_count = 3, .restarts = 2}};
    sluice_array **arrays[] = {&p->bold, &p->means, &p->matrix, &p->matrices};
    for (int i = 0; i < 4; i++) {
        p->files[i].data = related_rows((int64_t)WINDOWS * SIZE, SIZE, i).data;
        *arrays[i] = stored_array(context, &p->files[i]);
    }
    p->subjects[0].matrices = p->subjects[1].matrices = p->matrices;
    SLUICE_TRY(
        try_series(context, p->x, (sluice_cleaning){0}, (sluice_series_source){0}, &p->singles));
    return try_series(context, p->x, (sluice_cleaning){0},
                      (sluice_series_source){.in_double = true}, &p->doubles);
}

static void close_problem(problem *p) {
    sluice_series_destroy(p->singles);
    sluice_series_destroy(p->doubles);
    sluice_array *arrays[] = {p->bold, p->means, p->matrix, p->matrices};
    for (int i = 0; i < 4; i++) {
        sluice_array_destroy(arrays[i]);
        free(p->files[i].data);
    }
    free(p->x.data);
    ASSERT_OK(sluice_context_destroy(p->context));
}

static sluice_status call(problem *p, call_kind kind) {
    sluice_states states;
    switch (kind) {
    case MEANS:
        return sluice_region_means(p->context, p->bold, p->region_of, p->means, NULL);
    case PARTIAL:
        return sluice_region_matrix(p->doubles, &p->options, p->matrix, NULL);
    case SLIDING:
        return sluice_region_windows(p->doubles, &p->windows, &p->options,
                                     &(sluice_window_matrices){p->matrices, p->matrix, 0});
    case CENTRALITY:
        return sluice_centrality(p->singles, p->centrality);
    default:
        SLUICE_TRY(sluice_states_fit(p->context, &p->cohort, &states));
        sluice_states_free(&states);
        return SLUICE_OK;
    }
}

#define ASSERT_REFUSED(change, kind, words)                                                        \
    do {                                                                                           \
        problem wrong = p;                                                                         \
        (void)(wrong.change);                                                                      \
        ASSERT_FAILS(call(&wrong, kind), SLUICE_ERROR_INPUT, words);                               \
    } while (0)

void wrong_arguments_are_refused(void) {
    problem p;
    ASSERT_OK(open_problem(open_context(devices, NULL), &p));
    ASSERT_REFUSED(region_of[7] = SIZE, MEANS, "row 7 has region 60");
    ASSERT_REFUSED(means = p.matrix, MEANS, "f64 array of 60 x 300");
    ASSERT_REFUSED(bold = p.matrices, MEANS, "rows x frames");
    ASSERT_REFUSED(doubles = p.singles, PARTIAL, "in_double");
    ASSERT_REFUSED(matrix = NULL, PARTIAL, "f64 array of 60 x 60");
    ASSERT_REFUSED(options.shrinkage = NAN, PARTIAL, "from 0 to 1");
    ASSERT_REFUSED(options.partial = false, PARTIAL, "only a partial");
    ASSERT_REFUSED(options.shrinkage = SLUICE_LEDOIT_WOLF, SLIDING, "as a number");
    ASSERT_REFUSED(windows.step = 5, SLIDING, "55 x 60 x 60");
    ASSERT_REFUSED(singles = NULL, CENTRALITY, "needs a series");
    ASSERT_REFUSED(cohort.state_count = 57, STATES, "ask for 1 to 56");
    ASSERT_REFUSED(cohort.restarts = -1, STATES, "-1 restarts");
    ASSERT_REFUSED(cohort.subject_count = 0, STATES, "need a subject");
    for (int in_double = 0; in_double < 2; in_double++) {
        sluice_series *covariance = series_of(p.context, p.x, SLUICE_COVARIANCE, in_double);
        if (in_double)
            ASSERT_REFUSED(doubles = covariance, PARTIAL, "a covariance has no partial");
        else
            ASSERT_REFUSED(singles = covariance, CENTRALITY, "a covariance has no centrality");
        sluice_series_destroy(covariance);
    }
    ((double *)p.files[3].data)[5 * SIZE * SIZE + 1] = INFINITY;
    ASSERT_FAILS(call(&p, STATES), SLUICE_ERROR_INPUT, "window 5 of subject 0");
    ASSERT_OK(sluice_array_view(p.matrices, &(sluice_box){.hi = {2, 9, 9}}, NULL,
                                &p.subjects[1].matrices));
    ASSERT_FAILS(call(&p, STATES), SLUICE_ERROR_INPUT, "subject 1 has 9 regions");
    sluice_array_destroy(p.subjects[1].matrices);
    close_problem(&p);
}

void small_problems_start_no_card(void) {
    problem p;
    ASSERT_OK(open_problem(open_context("auto", NULL), &p));
    for (call_kind kind = 0; kind < CALL_COUNT; kind++)
        ASSERT_OK(call(&p, kind));
    CU_ASSERT_EQUAL(sluice_device_count(p.context), 1);
    close_problem(&p);
}

/* A refusal names a budget that gets past that step, and a call has few steps. */
void the_least_budgets_work(void) {
    const int most_refusals = 2;
    bool on_cpu = strcmp(devices, "cpu") == 0;
    for (call_kind kind = 0; kind < CALL_COUNT; kind++) {
        char budget[32];
        snprintf(budget, sizeof budget, "%s", on_cpu ? "256K" : "32K");
        sluice_status status = SLUICE_ERROR_INPUT;
        for (int refusals = 0; status != SLUICE_OK; refusals++) {
            CU_ASSERT_FATAL(refusals <= most_refusals);
            problem p;
            status =
                open_problem(open_context(on_cpu                    ? "cpu"
                                          : strstr(devices, "cuda") ? "cuda:0"
                                                                    : "sim",
                                          on_cpu ? "host-memory" : "device-memory", budget, NULL),
                             &p);
            status = status == SLUICE_OK ? call(&p, kind) : status;
            const char *named = strstr(sluice_last_error(), "works is ");
            if (status != SLUICE_OK)
                ASSERT_FAILS(status, SLUICE_ERROR_INPUT, "that works is");
            if (named)
                snprintf(budget, sizeof budget, "%lld", strtoll(named + 9, NULL, 10));
            close_problem(&p);
        }
    }
}

void failed_launches_are_reported(void) {
    for (int i = 0; i < 3 * CALL_COUNT; i++) {
        problem p;
        ASSERT_OK(open_problem(open_context("sim", "tile", "16", NULL), &p));
        configure_sims(p.context, (sluice_sim_behaviour){.fault = SLUICE_SIM_FAIL_LAUNCH,
                                                         .fault_after = i / CALL_COUNT});
        CU_ASSERT_EQUAL(call(&p, i % CALL_COUNT), SLUICE_ERROR_DEVICE);
        ASSERT_OK(call(&p, CENTRALITY));
        close_problem(&p);
    }
}
