#include "command.h"

#include "fields.h"
#include "figures.h"
#include "grid/state.h"
#include "parse.h"
#include "program.h"
#include "residual.h"
#include "units.h"

#include <sluice/poisson.h>
#include <string.h>

static const char *const method_names[] = {"auto", "fft", "multigrid"};
static const char *const medium_names[MEDIUM_COUNT] = {"uniform", "sphere", "vessel"};

enum { METHOD_COUNT = COUNT_OF(method_names), PAIR = 3 /* two letters and a separator */ };

/* The library's default, and the multiples of eps |A| |u| that a residual may have beyond a
 * tolerance that was given, and beyond one that was not. */
static const double default_tolerance = 1e-10, strict_roundings = 1, default_roundings = 8;

typedef struct {
    grid_options grid;
    word_list boundaries;
    unsigned methods, media; /* a bit for each */
    double tolerance;
} poisson_options;

typedef struct {
    const field *fields;
    medium_kind medium;
    char boundaries[AXIS_COUNT * PAIR];
    sluice_poisson_method method;
    double tolerance;
    sluice_array *medium_array;
    sluice_poisson *plan;
    sluice_poisson_outcome outcome;
} poisson_case;

static sluice_status plan_case(void *self, sluice_context *context, void *const *data) {
    poisson_case *solved = self;
    if (solved->medium != UNIFORM)
        SLUICE_TRY(sluice_array_wrap(context, &solved->fields[MEDIUM].extent, data[MEDIUM], NULL,
                                     SLUICE_READ, &solved->medium_array));
    const sluice_poisson_problem problem = {
        .grid = solved->fields[INPUT].extent,
        .boundaries = solved->boundaries,
        .coefficient = solved->medium == SPHERE ? solved->medium_array : NULL,
        .mask = solved->medium == VESSEL ? solved->medium_array : NULL,
        .method = solved->method};
    return sluice_poisson_create(context, &problem, &solved->plan);
}

static sluice_status close_case(void *self) {
    poisson_case *solved = self;
    sluice_poisson_destroy(solved->plan);
    sluice_status status = sluice_array_destroy(solved->medium_array);
    solved->plan = NULL;
    solved->medium_array = NULL;
    return status;
}

static sluice_status solve_case(void *self, sluice_context *context, void *const *data) {
    (void)context;
    poisson_case *solved = self;
    return sluice_poisson_solve(solved->plan, data[INPUT], NULL, data[OUTPUT], NULL,
                                &(sluice_poisson_options){.tolerance = solved->tolerance},
                                &solved->outcome);
}

static sluice_status verify_case(void *self, json_t *row) {
    const poisson_case *solved = self;
    const sluice_poisson_outcome *outcome = &solved->outcome;
    const field *fields = solved->fields;
    bool iterated = outcome->method == SLUICE_POISSON_MULTIGRID;
    json_object_set_new(
        row, "method",
        json_string(outcome->conjugate_gradients ? "multigrid+cg" : method_names[outcome->method]));
    set_figure(row, "reported_residual", outcome->residual);
    if (iterated) {
        /* A cycle reads f, u and the medium, and writes u. */
        int64_t cycle_bytes =
            3 * extent_bytes(&fields[INPUT].extent) + extent_bytes(&fields[MEDIUM].extent);
        set_count(row, "cycles", outcome->cycles);
        set_count(row, "least_bytes", outcome->cycles * cycle_bytes);
    }
    bool is_strict = solved->tolerance > 0;
    const poisson_claim claim = {.f = &fields[INPUT],
                                 .u = &fields[OUTPUT],
                                 .medium = &fields[MEDIUM],
                                 .boundaries = solved->boundaries,
                                 .tolerance =
                                     iterated && !is_strict ? default_tolerance : solved->tolerance,
                                 .roundings = is_strict ? strict_roundings : default_roundings};
    double residual = NAN;
    sluice_status status = residual_check(&claim, &residual);
    set_figure(row, "error", residual);
    return status;
}

/* One pair stands for every axis. */
static sluice_status spell_boundaries(const char *given, int rank, char *boundaries) {
    size_t length = strlen(given);
    bool is_valid = length == PAIR - 1 || length == (size_t)rank * PAIR - 1;
    for (size_t i = 0; is_valid && i < length; i += PAIR)
        is_valid = strspn(given + i, "pdn") == 2 && (given[i] == 'p') == (given[i + 1] == 'p') &&
                   (i + 2 == length || given[i + 2] == ':');
    if (!is_valid)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "--bc has '%s'; give pp, dd, dn, nd or nn for all %d axes, or one for "
                           "each with colons between them",
                           given, rank);
    for (size_t i = 0; i < (size_t)rank * PAIR; i += PAIR) {
        memcpy(boundaries + i, given + i % (length + 1), 2);
        boundaries[i + 2] = i + PAIR < (size_t)rank * PAIR ? ',' : '\0';
    }
    return SLUICE_OK;
}

static bool method_applies(int method, int medium) {
    return method != SLUICE_POISSON_FFT || medium == UNIFORM;
}

static sluice_status measure_case(grid_state *state, poisson_case *solved, const char *given) {
    static const table_column columns[] = {{"cycles", "cycles", CELL_COUNT},
                                           {"residual", "error", CELL_ERROR},
                                           {"method", "method", CELL_TEXT},
                                           {0}};
    static const grid_steps steps = {.open = plan_case,
                                     .close = close_case,
                                     .call = solve_case,
                                     .verify = verify_case,
                                     .columns = columns};
    const sluice_extent *grid = &solved->fields[INPUT].extent;
    SLUICE_TRY(spell_boundaries(given, grid->rank, solved->boundaries));
    short_text what;
    snprintf(what.text, sizeof what.text, "%s, %s, %s", solved->boundaries,
             medium_names[solved->medium], method_names[solved->method]);
    bool has_peer = solved->medium == UNIFORM && strlen(given) == 2 && given[0] == given[1];
    return grid_measure(state, &(grid_problem){.grid = *grid,
                                               .what = what.text,
                                               .peer_job = has_peer ? given : NULL,
                                               .steps = &steps,
                                               .self = solved});
}

static sluice_status measure_grid(grid_state *state, const sluice_extent *grid, const void *self) {
    const poisson_options *options = self;
    for (int medium = 0; medium < MEDIUM_COUNT; medium++) {
        if (!(options->media >> medium & 1))
            continue;
        const sluice_extent extents[] = {
            [INPUT] = *grid, [MEDIUM] = medium_extent(medium, grid), [OUTPUT] = *grid};
        SLUICE_TRY(grid_reserve(state, extents));
        SLUICE_TRY(fill_fields(medium, &state->fields[MEDIUM], &state->fields[INPUT]));
        for (int i = 0; i < options->boundaries.count; i++)
            for (int method = 0; method < METHOD_COUNT; method++) {
                poisson_case solved = {.fields = state->fields,
                                       .medium = medium,
                                       .method = method,
                                       .tolerance = options->tolerance};
                if (options->methods >> method & 1 && method_applies(method, medium))
                    SLUICE_TRY(measure_case(state, &solved, options->boundaries.items[i]));
            }
    }
    return SLUICE_OK;
}

/* Refuses what cannot work before any time is spent. */
static sluice_status check_cases(const poisson_options *options) {
    if (options->methods == 1U << SLUICE_POISSON_FFT && options->media != 1U << UNIFORM)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a sphere or a vessel needs --method auto or multigrid");
    grid_list list;
    SLUICE_TRY(grid_options_expand(&options->grid, false, &list));
    char spelled[AXIS_COUNT * PAIR];
    for (int g = 0; g < list.count; g++)
        for (int i = 0; i < options->boundaries.count; i++)
            SLUICE_TRY(spell_boundaries(options->boundaries.items[i], list.grids[g].rank, spelled));
    return SLUICE_OK;
}

enum { KEY_BC = 0x100, KEY_METHOD, KEY_MEDIUM, KEY_TOL };

static error_t parse_option(int key, char *text, struct argp_state *state) {
    poisson_options *options = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &options->grid;
    } else if (key == KEY_BC) {
        require_argument(state, split_list("--bc", text, &options->boundaries));
    } else if (key == KEY_METHOD) {
        require_argument(state, parse_choice_set("--method", text, method_names, METHOD_COUNT,
                                                 &options->methods));
    } else if (key == KEY_MEDIUM) {
        require_argument(
            state, parse_choice_set("--medium", text, medium_names, MEDIUM_COUNT, &options->media));
    } else if (key == KEY_TOL) {
        require_argument(state, parse_real("--tol", text, &options->tolerance));
        if (options->tolerance <= 0)
            REFUSE_ARGUMENTS(state, "--tol is '%s'; give a positive number", text);
    } else if (key == ARGP_KEY_END) {
        require_argument(state, check_cases(options));
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

sluice_status poisson_command(int argc, char **argv) {
    static const struct argp_option option_table[] = {
        {"bc", KEY_BC, "LIST", 0,
         "Cases, each one pair of letters for all axes, or such as pp:dn:nn (default: nn)", 1},
        {"method", KEY_METHOD, "LIST", 0, "auto (default), fft or multigrid", 0},
        {"medium", KEY_MEDIUM, "LIST", 0,
         "uniform (default), sphere (1000 times the coefficient) or vessel (a mask)", 0},
        {"tol", KEY_TOL, "T", 0,
         "On the relative residual (default: 1e-10, or what rounding allows)", 0},
        {0}};
    static const struct argp_child children[] = {{.argp = &grid_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Times Poisson solves over a sweep of settings, beside their floors, CuPy and "
               "SciPy, and verifies the results.\v"
               "Example:\n"
               "  sluice-bench poisson --size 32 --repeat 1\n"
               "At full size:\n"
               "  sluice-bench poisson --size 512 --bc pp,nn --memory card\n"
               "  sluice-bench poisson --size 1024 --device-memory 2G\n"
               "  sluice-bench poisson --bc dd --method multigrid --medium uniform,sphere",
        .children = children};
    static const grid_workload poisson = {.name = "poisson", .measure = measure_grid};
    poisson_options options = {.grid.least_axes = 2,
                               .boundaries = {.items = {"nn"}, .count = 1},
                               .methods = 1U << SLUICE_POISSON_AUTO,
                               .media = 1U << UNIFORM};
    SLUICE_TRY(parse_arguments(&parser, argc, argv, &options));
    return grid_workload_run(&poisson, &options.grid, &options);
}
