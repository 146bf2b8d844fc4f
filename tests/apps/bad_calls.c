/* Help, and wrong calls: status 2, with the value and the cure. */
#include "checks.h"
#include "matrices.h"

#define GEMM "sluice gemm a.h5 a.h5 -o c.h5 "

static void prepare_folder(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 64, 64);
}

static void help_lists_commands_and_options(void) {
    enter_empty_folder();
    ASSERT_HAS(SUCCEED("sluice --version"), sluice_version());
    ASSERT_HAS(SUCCEED("sluice --help"), "info", "generate", "gemm");
    ASSERT_HAS(SUCCEED("sluice gemm --help"), "Usage: sluice gemm", "--trans-a", "--force",
               "--report", "--json", "--order", "--devices", "--device-memory", "--host-memory",
               "--streams", "--movers", "--threads", "--tile", "--reproducible", "--trace");
}

static void wrong_command_lists_the_right_ones(void) {
    enter_empty_folder();
    ASSERT_REFUSED(2, "sluice", "COMMAND is missing", "gemm");
    ASSERT_REFUSED(2, "sluice gem", "'gem'", "gemm");
    ASSERT_REFUSED(2, "sluice generate cube", "'cube'", "matrix");
}

static void wrong_operands_are_explained(void) {
    prepare_folder();
    ASSERT_REFUSED(2, "sluice gemm a.h5 -o c.h5", "two matrices");
    ASSERT_REFUSED(2, "sluice gemm a.h5 a.h5", "-o FILE");
    ASSERT_REFUSED(2, "sluice gemm a.h5 a.h5 c.h5", "'c.h5'", "--c", "-o");
    ASSERT_REFUSED(2, "sluice info a.h5 b.h5", "'b.h5'");
    ASSERT_REFUSED(2, GEMM "--beta 2", "--beta is 2", "--c");
    ASSERT_REFUSED(2, GEMM "--frobnicate", "--frobnicate", "sluice gemm --help");
}

static void wrong_values_are_named(void) {
    prepare_folder();
    ASSERT_REFUSED(2, GEMM "--alpha 1,5", "--alpha", "'1,5'");
    ASSERT_REFUSED(2, GEMM "--alpha nan", "--alpha", "finite");
    ASSERT_REFUSED(2, GEMM "--alpha 1e300 --type f32", "1e+300", "--type f64");
    ASSERT_REFUSED(2, GEMM "--type f16", "'f16'", "f32, f64");
    ASSERT_REFUSED(2, GEMM "--order rows", "'rows'", "c, fortran");
    ASSERT_REFUSED(2, "sluice generate matrix -o c.h5", "--shape");
    ASSERT_REFUSED(2, "sluice generate matrix --shape 0,4 -o c.h5", "'0,4'");
    ASSERT_REFUSED(2, "sluice generate matrix --shape 4,4,4 -o c.h5", "'4,4,4'");
    ASSERT_REFUSED(2, "sluice generate matrix --shape 4,4 --seed -1 -o c.h5", "'-1'");
    ASSERT_REFUSED(2, "sluice generate matrix --shape 9999999999,9999999999 -o c.h5", "elements");
}

static void wrong_settings_are_named(void) {
    prepare_folder();
    ASSERT_REFUSED(2, GEMM "--host-memory lots", "host-memory", "'lots'", "64M");
    ASSERT_REFUSED(2, GEMM "--host-memory 8", "host-memory", "least");
    ASSERT_REFUSED(2, GEMM "--devices sim --device-memory 16", "least");
    ASSERT_REFUSED(2, GEMM "--streams -1", "streams", "'-1'");
    ASSERT_REFUSED(2, "SLUICE_THREADS=many " GEMM, "SLUICE_THREADS", "'many'");
    ASSERT_REFUSED(2, GEMM "--devices tpu", "tpu", "cpu");
}

static void listed_card_that_is_not_there_is_an_error(void) {
    prepare_folder();
    remember_folder();
    const outcome *result = shell("CUDA_VISIBLE_DEVICES= " GEMM "--devices cuda:0,cpu");
    CU_ASSERT(result->status > 0);
    ASSERT_HAS(result->err, "cuda:0");
    CU_ASSERT(folder_is_unchanged());
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(help_lists_commands_and_options),
        TEST_CASE(wrong_command_lists_the_right_ones),
        TEST_CASE(wrong_operands_are_explained),
        TEST_CASE(wrong_values_are_named),
        TEST_CASE(wrong_settings_are_named),
        TEST_CASE(listed_card_that_is_not_there_is_an_error),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
