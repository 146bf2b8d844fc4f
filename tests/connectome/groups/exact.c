/* Cohorts so small that every permutation is taken, and every p is known exactly. */
#include "rig.h"

static trial given, plain;
static verdict result, expected;

static sluice_context *open_setting(int setting) {
    if (setting == 2 && !strstr(devices, "cuda"))
        return open_context(devices, "device-memory", "256K", "host-memory", "512K", NULL);
    return setting == 0 ? open_context(devices, NULL) : open_context(devices, "tile", "37", NULL);
}

static double largest_error(void) {
    double largest = 0;
    for (int edge = 0; edge < EDGES; edge++)
        for (int i = 0; i < SLUICE_STATISTICS; i++) {
            double value = result.of[i][edge];
            if (i == SLUICE_COMPONENT && value > 0)
                value = (double)result.found.components[(int)value - 1].extent;
            double error = fabs(value - expected.of[i][edge]);
            largest = isnan(error) ? INFINITY : fmax(largest, error);
        }
    return largest;
}

/* `same` is what the reference is to make of `given`. */
static void check_trial(const trial *same, int64_t permutations) {
    reference_verdict(same, &expected);
    for (int setting = 0; setting < 3; setting++) {
        sluice_context *context = open_setting(setting);
        ASSERT_OK(try_trial(context, &given, &result));
        CU_ASSERT_EQUAL(result.found.permutations, permutations);
        CU_ASSERT_FATAL(result.found.component_count > 0);
        CU_ASSERT_EQUAL(result.found.components->extent, result.found.largest_extent[0]);
        CU_ASSERT(largest_error() < 1e-7);
        sluice_comparison_free(&result.found);
        ASSERT_OK(sluice_context_destroy(context));
    }
}

void two_groups_under_every_arrangement(void) {
    make_trial(&given, 6, 1, &(uint64_t){1});
    for (sluice_tail tail = SLUICE_TAIL_BOTH; tail <= SLUICE_TAIL_LESS; tail++) {
        given.tests.tail = tail;
        check_trial(&given, 20);
    }
}

void covariates_under_every_permutation(void) {
    make_trial(&given, 7, 3, &(uint64_t){2});
    given.tests.permutations = 5040;
    check_trial(&given, 5040);
}

void visits_are_permuted_within_subjects(void) {
    make_trial(&given, 14, 1, &(uint64_t){3});
    given.visits = 2;
    check_trial(&given, 128);
    make_trial(&given, 12, 2, &(uint64_t){4});
    given.visits = 3;
    check_trial(&given, 1296);
}

void subjects_are_exchanged_whole(void) {
    make_trial(&given, 18, 2, &(uint64_t){5});
    given.visits = 3;
    plain = (trial){.scans = 6, .columns = 2, .tests = given.tests};
    for (int scan = 0; scan < given.scans; scan++) {
        plain.design[0][scan / 3] = given.design[0][scan] = scan >= 9;
        plain.design[1][scan / 3] += given.design[1][scan] / 3;
        for (int edge = 0; edge < EDGES; edge++)
            plain.values[edge][scan / 3] += given.values[edge][scan] / 3;
    }
    check_trial(&plain, 720);
}

/* Three unlike values in each edge keep any fit from being perfect. */
void counts_keep_their_ties(void) {
    uint64_t seed = 6;
    make_trial(&given, 7, 1, &seed);
    for (int edge = 0; edge < EDGES; edge++)
        for (int scan = 0; scan < given.scans; scan++)
            given.values[edge][(scan + edge) % 7] = scan < 3 ? scan : (int)random_below(&seed, 3);
    check_trial(&given, 35);
}

void values_are_transformed(void) {
    make_trial(&plain, 6, 1, &(uint64_t){7});
    for (int is_z = 0; is_z < 2; is_z++) {
        given = plain;
        given.tests.transform = is_z ? SLUICE_AS_FISHER_Z : SLUICE_AS_LOGARITHM;
        for (int edge = 0; edge < EDGES; edge++)
            for (int scan = 0; scan < given.scans; scan++)
                given.values[edge][scan] = (is_z ? tanh : expm1)(plain.values[edge][scan]);
        check_trial(&plain, 20);
    }
}

void flat_and_missing_tests_are_left_out(void) {
    make_trial(&given, 12, 2, &(uint64_t){8});
    for (int scan = 0; scan < given.scans; scan++) {
        given.values[0][scan] = 0;
        given.values[1][scan] = 0.1;
        given.values[2][scan] = 3 * given.design[1][scan];
        given.values[5][scan] = given.design[0][scan];
    }
    given.values[3][2] = NAN;
    given.values[4][7] = -INFINITY;
    sluice_context *context = open_setting(0);
    ASSERT_OK(try_trial(context, &given, &result));
    static const double neutral[SLUICE_STATISTICS] = {0, 0, 1, 1, 1, 0, 1};
    for (int i = 0; i < SLUICE_STATISTICS; i++)
        for (int edge = 0; edge < EDGES; edge++)
            CU_ASSERT(edge < 5 ? result.of[i][edge] == neutral[i] : isfinite(result.of[i][edge]));
    CU_ASSERT(result.found.constant == 3 && result.found.not_finite == 2);
    CU_ASSERT(result.of[SLUICE_T][5] > 1e4 && result.of[SLUICE_P_FWE][5] < 0.01);
    sluice_comparison_free(&result.found);
    ASSERT_OK(sluice_context_destroy(context));
}

void a_seed_gives_one_result_everywhere(void) {
    make_trial(&given, 41, 3, &(uint64_t){9});
    given.tests.permutations = 777;
    sluice_context *context = open_context("cpu", NULL);
    ASSERT_OK(try_trial(context, &given, &expected));
    ASSERT_OK(sluice_context_destroy(context));
    for (int setting = 0; setting < 4; setting++) {
        context = open_setting(setting);
        given.tests.seed = setting == 3;
        ASSERT_OK(try_trial(context, &given, &result));
        int differences = 0;
        for (int edge = 0; edge < EDGES; edge++)
            for (int i = SLUICE_P; i < SLUICE_STATISTICS; i++)
                differences += result.of[i][edge] != expected.of[i][edge];
        CU_ASSERT_EQUAL(differences > 0, given.tests.seed);
        sluice_comparison_free(&result.found);
        ASSERT_OK(sluice_context_destroy(context));
    }
    sluice_comparison_free(&expected.found);
}
