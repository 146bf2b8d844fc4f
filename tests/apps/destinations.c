/* Where a run may write, and what it says where it cannot. */
#include "checks.h"
#include "matrices.h"

#define GEMM "sluice gemm a.h5 a.h5 "

static void prepare_folder(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 300, 300);
}

static void existing_output_needs_force(void) {
    prepare_folder();
    SUCCEED("echo earlier > c.h5");
    ASSERT_REFUSED(2, GEMM "-o c.h5 --report r.html --trace t.json", "c.h5", "--force");
    ASSERT_HAS(SUCCEED(GEMM "-o c.h5 --force > /dev/null && sluice info c.h5"), "/C", "300 x 300");
}

static void input_is_never_replaced(void) {
    prepare_folder();
    SUCCEED("ln -s a.h5 symbolic.h5 && ln a.h5 hard.h5");
    ASSERT_REFUSED(2, GEMM "-o ./a.h5 --force", "a.h5", "input");
    ASSERT_REFUSED(2, GEMM "-o symbolic.h5 --force", "symbolic.h5", "input");
    ASSERT_REFUSED(2, GEMM "-o c.h5 --report hard.h5", "--report", "input");
    ASSERT_REFUSED(2, "SLUICE_TRACE=a.h5 " GEMM "-o c.h5", "--trace", "input");
}

static void file_behind_an_input_is_never_replaced(void) {
    prepare_folder();
    write_external_link("link.h5", "a.h5");
#define FOLLOWING "sluice gemm link.h5 link.h5 --follow-external --force "
    ASSERT_REFUSED(2, FOLLOWING "-o a.h5", "-o: a.h5", "input");
    ASSERT_REFUSED(2, FOLLOWING "-o c.h5 --report a.h5", "--report", "input");
    ASSERT_REFUSED(2, FOLLOWING "-o c.h5 --trace a.h5", "--trace", "input");
}

static void report_and_trace_replace_only_their_own_kind(void) {
    prepare_folder();
    SUCCEED("cp a.h5 keep.h5 && echo '<!DOCTYPE html>' > page.html && touch r.html t.json");
    ASSERT_REFUSED(2, GEMM "-o c.h5 --report keep.h5", "--report", "keep.h5", "--force");
    ASSERT_REFUSED(2, GEMM "-o c.h5 --report page.html", "not a Sluice report");
    ASSERT_REFUSED(2, GEMM "-o c.h5 --trace keep.h5", "--trace", "keep.h5", "--force");
    SUCCEED(GEMM "-o c.h5 --report r.html --trace t.json");
    SUCCEED(GEMM "-o d.h5 --report r.html --trace t.json");
    SUCCEED(GEMM "-o e.h5 --trace /dev/null");
    ASSERT_REFUSED(2, GEMM "-o f.h5 --trace r.html", "not a Sluice trace");
    SUCCEED(GEMM "-o f.h5 --report page.html --trace keep.h5 --force");
    CU_ASSERT_STRING_EQUAL(
        SUCCEED("grep -l d.h5 r.html; grep -l f.h5 page.html; grep -l traceEvents keep.h5"),
        "r.html\npage.html\nkeep.h5\n");
}

static void destinations_must_differ(void) {
    prepare_folder();
    ASSERT_REFUSED(2, GEMM "-o c.h5 --report ./c.h5", "--report", "same file");
    ASSERT_REFUSED(2, GEMM "-o c.h5 --report r --trace r", "--trace", "same file");
}

static void unwritable_path_is_refused_before_the_work(void) {
    prepare_folder();
    ASSERT_REFUSED(2, GEMM "-o absent/c.h5", "absent/c.h5", "No such file");
    ASSERT_REFUSED(2, GEMM "-o . --force", "directory");
    ASSERT_REFUSED(2, GEMM "-o c.h5 --report absent/r.html", "--report", "absent/r.html");
    ASSERT_REFUSED(2, GEMM "-o c.h5 --trace absent/t.json", "--trace", "absent/t.json");
}

static void limit_on_file_size_is_a_failure_with_a_cure(void) {
    prepare_folder();
    ASSERT_REFUSED(1, "ulimit -f 700; " GEMM "-o c.h5", "c.h5", "ulimit -f");
}

static void summary_that_cannot_be_printed_is_a_failure(void) {
    prepare_folder();
    ASSERT_REFUSED(1, "sluice info a.h5 > /dev/full", "standard output", "No space left");
}

static void closed_standard_error_does_not_become_the_output(void) {
    enter_empty_folder();
    write_long_input();
    ASSERT_HAS(SUCCEED(LONG_COMMAND " 2>&- & until test -e c.h5.partial-*; do :; done; "
                                    "readlink /proc/$!/fd/2; kill $!; wait"),
               "/dev/null");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(existing_output_needs_force),
        TEST_CASE(input_is_never_replaced),
        TEST_CASE(file_behind_an_input_is_never_replaced),
        TEST_CASE(report_and_trace_replace_only_their_own_kind),
        TEST_CASE(destinations_must_differ),
        TEST_CASE(unwritable_path_is_refused_before_the_work),
        TEST_CASE(limit_on_file_size_is_a_failure_with_a_cure),
        TEST_CASE(summary_that_cannot_be_printed_is_a_failure),
        TEST_CASE(closed_standard_error_does_not_become_the_output),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
