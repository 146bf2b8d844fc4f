#include "command.h"

#include "correlate/bold.h"
#include "figures.h"
#include "parse.h"
#include "program.h"
#include "projection.h"
#include "spreading.h"

enum { GEMM, CORRELATE, POISSON, KIND_COUNT };

static const scaled_kind *const kinds[KIND_COUNT] = {&scaled_gemm, &scaled_correlate,
                                                     &scaled_poisson};

/* So that no size overflows when it has grown. */
enum { LONGEST_EDGE = 1 << 17, MOST_VOXELS = 1 << 24, MOST_PROJECTED = 1 << 16 };

typedef struct {
    benchmark_options common;
    unsigned chosen;              /* a bit for each kind */
    int64_t sizes[KIND_COUNT][3]; /* 0 for the default */
    projection_options projection;
    sweep points;
} scaling_options;

static problem_size choose_size(const scaling_options *options, int kind, bool has_card) {
    problem_size size = has_card ? kinds[kind]->with_card : kinds[kind]->without_card;
    for (int axis = 0; axis < size.rank; axis++)
        if (options->sizes[kind][axis])
            size.edges[axis] = options->sizes[kind][axis];
    return size;
}

static sluice_status require_room(const benchmark *bench, const scaled_problem *problem) {
    const scaled_kind *kind = problem->kind;
    int count = sluice_ranks_count(bench->ranks);
    double strong = kind->bytes(problem->size, 1);
    double weak = kind->bytes(kind->grow(problem->size, count), count);
    return machine_require_room(&bench->machine, llround(fmax(strong, weak)),
                                "give a smaller size, or fewer ranks a node");
}

static void describe_ranks(const benchmark *bench) {
    int count = sluice_ranks_count(bench->ranks), on_node = (int)most(own_share().node_ranks, 1);
    set_count(bench->document, "ranks", count);
    set_count(bench->document, "node_ranks", on_node);
    fprintf(bench->table.stream,
            "Ranks: %d, with %d on this node. Each keeps the share above in every row, while those "
            "outside the row sleep.\nRanks that share a card divide its rate. \"alone\" is one "
            "process with all of the node's cores and at most one card.\n",
            count, on_node);
}

static sluice_status run_workload(benchmark *bench, void *self) {
    const scaling_options *options = self;
    scaled_problem problems[KIND_COUNT];
    int count = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (options->chosen >> kind & 1) {
            problems[count] =
                (scaled_problem){.kind = kinds[kind],
                                 .size = choose_size(options, kind, bench->machine.card_count > 0)};
            SLUICE_TRY(explain(kinds[kind]->name, require_room(bench, &problems[count++])));
        }
    const blacs_calls *blacs = NULL;
    if (options->chosen >> GEMM & 1)
        SLUICE_TRY(blacs_load(&blacs));
    describe_ranks(bench);
    for (int i = 0; i < count; i++)
        SLUICE_TRY(explain(problems[i].kind->name,
                           scaling_measure(bench, options->points.points, blacs, &problems[i])));
    if (blacs)
        blacs->finish();
    if (sluice_ranks_index(bench->ranks) > 0 || bench->machine.sets[0].has_sim)
        return SLUICE_OK;
    return projection_add(bench, problems, count, &options->projection);
}

enum {
    KEY_KINDS = 0x100,
    KEY_ORDER,
    KEY_VOXELS,
    KEY_FRAMES,
    KEY_EDGE,
    KEY_PROJECT,
    KEY_NETWORK,
    KEY_LATENCY
};

static const struct argp_option option_table[] = {
    {.doc = "The problems, as on one rank:"},
    {"kinds", KEY_KINDS, "LIST", 0, "gemm, correlate or poisson (default: all)", 0},
    {"gemm-size", KEY_ORDER, "N", 0, "Default: 16384 with a card, else 2048", 0},
    {"voxels", KEY_VOXELS, "N", 0, "Default: 100000 with a card, else 10000", 0},
    {"frames", KEY_FRAMES, "N", 0, "Default: 1200", 0},
    {"poisson-size", KEY_EDGE, "N", 0, "The cube's edge (default: 512 with a card, else 128)", 0},
    {.doc = "The projection:", .group = 2},
    {"project", KEY_PROJECT, "LIST", 0, "Numbers of GPUs (default: 8,64,512)", 0},
    {"network", KEY_NETWORK, "GB/S", 0, "Assumed for each GPU, each way (default: 25)", 0},
    {"latency", KEY_LATENCY, "US", 0, "Assumed for each message (default: 5)", 0},
    {0}};

static sluice_status parse_cube(const char *option, const char *text, int64_t *edges) {
    SLUICE_TRY(parse_integer(option, text, 2, LONGEST_EDGE, edges));
    edges[2] = edges[1] = edges[0];
    return SLUICE_OK;
}

static sluice_status parse_counts(const char *text, projection_options *options) {
    word_list words;
    SLUICE_TRY(split_list("--project", text, &words));
    options->count_count = words.count;
    for (int i = 0; i < words.count; i++)
        SLUICE_TRY(
            parse_integer("--project", words.items[i], 1, MOST_PROJECTED, &options->counts[i]));
    return SLUICE_OK;
}

static sluice_status parse_value(int key, const char *text, scaling_options *options) {
    const char *const names[] = {kinds[GEMM]->name, kinds[CORRELATE]->name, kinds[POISSON]->name};
    projection_options *projection = &options->projection;
    switch (key) {
    case KEY_KINDS:
        return parse_choice_set("--kinds", text, names, KIND_COUNT, &options->chosen);
    case KEY_ORDER:
        return parse_cube("--gemm-size", text, options->sizes[GEMM]);
    case KEY_VOXELS:
        return parse_integer("--voxels", text, LEAST_VOXELS, MOST_VOXELS,
                             &options->sizes[CORRELATE][0]);
    case KEY_FRAMES:
        return parse_integer("--frames", text, LEAST_FRAMES, MOST_FRAMES,
                             &options->sizes[CORRELATE][1]);
    case KEY_EDGE:
        return parse_cube("--poisson-size", text, options->sizes[POISSON]);
    case KEY_PROJECT:
        return parse_counts(text, projection);
    case KEY_NETWORK:
        return parse_positive("--network", text, "give GB/s, such as 25", &projection->gbps);
    default:
        return parse_positive("--latency", text, "give microseconds, such as 5",
                              &projection->latency_us);
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    scaling_options *options = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &options->common;
        state->child_inputs[1] = &options->common.sweep;
    } else if (key >= KEY_KINDS && key <= KEY_LATENCY) {
        require_argument(state, parse_value(key, text, options));
    } else if (key == ARGP_KEY_END && options->common.trace) {
        REFUSE_ARGUMENTS(state, "scaling has no --trace; give it to pdgemm, correlate or poisson");
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

sluice_status scaling_command(int argc, char **argv) {
    static const struct argp_child children[] = {
        {.argp = &benchmark_argp}, {.argp = &math_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Measures strong and weak scaling on 1, 2, 4 ... of the ranks that mpirun or srun "
               "has started, and projects it to more GPUs. Each setting takes one value, and the "
               "arithmetic is native unless --math is given.\v"
               "Example:\n"
               "  mpirun -n 2 sluice-bench scaling --kinds gemm --gemm-size 256 --repeat 1\n"
               "At full size:\n"
               "  mpirun -n 4 sluice-bench scaling",
        .children = children};
    static const workload scaling = {
        .name = "scaling", .metric = {"speedup", "speed-up"}, .run = run_workload, .spreads = true};
    scaling_options options = {
        .common.sweep.default_devices = "auto",
        .chosen = (1U << KIND_COUNT) - 1,
        .projection = {.gbps = 25, .latency_us = 5, .counts = {8, 64, 512}, .count_count = 3}};
    SLUICE_TRY(parse_arguments(&parser, argc, argv, &options));
    SLUICE_TRY(benchmark_fix_settings(&options.common, &options.points));
    return benchmark_run(&scaling, &options.common, &options);
}
