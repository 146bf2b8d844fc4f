#include "options.h"

#include "gemm/shape.h"
#include "program.h"

#include <ctype.h>
#include <stdlib.h>

static const struct {
    const char *option;
    const char *const *names;
    int count;
} choices[CHOICE_COUNT] = {{"--routine", routine_names, ROUTINE_COUNT},
                           {"--type", type_names, TYPE_COUNT},
                           {"--layout", layout_names, 2},
                           {"--side", side_names, 2},
                           {"--uplo", uplo_names, 2},
                           {"--trans", trans_names, 3},
                           {"--diag", diag_names, 2}};

enum { KEY_SIZE = 0x100, KEY_HUGE_PAGES, KEY_FIRST_CHOICE };

static const struct argp_option option_table[] = {
    {.doc = "The problems (every combination is run):", .group = 1},
    {"routine", KEY_FIRST_CHOICE + ROUTINES, "LIST", 0,
     "gemm, gemv, symm, hemm, syrk, herk, syr2k, her2k, trmm, trsm, potrf, potrs, getrf or getrs "
     "(default: all that the type has)",
     0},
    {"type", KEY_FIRST_CHOICE + TYPES, "LIST", 0, "s, d, c or z (default: d)", 0},
    {"size", KEY_SIZE, "LIST", 0,
     "N or NxK: the order of the square matrix, and the other edge (default: 16384 with a card, "
     "else 2048)",
     0},
    {"layout", KEY_FIRST_CHOICE + LAYOUTS, "LIST", 0, "column (default) or row", 0},
    {"side", KEY_FIRST_CHOICE + SIDES, "LIST", 0, "left (default) or right", 0},
    {"uplo", KEY_FIRST_CHOICE + UPLOS, "LIST", 0, "lower (default) or upper", 0},
    {"trans", KEY_FIRST_CHOICE + TRANSPOSES, "LIST", 0, "Of A: n (default), t or c", 0},
    {"diag", KEY_FIRST_CHOICE + DIAGS, "LIST", 0, "non-unit (default) or unit", 0},
    {"huge-pages", KEY_HUGE_PAGES, NULL, 0, "Ask for huge pages under the operands", 0},
    {0}};

static sluice_status parse_size(const char *text, blas_size *size) {
    char *end = NULL;
    size->order = size->width = strtoll(text, &end, 10);
    if (*end == 'x' && isdigit((unsigned char)end[1]))
        size->width = strtoll(end + 1, &end, 10);
    if (*end || !isdigit((unsigned char)*text))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "--size has '%s'; give N or NxK, such as 8192 or 8192x512", text);
    if (!shape_is_supported((const int64_t[]){size->order, size->order}) ||
        !shape_is_supported((const int64_t[]){size->order, size->width}))
        return sluice_fail(SLUICE_ERROR_INPUT, "--size has '%s'; " SUPPORTED_SHAPES, text);
    return SLUICE_OK;
}

static sluice_status parse_sizes(const char *text, blas_options *options) {
    word_list words;
    SLUICE_TRY(split_list("--size", text, &words));
    options->size_count = words.count;
    for (int i = 0; i < words.count; i++)
        SLUICE_TRY(parse_size(words.items[i], &options->sizes[i]));
    return SLUICE_OK;
}

static bool has_no_problem(const blas_options *options) {
    unsigned hermitian = 1U << SLUICE_HEMM | 1U << SLUICE_HERK | 1U << SLUICE_HER2K;
    return !(options->chosen[ROUTINES] & ~hermitian) &&
           !(options->chosen[TYPES] & (1U << SLUICE_C64 | 1U << SLUICE_C128));
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    blas_options *options = state->input;
    int choice = key - KEY_FIRST_CHOICE;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &options->common;
        state->child_inputs[1] = &options->compared;
        state->child_inputs[2] = &options->common.sweep;
    } else if (key == KEY_SIZE) {
        require_argument(state, parse_sizes(text, options));
    } else if (key == KEY_HUGE_PAGES) {
        options->huge_pages = true;
    } else if (choice >= 0 && choice < CHOICE_COUNT) {
        require_argument(state,
                         parse_choice_set(choices[choice].option, text, choices[choice].names,
                                          choices[choice].count, &options->chosen[choice]));
    } else if (key == ARGP_KEY_END && has_no_problem(options)) {
        REFUSE_ARGUMENTS(state, "hemm, herk and her2k are complex; give --type c or z");
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

sluice_status blas_options_parse(int argc, char **argv, blas_options *options) {
    static const struct argp_child children[] = {
        {.argp = &benchmark_argp}, {.argp = &comparison_argp}, {.argp = &math_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Times the BLAS and the solvers on malloc'd operands, beside the same routine "
               "resident on the card and cuBLASXt, and verifies the results.\v"
               "Example:\n"
               "  sluice-bench blas --routine syrk,potrf --size 256 --repeat 1\n"
               "At full size:\n"
               "  sluice-bench blas --routine syrk,trsm --size 32768 --device-memory auto,8G\n"
               "  sluice-bench blas --routine potrf,getrf --type s,d --layout column,row\n"
               "  sluice-bench blas --routine trsm --size 16384x512 --side left,right",
        .children = children};
    *options = (blas_options){.common.sweep.default_devices = "auto",
                              .chosen = {[ROUTINES] = (1U << ROUTINE_COUNT) - 1,
                                         [TYPES] = 1U << SLUICE_F64,
                                         [LAYOUTS] = 1U << (SLUICE_COL_MAJOR - SLUICE_ROW_MAJOR),
                                         [SIDES] = 1,
                                         [UPLOS] = 1U << (SLUICE_LOWER - SLUICE_UPPER),
                                         [TRANSPOSES] = 1,
                                         [DIAGS] = 1}};
    return parse_arguments(&parser, argc, argv, options);
}

static void add_problem(blas_size size, const int *picks, problem_group *group) {
    blas_problem problem = {.routine = picks[ROUTINES],
                            .type = picks[TYPES],
                            .size = size,
                            .layout = SLUICE_ROW_MAJOR + picks[LAYOUTS],
                            .side = SLUICE_LEFT + picks[SIDES],
                            .uplo = SLUICE_UPPER + picks[UPLOS],
                            .trans = SLUICE_NO_TRANS + picks[TRANSPOSES],
                            .diag = SLUICE_NON_UNIT + picks[DIAGS]};
    if (!problem_normalise(&problem))
        return;
    for (int i = 0; i < group->count; i++)
        if (problem_equals(&group->problems[i], &problem))
            return;
    group->problems[group->count++] = problem;
}

static void add_combinations(const unsigned *chosen, blas_size size, int choice, int *picks,
                             problem_group *group) {
    if (choice == CHOICE_COUNT) {
        add_problem(size, picks, group);
        return;
    }
    for (picks[choice] = 0; picks[choice] < choices[choice].count; picks[choice]++)
        if (chosen[choice] >> picks[choice] & 1)
            add_combinations(chosen, size, choice + 1, picks, group);
}

void blas_options_expand(const blas_options *options, blas_size size, sluice_type type,
                         problem_group *group) {
    blas_options one_type = *options;
    one_type.chosen[TYPES] &= 1U << type;
    int picks[CHOICE_COUNT];
    group->count = 0;
    add_combinations(one_type.chosen, size, 0, picks, group);
}
