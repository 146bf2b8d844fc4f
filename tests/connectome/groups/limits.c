#include "rig.h"

static trial given;
static verdict result;

static void check_refusal(const char *words) {
    sluice_model *model = NULL;
    ASSERT_FAILS(try_model(&given, &model), SLUICE_ERROR_INPUT, words);
    CU_ASSERT_PTR_NULL(model);
}

/* A column becomes `scale` times another, plus 1. */
static void copy_column(int to, int from, double scale) {
    make_trial(&given, 12, 3, &(uint64_t){1});
    for (int scan = 0; scan < given.scans; scan++)
        given.design[to][scan] = scale * given.design[from][scan] + 1;
}

void wrong_designs_are_refused(void) {
    copy_column(1, 0, 0.3);
    check_refusal("group is confounded with the covariate age;");
    copy_column(2, 1, 12);
    check_refusal("weight makes the design rank-deficient: it follows from age");
    copy_column(1, 1, 0);
    check_refusal("age is the same in every scan");
    copy_column(0, 0, 0);
    check_refusal("group is the same in every scan");
    copy_column(1, 1, NAN);
    check_refusal("age is nan in scan 1");
    copy_column(1, 1, 1);
    given.scans = 4;
    check_refusal("4 scans are too few for a model of 4 terms");

    copy_column(1, 1, 1);
    given.visits = 2;
    for (int scan = 1; scan < given.scans; scan += 2)
        given.design[2][scan] = given.design[2][scan - 1];
    check_refusal("weight never varies within a subject");
    for (int scan = 0; scan < given.scans; scan++)
        given.design[0][scan] = scan < 6;
    given.scans--;
    check_refusal("'s00' has 2 and 's05' has 1");
}

void wrong_tests_are_refused(void) {
    sluice_context *context = open_context(devices, NULL);
    make_trial(&given, 12, 1, &(uint64_t){2});
    given.tests.node_count--;
    ASSERT_FAILS(try_trial(context, &given, &result), SLUICE_ERROR_INPUT, "a node is not from 0");
    given.tests.threshold = NAN;
    ASSERT_FAILS(try_trial(context, &given, &result), SLUICE_ERROR_INPUT, "give a t above 0");
    given.tests.permutations = 0;
    ASSERT_FAILS(try_trial(context, &given, &result), SLUICE_ERROR_INPUT, "permutations, not 0");
    ASSERT_OK(sluice_context_destroy(context));
}

void the_least_budget_works(void) {
    make_trial(&given, MOST_SCANS, 3, &(uint64_t){3});
    given.tests.permutations = 20;
    sluice_context *context = open_context("sim", "device-memory", "48K", NULL);
    ASSERT_FAILS(try_trial(context, &given, &result), SLUICE_ERROR_INPUT, "that works is ");
    char budget[32] = "";
    const char *digits = strstr(sluice_last_error(), "works is ") + strlen("works is ");
    memcpy(budget, digits, strspn(digits, "0123456789"));
    ASSERT_OK(sluice_context_destroy(context));
    context = open_context("sim", "device-memory", budget, NULL);
    ASSERT_OK(try_trial(context, &given, &result));
    CU_ASSERT_EQUAL(result.found.permutations, 20);
    sluice_comparison_free(&result.found);
    ASSERT_OK(sluice_context_destroy(context));
}
