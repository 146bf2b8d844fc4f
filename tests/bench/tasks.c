/* `sluice-bench tasks`, which fails by itself unless every task ran. */
#include "checks.h"
#include "results.h"

#include <string.h>

static void each_graph_has_a_row_for_each_count(void) {
    json_t *said = SUCCEED_AS_JSON("sluice-bench tasks --count 1,777 --repeat 1 --json");
    CU_ASSERT_EQUAL(count_of(said, "problems"), 4);
    for (size_t i = 0; i < 4; i++) {
        const json_t *row = item_of(item_of(said, "problems", i), "rows", 1);
        CU_ASSERT(has_fields(row, "{'tasks': 777}"));
        CU_ASSERT_EQUAL(get_figure(row, "microseconds_per_task") > 0,
                        strcmp(tested_devices(), "sim") != 0);
    }
}

static void one_graph_can_be_chosen(void) {
    const char *table = SUCCEED("sluice-bench tasks --graph stencil --count 50 --repeat 1");
    ASSERT_HAS(table, "stencil", "us a task", "50 tasks");
    CU_ASSERT_PTR_NULL(strstr(table, "chain"));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(each_graph_has_a_row_for_each_count),
        TEST_CASE(one_graph_can_be_chosen),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
