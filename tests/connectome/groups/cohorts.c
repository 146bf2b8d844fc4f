/* Seeded cohorts with and without a difference. */
#include "rig.h"

#include <stdio.h>

static trial given;
static verdict result;

void planted_edges_are_found(void) {
    enum { PLANTED = 12 }; /* all from the first region */
    make_trial(&given, MOST_SCANS, 2, &(uint64_t){1});
    given.tests.threshold = 3;
    for (int edge = 0; edge < PLANTED; edge++)
        for (int scan = 0; scan < given.scans; scan++)
            given.values[edge][scan] -= 3 * given.design[0][scan];
    sluice_context *context = open_context(devices, NULL);
    ASSERT_OK(try_trial(context, &given, &result));
    int strays = 0;
    for (int edge = 0; edge < EDGES; edge++) {
        strays += edge >= PLANTED && result.of[SLUICE_P_FWE][edge] <= 0.05;
        CU_ASSERT(edge >= PLANTED || result.of[SLUICE_P_FWE][edge] <= 0.05);
        CU_ASSERT(edge >= PLANTED || (result.of[SLUICE_P_FDR][edge] <= 0.05 &&
                                      result.of[SLUICE_COMPONENT][edge] == 1));
    }
    CU_ASSERT(strays <= 1);
    CU_ASSERT(result.found.components->sign < 0 && result.found.components->p < 0.001);
    sluice_comparison_free(&result.found);
    ASSERT_OK(sluice_context_destroy(context));
}

typedef enum { TWO_GROUPS, CONFOUNDED, WITHIN, BETWEEN, SKEWED, NULL_KINDS } null_kind;

/* A region's edges share noise, a subject's scans share more, and age acts on every edge. */
static void make_null(null_kind kind, uint64_t *seed) {
    make_trial(&given, 24, kind == TWO_GROUPS || kind == SKEWED ? 1 : 2, seed);
    given.visits = kind == WITHIN || kind == BETWEEN ? 2 : 0;
    given.tests.seed = *seed;
    double regions[REGIONS], subject[EDGES] = {0};
    for (int scan = 0; scan < given.scans; scan++) {
        if (kind == BETWEEN || kind == SKEWED)
            given.design[0][scan] = scan < 8;
        double age = given.columns > 1 ? given.design[1][scan] += 15 * given.design[0][scan] : 0;
        for (int region = 0; region < REGIONS; region++)
            regions[region] = normal(seed) / 2;
        for (int edge = 0; edge < EDGES; edge++) {
            if (given.visits && scan % given.visits == 0)
                subject[edge] = 2 * normal(seed);
            double *value = &given.values[edge][scan];
            *value +=
                age / 10 + subject[edge] + regions[ends_of(edge)[0]] + regions[ends_of(edge)[1]];
            *value = kind == SKEWED ? floor(exp(*value - 3)) : *value;
        }
    }
}

/* TEST_THOROUGHLY in the environment gives closer rates. */
void false_positives_are_held(void) {
    static const char *const names[] = {"two groups", "confounded", "within", "between", "skewed"};
    const double alpha = 0.05;
    bool is_thorough = getenv("TEST_THOROUGHLY") != NULL;
    int cohorts = is_thorough ? 2000 : 200;
    double slack = 3 * sqrt(alpha * (1 - alpha) / cohorts);
    sluice_context *context = open_context(devices, "threads", "1", NULL);
    for (null_kind kind = 0; kind < NULL_KINDS; kind++) {
        uint64_t seed = 100 + kind;
        double rates[SLUICE_STATISTICS] = {0};
        for (int cohort = 0; cohort < cohorts; cohort++) {
            make_null(kind, &seed);
            given.tests.permutations = is_thorough ? 5000 : 200;
            ASSERT_OK(try_trial(context, &given, &result));
            sluice_comparison_free(&result.found);
            for (int i = SLUICE_P; i < SLUICE_STATISTICS; i++) {
                int found = 0;
                for (int edge = 0; edge < EDGES; edge++)
                    found += result.of[i][edge] <= alpha;
                rates[i] += (i == SLUICE_P ? (double)found / EDGES : found > 0) / cohorts;
            }
        }
        printf("\n%s: uncorrected %.4f, FWE %.4f, components %.4f, FDR %.4f", names[kind],
               rates[SLUICE_P], rates[SLUICE_P_FWE], rates[SLUICE_P_COMPONENT],
               rates[SLUICE_P_FDR]);
        CU_ASSERT(rates[SLUICE_P] > 0.03 && rates[SLUICE_P] < 0.056);
        CU_ASSERT(rates[SLUICE_P_FWE] > 0 && rates[SLUICE_P_FWE] < alpha + slack);
        CU_ASSERT(rates[SLUICE_P_COMPONENT] > 0 && rates[SLUICE_P_COMPONENT] < alpha + slack);
        CU_ASSERT(rates[SLUICE_P_FDR] < alpha + slack);
    }
    ASSERT_OK(sluice_context_destroy(context));
}
