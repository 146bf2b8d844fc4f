/* `sluice live`: wrong calls and Ctrl-C. Most checks of its values are in peers/live_cases.py. */
#include "checks.h"
#include "grids.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define LIVE "sluice live bold.h5 -o out.h5 "
#define SEEDED LIVE "--seed-voxel 4,4,3 --window 10 "

static void prepare_folder(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --shape 8,8,6,60 -o bold.h5");
}

static void the_maps_are_those_of_correlate(void) {
    prepare_folder();
    json_t *said = SUCCEED_AS_JSON(SEEDED "--rate 5000 --json --report page.html");
    CU_ASSERT(has_fields(said, "{'frames': 60, 'dropped_frames': 0, 'windows': 51}"));
    CU_ASSERT(has_fields(json_object_get(said, "lane"), "{'depth': 60}"));
    SUCCEED("sluice correlate bold.h5 --seed-voxel 4,4,3 --window 10 -o whole.h5");
    CU_ASSERT(relative_difference(read_grid("out.h5", "/maps/window_seed"),
                                  read_grid("whole.h5", "/maps/window_seed")) < 1e-5);
}

static void wrong_calls_are_refused(void) {
    prepare_folder();
    SUCCEED("sluice generate matrix --shape 5,20 -o rows.h5");
    ASSERT_REFUSED(2, "sluice live -o out.h5", "give the input");
    ASSERT_REFUSED(2, LIVE "--window 10", "give a seed");
    ASSERT_REFUSED(2, LIVE "--seed-voxel 4,4,3", "--window 40");
    ASSERT_REFUSED(2, LIVE "--seed-voxel 4,4,3 --window 61", "bold.h5", "only 60");
    ASSERT_REFUSED(2, LIVE "--seed-voxel 0,0,0 --window 10", "--seed-voxel 0,0,0");
    ASSERT_REFUSED(2, SEEDED "rows.h5", "rows.h5", "one run");
    ASSERT_REFUSED(2, SEEDED "--atlas bold.h5:/atlas", "--seed-label");
    ASSERT_REFUSED(2, SEEDED "--rate 0", "--rate", "'0'");
    ASSERT_REFUSED(2, SEEDED "--rate 1e-30", "1e-30 Hz");
    ASSERT_REFUSED(2, SEEDED "--rate 0,5", "'0,5'", "give Hz above 0");
    ASSERT_REFUSED(2, SEEDED "--deadline 5ms", "'5ms'", "give seconds above 0");
    ASSERT_REFUSED(2, SEEDED "--tr 1e5", "TR of 100000 s", "bold.h5", "--rate");
    ASSERT_REFUSED(2, SEEDED "--depth 5000", "--depth", "4096");
    ASSERT_REFUSED(2, SEEDED "--depth 4096 --host-memory 1M", "host-memory", "a smaller --depth");
    ASSERT_REFUSED(2, SEEDED "--when-full skip", "skip", "drop-newest");
    ASSERT_REFUSED(2, SEEDED "--detrend", "--detrend");
    ASSERT_REFUSED(2, "sluice live rows.h5 --regions --seed-label 1 --window 5 -o out.h5",
                   "rows.h5", "--rate HZ");
}

static long long number_after(const char *text, const char *words) {
    const char *found = strstr(text, words);
    return found ? strtoll(found + strlen(words), NULL, 10) : 0;
}

static void the_budget_that_a_refusal_names_works(void) {
    enter_empty_folder();
    SUCCEED("sluice generate matrix --shape 20000,30 -o rows.h5");
    const char *call = "sluice live rows.h5 --regions --seed-label 1 --window 30 --rate 1000 "
                       "--devices cpu --force -o out.h5 --host-memory";
    const char *refusal = shell("%s 6M", call)->err;
    long long lane = number_after(refusal, "works is "), replay = number_after(refusal, "needs ");
    SUCCEED("%s %lld", call, lane + replay);
    SUCCEED("%s %lld", call, number_after(shell("%s %lld", call, lane)->err, "works is "));
}

static void sigint_leaves_nothing(void) {
    prepare_folder();
    remember_folder();
    pid_t process = shell_start("exec " SEEDED "--mode persistent --report page.html", true);
    CU_ASSERT_FATAL(shell_await(" left"));
    kill(process, SIGINT);
    const outcome *result = shell_finish();
    CU_ASSERT_EQUAL(result->status, -SIGINT);
    ASSERT_HAS(result->err, "stopped by SIGINT");
    CU_ASSERT(folder_is_unchanged());
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(the_maps_are_those_of_correlate), TEST_CASE(wrong_calls_are_refused),
        TEST_CASE(the_budget_that_a_refusal_names_works), TEST_CASE(sigint_leaves_nothing)};
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
