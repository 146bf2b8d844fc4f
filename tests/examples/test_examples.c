/* The example programs, run as a user runs them. */
#include "harness.h"
#include "shell.h"

#include <stdlib.h>
#include <string.h>

#define EXAMPLES "\"${PATH%%%%:*}\"/../examples/" /* the PATH starts with the build's bin */

static double number_after(const outcome *result, const char *words) {
    const char *place = strstr(result->out, words);
    if (!place)
        printf("\nno \"%s\" in:\n%s%s", words, result->out, result->err);
    CU_ASSERT_PTR_NOT_NULL(place);
    return place ? strtod(place + strlen(words), NULL) : -1;
}

static bool on_a_card(void) {
    return strcmp(tested_devices(), "cpu") != 0;
}

static void the_solver_sends_its_matrix_once(void) {
    const char *const settings[] = {"", "SLUICE_TILE=300"};
    for (int i = 0; i < 2; i++) {
        const outcome *result = shell("%s " EXAMPLES "block_cg 1000 5", settings[i]);
        CU_ASSERT_EQUAL(result->status, 0);
        CU_ASSERT(number_after(result, "true residual ") < 2e-10);
        double matrix = number_after(result, "A has "), sent = number_after(result, "tasks, ");
        CU_ASSERT(on_a_card() ? sent >= matrix && sent < 1.05 * matrix : sent == 0);
        CU_ASSERT(number_after(result, "cards, ") < 0.02 * matrix);
    }
}

static void the_solver_streams_a_matrix_that_does_not_fit(void) {
    const outcome *result = shell("SLUICE_DEVICE_MEMORY=12M " EXAMPLES "block_cg 1300 4");
    CU_ASSERT_EQUAL(result->status, 0);
    CU_ASSERT(number_after(result, "true residual ") < 2e-10);
    CU_ASSERT(!on_a_card() || number_after(result, "tasks, ") > 2 * number_after(result, "A has "));
}

static void the_alignment_finds_the_gene(void) {
    const outcome *result = shell("SLUICE_TILE=3000 " EXAMPLES "align 10000 7001");
    CU_ASSERT_EQUAL(result->status, 0);
    double planted = number_after(result, "bases ends at ");
    CU_ASSERT_DOUBLE_EQUAL(number_after(result, "alignment ends at "), planted, 30);
    CU_ASSERT(number_after(result, "scores ") > 1.5 * number_after(result, "a gene of "));
}

static void the_dose_damps_inflammation(void) {
    const outcome *result = shell(EXAMPLES "dose");
    CU_ASSERT_EQUAL(result->status, 0);
    CU_ASSERT(number_after(result, "with IL-10: TNF-a ") <
              number_after(result, "untreated: TNF-a ") / 2);
    CU_ASSERT(number_after(result, "neutrophils, ") > 0);
}

static void wrong_sizes_are_named(void) {
    const outcome *result = shell(EXAMPLES "align 12x");
    CU_ASSERT(result->status == 2 && strstr(result->err, "12x"));
    result = shell(EXAMPLES "block_cg 3 8");
    CU_ASSERT(result->status == 1 && strstr(result->err, "fewer columns"));
}

int main(int argc, char **argv) {
    shell_set_up(argc, argv);
    const test_case cases[] = {TEST_CASE(the_solver_sends_its_matrix_once),
                               TEST_CASE(the_solver_streams_a_matrix_that_does_not_fit),
                               TEST_CASE(the_alignment_finds_the_gene),
                               TEST_CASE(the_dose_damps_inflammation),
                               TEST_CASE(wrong_sizes_are_named)};
    return RUN_TESTS(cases);
}
