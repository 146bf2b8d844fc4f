/* sluice heal for one world: its inputs, its outputs and its snapshots. */
#include "checks.h"
#include "grids.h"
#include "matrices.h"
#include "runs.h"

#include <stdlib.h>
#include <string.h>

#define SMALL "sluice heal --size 7,13,11 "

static double sum_of(grid field) {
    double sum = 0;
    for (int64_t i = 0; i < field.cells; i++)
        sum += creal(field.values[i]);
    return sum;
}

static double count_of(grid field, double value) {
    double count = 0;
    for (int64_t i = 0; i < field.cells; i++)
        count += creal(field.values[i]) == value;
    return count;
}

static void series_ends_with_the_state(void) {
    enter_empty_folder();
    json_t *said = SUCCEED_AS_JSON(SMALL "--ticks 30 --seed 5 -o a.h5 --json");
    CU_ASSERT(has_fields(said, "{'size': [7, 13, 11], 'ticks': 30, 'first_tick': 0, 'seed': 5, "
                               "'injury': 'surgical', 'treatment': 'rest', 'xdmf': 'a.xdmf'}"));
    CU_ASSERT(real_field(said, "seconds") > 0 && json_object_get(said, "tasks"));
    double fibroblasts = count_of(read_grid("a.h5", "/state/cell"), 4);
    CU_ASSERT_EQUAL(integer_field(json_object_get(said, "final"), "fibroblasts"), fibroblasts);
    CU_ASSERT_EQUAL(value_in_list("a.h5", "/series/fibroblasts", 30), fibroblasts);
    grid tnf = read_grid("a.h5", "/state/tnf");
    CU_ASSERT(tnf.shape[0] == 7 && tnf.shape[1] == 13 && tnf.shape[2] == 11 && tnf.is_single);
    CU_ASSERT_DOUBLE_EQUAL(
        value_in_list("a.h5", "/series/tnf", 30) * (double)tnf.cells / sum_of(tnf), 1, 1e-5);
    CU_ASSERT_EQUAL(read_grid("a.h5", "/series/tick").cells, 31);
    CU_ASSERT_EQUAL(value_in_list("a.h5", "/series/hours", 30), 15);
    CU_ASSERT_EQUAL(read_integer_attribute("a.h5", "seed"), 5);
    CU_ASSERT_EQUAL(read_integer_attribute("a.h5", "tick"), 30);
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls"), "a.h5\na.xdmf\n");
}

static void table_has_the_series_and_the_state_may_be_left_out(void) {
    enter_empty_folder();
    SUCCEED(SMALL "--ticks 6 --no-state --csv a.csv -o a.h5");
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls; wc -l < a.csv; head -1 a.csv | cut -d, -f1-3,17"),
                           "a.csv\na.h5\n8\ntick,hours,tnf,damage\n");
    CU_ASSERT_EQUAL(strtod(SUCCEED("tail -1 a.csv | cut -d, -f17"), NULL),
                    value_in_list("a.h5", "/series/damage", 6));
    CU_ASSERT_PTR_NULL(strstr(SUCCEED("sluice info a.h5"), "/state"));
}

static void settings_do_not_change_a_bit(void) {
    enter_empty_folder();
    SUCCEED("sluice heal --size 19,43,37 --ticks 6 --devices cpu --threads 1 -o a.h5");
    SUCCEED("sluice heal --size 19,43,37 --ticks 6 %s --report b.html -o b.h5", grid_budgets());
    CU_ASSERT(are_same_run("a.h5", "b.h5"));
    SUCCEED("sluice heal --size 19,43,37 --ticks 6 --seed 1 -o c.h5");
    CU_ASSERT_FALSE(have_same_group("a.h5", "c.h5", "/state"));
}

static void options_prevail_over_the_parameter_file(void) {
    enter_empty_folder();
    SUCCEED(
        "mkdir study && printf 'chemical,value\\ntnf,3\\nil6,6\\n' > study/subject.csv && "
        "printf 'size = 4,5,6\\nticks = 9\\nseed = 2\\ntreatment = speech\\n"
        "baseline = subject.csv\\n[tnf]\\nbaseline = 1\\n[il8]\\nbaseline = 7\\n' > study/p.ini");
    json_t *said =
        SUCCEED_AS_JSON("sluice heal --ticks 1 --treatment resonant --set il6.baseline=4 "
                        "study/p.ini -o a.h5 --json");
    CU_ASSERT(
        has_fields(said, "{'size': [4, 5, 6], 'ticks': 1, 'seed': 2, 'treatment': 'resonant'}"));
    CU_ASSERT_DOUBLE_EQUAL(value_in_list("a.h5", "/series/tnf", 0), 3, 1e-6);
    CU_ASSERT_DOUBLE_EQUAL(value_in_list("a.h5", "/series/il6", 0), 4, 1e-6);
    CU_ASSERT_DOUBLE_EQUAL(value_in_list("a.h5", "/series/il8", 0), 7, 1e-6);
}

static void generated_world_is_the_built_in_one(void) {
    enter_empty_folder();
    SUCCEED("sluice generate tissue --size 7,13,11 --seed 3 --set patch_size=20 -o t.h5");
    SUCCEED("sluice heal --world t.h5 --seed 3 --ticks 5 -o a.h5");
    SUCCEED(SMALL "--set patch_size=20 --seed 3 --ticks 5 -o b.h5");
    CU_ASSERT(are_same_run("a.h5", "b.h5"));
    SUCCEED("sluice heal --world t.h5 --wound t.h5 --stress t.h5 --ticks 0 -o c.h5");
    grid wound = read_grid("t.h5", "/wound"), collagen = read_grid("c.h5", "/state/collagen");
    grid ground = read_grid("c.h5", "/state/ground"),
         healthy = read_grid("t.h5", "/state/collagen");
    CU_ASSERT(count_of(wound, 1) > 0 && count_of(wound, 0) > 0);
    for (int64_t i = 0; i < wound.cells; i++)
        if (ground.values[i] == 0)
            CU_ASSERT_EQUAL(collagen.values[i] != healthy.values[i], wound.values[i] != 0);
    CU_ASSERT_EQUAL(
        relative_difference(read_grid("c.h5", "/state/stress"), read_grid("t.h5", "/stress")), 0);
}

static void fields_come_in_any_type_and_order(void) {
    enter_empty_folder();
    grid tnf = randomised(GRID(3, 5, 7), 0, 9), cell = GRID(3, 5, 7);
    cell.values[2 * 35 + 1 * 7 + 4] = 3;
    write_grid("c.h5", "/TNF", tnf);
    write_grid("c.h5", "/cell", cell);
    write_grid("c.h5", "/depth", GRID(3));
    write_grid("f.h5", "/tnf", reversed(tnf));
    write_grid("f.h5", "/cell", reversed(cell));
    SUCCEED("sluice heal --world c.h5 --set injury=none --ticks 0 -o a.h5");
    CU_ASSERT_EQUAL(relative_difference(read_grid("a.h5", "/state/tnf"), tnf), 0);
    CU_ASSERT_EQUAL(relative_difference(read_grid("a.h5", "/state/cell"), cell), 0);
    SUCCEED("sluice heal --world c.h5 --ticks 4 -o b.h5");
    SUCCEED("sluice heal --world f.h5 --order fortran --ticks 2 -o half.h5");
    CU_ASSERT_EQUAL(read_grid("half.h5", "/state/age").shape[0], 7);
    SUCCEED("sluice heal --resume half.h5 --ticks 4 -o whole.h5");
    CU_ASSERT(are_same_run("b.h5", "whole.h5"));
}

static void field_in_another_group_gets_a_warning(void) {
    enter_empty_folder();
    SUCCEED("sluice heal --size 4,5,6 --ticks 0 --snapshot-every 1 --snapshot-fields tnf -o s.h5 "
            "&& mv s.snapshots/*.h5 w.h5");
    write_grid("w.h5", "/tnf", GRID(4, 5, 6));
    write_grid("w.h5", "/il6", GRID(4, 5, 6));
    const outcome *result = shell("sluice heal --world w.h5 --ticks 1 -o a.h5");
    CU_ASSERT_EQUAL(result->status, 0);
    ASSERT_HAS(result->err, "warning: w.h5:/il6 is not read", "/state");
    CU_ASSERT_PTR_NULL(strstr(result->err, "tnf"));
}

static void earlier_output_is_not_injured_unasked(void) {
    enter_empty_folder();
    SUCCEED(SMALL "--ticks 4 -o a.h5");
    ASSERT_HAS(SUCCEED("sluice heal --world a.h5 --ticks 0 -o b.h5"), "not injured again",
               "--resume");
    CU_ASSERT(have_same_group("a.h5", "b.h5", "/state"));
    const outcome *result =
        shell("sluice heal --world a.h5 --set injury=surgical --ticks 0 -o c.h5");
    ASSERT_HAS(result->err, "warning", "a.h5", "another");
    CU_ASSERT(value_in_list("c.h5", "/series/collagen", 0) <
              value_in_list("b.h5", "/series/collagen", 0));
}

static void lone_cell_lies_on_its_peak_in_every_snapshot(void) {
    enter_empty_folder();
    grid cell = GRID(23, 29, 31);
    const int64_t place = (10 * 29 + 16) * 31 + 14;
    cell.values[place] = 1;
    write_grid("w.h5", "/cell", cell);
    SUCCEED("sluice heal --world w.h5 --set injury=none --set capillary.spacing=inf --set "
            "platelet.lifespan=inf --set il1b.diffusion=0.1 --ticks 2 --snapshot-every 1 -o a.h5");
    const char *files[] = {"a.snapshots/tick-0000001.h5", "a.snapshots/tick-0000002.h5"};
    for (int i = 0; i < 2; i++) {
        grid level = read_grid(files[i], "/state/il1b");
        CU_ASSERT_EQUAL(read_grid(files[i], "/state/cell").values[place], 1);
        for (int64_t j = 0; j < level.cells; j++)
            CU_ASSERT_FATAL(j == place || creal(level.values[j]) < creal(level.values[place]));
    }
    CU_ASSERT(have_same_group("a.h5", files[1], "/state"));
    ASSERT_HAS(SUCCEED("cat a.xdmf"), "Dimensions=\"24 30 32\"", ">15 15 15<", "./a.h5:/state/age");
}

static void snapshots_take_the_chosen_fields_and_step(void) {
    enter_empty_folder();
    SUCCEED(SMALL "--ticks 4 -o a.h5");
    SUCCEED(SMALL
            "--ticks 5 --snapshot-every 2 --snapshot-step 3 --snapshot-fields 'il6, Cell' -o b.h5");
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls b.snapshots"),
                           "tick-0000000.h5\ntick-0000002.h5\ntick-0000004.h5\n");
    grid whole = read_grid("a.h5", "/state/il6"), expected = GRID(3, 5, 4);
    for (int64_t i = 0, at[3]; i < expected.cells; i++) {
        grid_index(&expected, i, at);
        expected.values[i] = whole.values[3 * ((at[0] * 13 + at[1]) * 11 + at[2])];
    }
    CU_ASSERT_EQUAL(
        relative_difference(read_grid("b.snapshots/tick-0000004.h5", "/state/il6"), expected), 0);
    const char *xml = SUCCEED("cat b.snapshots.xdmf");
    ASSERT_HAS(xml, "Temporal", "<Time Value=\"2\"/>", "Dimensions=\"4 6 5\"", ">45 45 45<",
               ">-15 -15 -15<", "./b.snapshots/tick-0000004.h5:/state/cell");
    CU_ASSERT_PTR_NULL(strstr(xml, "tnf"));
    SUCCEED("touch b.snapshots/notes.txt && " SMALL "--ticks 3 --snapshot-every 3 -o b.h5 --force");
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls b.snapshots"),
                           "notes.txt\ntick-0000000.h5\ntick-0000003.h5\n");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(series_ends_with_the_state),
        TEST_CASE(table_has_the_series_and_the_state_may_be_left_out),
        TEST_CASE(settings_do_not_change_a_bit),
        TEST_CASE(options_prevail_over_the_parameter_file),
        TEST_CASE(generated_world_is_the_built_in_one),
        TEST_CASE(fields_come_in_any_type_and_order),
        TEST_CASE(field_in_another_group_gets_a_warning),
        TEST_CASE(earlier_output_is_not_injured_unasked),
        TEST_CASE(lone_cell_lies_on_its_peak_in_every_snapshot),
        TEST_CASE(snapshots_take_the_chosen_fields_and_step),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
