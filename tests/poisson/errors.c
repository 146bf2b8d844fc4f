/* Each wrong input is refused with a message that says where. */
#include "scheduler/ram_store.h"
#include "support/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static sluice_context *context;

static const position culprit = {{13, 5, 8}};

static equation sample(int variant) {
    equation problem = equation_start(variant / 2 % 2 ? (equation){{17, 9}, "dd,nd"}
                                                      : (equation){{17, 9, 11}, "dd,nd,pp"});
    problem.first_axis_fastest = variant % 2;
    return problem;
}

/* The message must have `words`, and the first `axes` indices of the culprit. */
static void check_refusal(const equation *problem, const trial *how, const char *words, int axes) {
    answer result = solve(context, problem, how);
    expect(result.status == SLUICE_ERROR_INPUT && strstr(sluice_last_error(), words) &&
               message_has_integers(culprit.at, axes),
           problem, how, "status %d, \"%s\", where \"%s\" is wanted", result.status,
           sluice_last_error(), words);
    free(result.u);
}

static void a_value_of_f_that_is_not_finite(void) {
    for (int variant = 0; variant < 8 * WAYS; variant++) {
        equation problem = sample(variant);
        trial how = trial_of_way(variant / 8);
        if (variant / 4 % 2) {
            equation_choose_boundaries(&problem, 0);
            how.options.remove_mean = true;
        }
        problem.f[equation_cell(&problem, culprit)] = variant % 3 ? NAN : -INFINITY;
        check_refusal(&problem, &how, "f ", problem.rank);
        equation_free(&problem);
    }
}

static void a_coefficient_that_is_not_positive(void) {
    static const double wrong[] = {0, -2, NAN, INFINITY};
    for (int variant = 0; variant < 16; variant++) {
        equation problem = sample(variant);
        equation_add_coefficient(&problem);
        problem.coefficient[equation_cell(&problem, culprit)] = wrong[variant / 4];
        trial how = trial_of_way(2 + variant % 3 % 2);
        check_refusal(&problem, &how, "coefficient", problem.rank);
        equation_free(&problem);
    }
}

static void a_width_that_is_not_positive(void) {
    static const double wrong[] = {0, -1, NAN, INFINITY};
    for (int way = 0; way < WAYS; way++) {
        equation problem = sample(0);
        equation_add_widths(&problem);
        problem.widths[culprit.at[0]] = wrong[way];
        trial how = trial_of_way(way);
        check_refusal(&problem, &how, "width", 1);
        equation_free(&problem);
    }
}

static void a_face_value_that_is_not_finite(void) {
    for (int variant = 0; variant < 2 * WAYS; variant++) {
        equation problem = sample(variant);
        bool in_dataset = variant >= WAYS;
        equation_add_face_values(&problem, in_dataset ? 077 : 0);
        *(in_dataset ? &problem.face_values[1][1][3] : &problem.constants[1][1]) = NAN;
        trial how = trial_of_way(variant % WAYS);
        check_refusal(&problem, &how, "axis 1", 0);
        equation_free(&problem);
    }
}

static void a_guess_that_is_not_finite(void) {
    equation problem = sample(0);
    double *guess = equation_noise(&problem, problem.cells, -1, 1);
    guess[equation_cell(&problem, culprit)] = NAN;
    trial how = multigrid_f64;
    how.guess = guess;
    how.options.has_guess = true;
    check_refusal(&problem, &how, "guess", problem.rank);
    free(guess);
    equation_free(&problem);
}

static sluice_poisson_problem sound_problem(void) {
    return (sluice_poisson_problem){.grid = {SLUICE_F64, 3, {6, 7, 8}}, .boundaries = "dd,nn,pp"};
}

static sluice_status try_to_plan(const sluice_poisson_problem *problem) {
    sluice_poisson *plan = NULL;
    sluice_status status = sluice_poisson_create(context, problem, &plan);
    CU_ASSERT_EQUAL(plan != NULL, status == SLUICE_OK);
    sluice_poisson_destroy(plan);
    return status;
}

/* The sound problem with one member changed must be refused. */
#define CHECK_PROBLEM(member, value, words)                                                        \
    do {                                                                                           \
        sluice_poisson_problem changed = sound_problem();                                          \
        changed.member = (value);                                                                  \
        ASSERT_FAILS(try_to_plan(&changed), SLUICE_ERROR_INPUT, words);                            \
    } while (0)

static void wrong_letters(void) {
    CHECK_PROBLEM(boundaries, "dd,pn,pp", "axis 1");
    CHECK_PROBLEM(boundaries, "dd,nn,dp", "axis 2");
    CHECK_PROBLEM(boundaries, "dd,nx,pp", "nx");
    CHECK_PROBLEM(boundaries, "dd,nn", "dd,nn");
    CHECK_PROBLEM(boundaries, "dd,nn,pp,dd", "dd,nn,pp,dd");
    CHECK_PROBLEM(boundaries, "dd,n,pp", "dd,n,pp");
    CHECK_PROBLEM(boundaries, "", "boundar");
    CHECK_PROBLEM(boundaries, NULL, "boundar");
    for (int fastest = 0; fastest < 2; fastest++) {
        sluice_poisson_problem problem = sound_problem();
        problem.boundaries = "pd,nn,pp";
        problem.first_axis_fastest = fastest;
        ASSERT_FAILS(try_to_plan(&problem), SLUICE_ERROR_INPUT, "axis 0");
    }
}

static void wrong_numbers(void) {
    CHECK_PROBLEM(grid.rank, 1, "axes");
    CHECK_PROBLEM(grid.rank, 4, "axes");
    CHECK_PROBLEM(grid.type, SLUICE_C128, "f64");
    CHECK_PROBLEM(grid.type, SLUICE_I32, "f64");
    CHECK_PROBLEM(grid.shape[1], 0, "axis 1");
    CHECK_PROBLEM(grid.shape[2], -3, "axis 2");
    CHECK_PROBLEM(spacing[1], -1, "axis 1");
    CHECK_PROBLEM(spacing[2], NAN, "axis 2");
    CHECK_PROBLEM(spacing[0], INFINITY, "axis 0");
    CHECK_PROBLEM(shift, -1, "shift");
    CHECK_PROBLEM(shift, NAN, "shift");
    CHECK_PROBLEM(method, (sluice_poisson_method)7, "method");
}

/* Arrays of ones, with room for any extent here. */
enum { ROOM = 6 * 7 * 19, MOST_ARRAYS = 8 };
static struct {
    double values[ROOM];
    sluice_array *array;
} pool[MOST_ARRAYS];
static int pool_used;

static sluice_array *ones(sluice_extent extent, sluice_access access) {
    CU_ASSERT_FATAL(pool_used < MOST_ARRAYS);
    for (int i = 0; i < ROOM; i++)
        pool[pool_used].values[i] = 1;
    ASSERT_OK(sluice_array_wrap(context, &extent, pool[pool_used].values, NULL, access,
                                &pool[pool_used].array));
    return pool[pool_used++].array;
}

static void empty_pool(void) {
    while (pool_used > 0)
        ASSERT_OK(sluice_array_destroy(pool[--pool_used].array));
}

static const sluice_extent too_long = {SLUICE_F64, 3, {6, 7, 19}};

static void a_coefficient_or_a_mask_that_does_not_suit(void) {
    sluice_array *longer = ones(too_long, SLUICE_READ);
    CHECK_PROBLEM(coefficient, longer, "coefficient");
    CU_ASSERT(message_has_value(19));
    CHECK_PROBLEM(mask, longer, "mask");
    CU_ASSERT(message_has_value(19));
    CHECK_PROBLEM(mask, ones((sluice_extent){SLUICE_F64, 2, {6, 7}}, SLUICE_READ), "mask");
    CHECK_PROBLEM(mask, ones((sluice_extent){SLUICE_C64, 3, {6, 7, 8}}, SLUICE_READ), "mask");
    CHECK_PROBLEM(coefficient, ones((sluice_extent){SLUICE_F32, 3, {6, 7, 8}}, SLUICE_READ),
                  "coefficient");

    sluice_poisson_problem direct = sound_problem();
    direct.method = SLUICE_POISSON_FFT;
    direct.mask = ones(direct.grid, SLUICE_READ);
    ASSERT_FAILS(try_to_plan(&direct), SLUICE_ERROR_INPUT, "mask");
    direct.coefficient = direct.mask;
    direct.mask = NULL;
    ASSERT_FAILS(try_to_plan(&direct), SLUICE_ERROR_INPUT, "coefficient");
    empty_pool();
}

static void check_wrong_options(sluice_poisson *plan, sluice_array *f, sluice_array *u) {
    const struct {
        sluice_poisson_options options;
        const char *words;
    } cases[] = {
        {{.tolerance = -1}, "tolerance"},
        {{.tolerance = NAN}, "tolerance"},
        {{.max_cycles = -1}, "cycles"},
        {{.faces[1][0].values = ones((sluice_extent){SLUICE_F64, 2, {6, 19}}, SLUICE_READ)},
         "axis 1"},
        {{.faces[0][1].values = ones((sluice_extent){SLUICE_F32, 2, {7, 8}}, SLUICE_READ)},
         "axis 0"},
        {{.faces[2][0].constant = 1}, "axis 2"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ASSERT_FAILS(sluice_poisson_solve_arrays(plan, f, u, &cases[i].options, NULL),
                     SLUICE_ERROR_INPUT, cases[i].words);
}

static void check_wrong_fields(sluice_poisson *plan, sluice_array *f, sluice_array *u) {
    sluice_array *longer = ones(too_long, SLUICE_READ_WRITE);
    sluice_array *single = ones((sluice_extent){SLUICE_F32, 3, {6, 7, 8}}, SLUICE_READ);
    ASSERT_FAILS(sluice_poisson_solve_arrays(plan, longer, u, NULL, NULL), SLUICE_ERROR_INPUT,
                 "f ");
    CU_ASSERT(message_has_value(19));
    ASSERT_FAILS(sluice_poisson_solve_arrays(plan, f, longer, NULL, NULL), SLUICE_ERROR_INPUT,
                 "u ");
    CU_ASSERT(message_has_value(19));
    ASSERT_FAILS(sluice_poisson_solve_arrays(plan, single, u, NULL, NULL), SLUICE_ERROR_INPUT,
                 "f64");
    ASSERT_FAILS(sluice_poisson_solve_arrays(plan, u, u, NULL, NULL), SLUICE_ERROR_INPUT,
                 "overlap");
    CU_ASSERT_EQUAL(sluice_poisson_solve_arrays(plan, u, f, NULL, NULL), SLUICE_ERROR_INPUT);

    double memory[2][ROOM] = {0};
    const int64_t crowded[] = {56, 7, 1};
    ASSERT_FAILS(sluice_poisson_solve(plan, memory[0], NULL, memory[1], crowded, NULL, NULL),
                 SLUICE_ERROR_INPUT, "axis 1");
    ASSERT_FAILS(sluice_poisson_solve(plan, memory[0], NULL, memory[0], NULL, NULL, NULL),
                 SLUICE_ERROR_INPUT, "overlap");
    CU_ASSERT_EQUAL(sluice_poisson_solve(plan, NULL, NULL, memory[1], NULL, NULL, NULL),
                    SLUICE_ERROR_INPUT);
}

static void check_failing_stores(sluice_poisson *plan, sluice_array *f, sluice_array *u) {
    double values[ROOM] = {0};
    for (int writing = 0; writing < 2; writing++) {
        ram_store failing = {values, *sluice_array_extent(f), .refuses_reads = !writing,
                             .refuses_writes = writing};
        sluice_store store = ram_store_open(&failing);
        sluice_array *stored = NULL;
        ASSERT_OK(sluice_array_from_store(context, &failing.extent, &store, &stored));
        ASSERT_FAILS(sluice_poisson_solve_arrays(plan, writing ? f : stored, writing ? stored : u,
                                                 NULL, NULL),
                     SLUICE_ERROR_IO, "the store refuses");
        sluice_array_destroy(stored);
    }
}

/* The plan must still work afterwards. */
static void check_with_each_method(void (*check)(sluice_poisson *, sluice_array *f,
                                                 sluice_array *u)) {
    for (int method = SLUICE_POISSON_FFT; method <= SLUICE_POISSON_MULTIGRID; method++) {
        sluice_poisson_problem problem = sound_problem();
        problem.method = method;
        sluice_poisson *plan = NULL;
        ASSERT_OK(sluice_poisson_create(context, &problem, &plan));
        sluice_array *f = ones(problem.grid, SLUICE_READ);
        sluice_array *u = ones(problem.grid, SLUICE_READ_WRITE);
        check(plan, f, u);
        ASSERT_OK(sluice_poisson_solve_arrays(plan, f, u, NULL, NULL));
        sluice_poisson_destroy(plan);
        empty_pool();
        CU_ASSERT_DOUBLE_EQUAL(pool[1].values[0], -1.5, 1e-8);
    }
}

static void wrong_options(void) {
    check_with_each_method(check_wrong_options);
}

static void wrong_fields(void) {
    check_with_each_method(check_wrong_fields);
}

static void a_store_that_fails(void) {
    check_with_each_method(check_failing_stores);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(a_value_of_f_that_is_not_finite),
                                      TEST_CASE(a_coefficient_that_is_not_positive),
                                      TEST_CASE(a_width_that_is_not_positive),
                                      TEST_CASE(a_face_value_that_is_not_finite),
                                      TEST_CASE(a_guess_that_is_not_finite),
                                      TEST_CASE(wrong_letters),
                                      TEST_CASE(wrong_numbers),
                                      TEST_CASE(a_coefficient_or_a_mask_that_does_not_suit),
                                      TEST_CASE(wrong_options),
                                      TEST_CASE(wrong_fields),
                                      TEST_CASE(a_store_that_fails)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
