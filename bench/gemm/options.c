#include "options.h"

#include "input_options.h"
#include "program.h"

enum {
    KEY_SIZE = 0x100,
    KEY_DATA,
    KEY_C,
    KEY_TRANS_A,
    KEY_TRANS_B,
    KEY_MEMORY,
    KEY_DIRECTORY,
    KEY_HUGE_PAGES
};

static const struct argp_option option_table[] = {
    {.doc = "The problem:"},
    {"size", KEY_SIZE, "LIST", 0,
     "N or MxNxK, with :nt, :tn or :tt for transposes (default: 16384 with a card, else 2048)", 0},
    {"data", KEY_DATA, "LIST", 0,
     "Generated A and B in memory: uniform (default), normal, or wide, which spans too many orders "
     "of magnitude for INT8",
     0},
    {"c", KEY_C, "C", 0, "With A and B: a matrix to add; it is not changed", 0},
    {"trans-a", KEY_TRANS_A, NULL, 0, "With A and B: use the transpose of A", 0},
    {"trans-b", KEY_TRANS_B, NULL, 0, "With A and B: use the transpose of B", 0},
    {"memory", KEY_MEMORY, "LIST", 0,
     "Where the operands are: malloc, pinned, card or file (default: file with A and B, else "
     "malloc)",
     0},
    {"directory", KEY_DIRECTORY, "DIR", 0, "For the files of --memory file (default: .)", 0},
    {"huge-pages", KEY_HUGE_PAGES, NULL, 0, "Ask for huge pages under the operands", 0},
    {0}};

static sluice_status parse_sizes(const char *text, gemm_options *options) {
    word_list words;
    SLUICE_TRY(split_list("--size", text, &words));
    options->shape_count = words.count;
    for (int i = 0; i < words.count; i++)
        SLUICE_TRY(shape_parse(words.items[i], &options->shapes[i]));
    return SLUICE_OK;
}

static void finish_options(gemm_options *options, const struct argp_state *state) {
    if (options->inputs[A] && !options->inputs[B])
        REFUSE_ARGUMENTS(state, "give both A and B, or neither to have them generated");
    if (options->inputs[A] && options->shape_count > 0)
        REFUSE_ARGUMENTS(state, "give --size or the files A and B, not both");
    if (!options->inputs[A] &&
        (options->inputs[C] || options->transposed[A] || options->transposed[B]))
        REFUSE_ARGUMENTS(state, "--c, --trans-a and --trans-b go with the files A and B; a size "
                                "takes a suffix, as in --size 4096:tn");
    const sluice_input_options *reading = &options->reading;
    if (!options->inputs[A] && (reading->order || reading->raw || reading->follow_external))
        REFUSE_ARGUMENTS(state, "--order, --raw and --follow-external go with the files A and B");
    if (!options->memories)
        options->memories = 1U << (options->inputs[A] ? IN_FILE : IN_MALLOC);
    if (options->distributions && (options->inputs[A] || options->memories & 1U << IN_FILE))
        REFUSE_ARGUMENTS(state, "--data goes with generated operands in memory; for files, make "
                                "them with `sluice generate`");
    if (!options->distributions)
        options->distributions = 1U << UNIFORM_DATA;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    gemm_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->common;
        state->child_inputs[1] = state->child_inputs[2] = &options->reading;
        state->child_inputs[3] = &options->compared;
        state->child_inputs[4] = &options->common.sweep;
        break;
    case KEY_SIZE:
        require_argument(state, parse_sizes(text, options));
        break;
    case KEY_DATA:
        require_argument(state, parse_choice_set("--data", text, distribution_names,
                                                 DISTRIBUTION_COUNT, &options->distributions));
        break;
    case KEY_C:
        options->inputs[C] = text;
        break;
    case KEY_TRANS_A:
    case KEY_TRANS_B:
        options->transposed[key == KEY_TRANS_A ? A : B] = true;
        break;
    case KEY_MEMORY:
        require_argument(state, parse_choice_set("--memory", text, memory_names, MEMORY_KIND_COUNT,
                                                 &options->memories));
        break;
    case KEY_DIRECTORY:
        options->directory = text;
        break;
    case KEY_HUGE_PAGES:
        options->huge_pages = true;
        break;
    case ARGP_KEY_ARG:
        if (state->arg_num > B)
            return ARGP_ERR_UNKNOWN;
        options->inputs[state->arg_num] = text;
        break;
    case ARGP_KEY_END:
        finish_options(options, state);
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

sluice_status gemm_options_parse(int argc, char **argv, gemm_options *options) {
    static const struct argp_child children[] = {
        {.argp = &benchmark_argp},
        {.argp = &reading_argp, .header = "Reading A and B:", .group = 5},
        {.argp = &order_argp, .group = 6},
        {.argp = &comparison_argp},
        {.argp = &math_argp},
        {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .args_doc = "\nA B",
        .doc = "Times C = A B + C in f64 over a sweep of settings, verifies every product, and "
               "prints the best settings. The operands are generated, or are your own datasets, "
               "each FILE or FILE:/dataset.\v"
               "Example:\n"
               "  sluice-bench gemm --size 256 --repeat 1\n"
               "At full size:\n"
               "  sluice-bench gemm --size 8192,32768x32768x2048 --no-sweep\n"
               "  sluice-bench gemm --streams 0,1,2,4 --movers 4,8 --cross --plot sweep.svg\n"
               "  sluice-bench gemm --math native,auto --data uniform,normal,wide --no-sweep\n"
               "  sluice-bench gemm a.h5 b.h5 --host-memory 2G,8G",
        .children = children};
    *options = (gemm_options){.common.sweep.default_devices = "auto", .directory = "."};
    return parse_arguments(&parser, argc, argv, options);
}
