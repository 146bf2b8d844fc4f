#include "options.h"

#include "launch.h"
#include "parse.h"
#include "program.h"

#include <limits.h>

enum { DEFAULT_TILE = 4096, LONGEST_BLOCK = 1 << 20 };

enum {
    KEY_SIZE = 0x100,
    KEY_BLOCK,
    KEY_GRID,
    KEY_TYPE,
    KEY_BETA,
    KEY_PEERS,
    KEY_NO_PEERS,
    KEY_NO_CEILING,
    KEY_PEER_K,
    KEY_PEER_DEPTH,
    KEY_PEER_BLOCK,
    KEY_PEER_PINS,
    KEY_NVBLAS
};

static const struct argp_option option_table[] = {
    {.doc = "The problem:"},
    {"size", KEY_SIZE, "SIZE", 0,
     "N or MxNxK, with :nt, :tn or :tt for transposes (default: 32768 with a card, else 2048)", 0},
    {"block", KEY_BLOCK, "N", 0, "The edge of the blocks that are dealt out (default: 128)", 0},
    {"grid", KEY_GRID, "P,Q", 0, "Rows and columns of ranks (default: the squarest)", 0},
    {"type", KEY_TYPE, "TYPE", 0, "f64 (default), or f32 for psgemm", 0},
    {"beta", KEY_BETA, "X", 0, "The factor of C (default: 1)", 0},
    {.doc = "What it is compared with:", .group = 2},
    {"peers", KEY_PEERS, "LIST", 0,
     "Stock ScaLAPACK over openblas or nvblas (default: both with a card, else openblas)", 0},
    {"no-peers", KEY_NO_PEERS, NULL, 0, "Leave out stock ScaLAPACK", 0},
    {"no-ceiling", KEY_NO_CEILING, NULL, 0, "Leave out sluice_dgemm on the first rank alone", 0},
    {"peer-k", KEY_PEER_K, "N", 0, "Time the peers on this much of k (default: 1.1 TFLOP's worth)",
     0},
    {"peer-depth", KEY_PEER_DEPTH, "N", 0,
     "Make the peers' updates this deep, as a site can by replacing PILAENV", 0},
    {"peer-block", KEY_PEER_BLOCK, "N", 0, "NVBLAS's tile edge (default: 4096)", 0},
    {"peer-pins", KEY_PEER_PINS, NULL, 0, "Let NVBLAS pin A and B in each update", 0},
    {"nvblas", KEY_NVBLAS, "FILE", 0, "The library (default: " BENCH_NVBLAS ")", 0},
    {0}};

static sluice_status parse_grid(const char *text, cyclic_layout *layout) {
    int64_t edges[2] = {0};
    int given = 0, count = sluice_ranks_count(layout->ranks);
    SLUICE_TRY(parse_integer_list("--grid", text, 1, 2, edges, &given));
    if (most(edges[0], edges[1]) > count || edges[0] * edges[1] != count)
        return REFUSAL("--grid has '%s'; give two numbers whose product is that of the ranks, %d",
                       text, count);
    layout->grid[0] = (int)edges[0];
    layout->grid[1] = (int)edges[1];
    return SLUICE_OK;
}

static sluice_status parse_type(const char *text, sluice_type *type) {
    static const char *const names[] = {[SLUICE_F32] = "f32", [SLUICE_F64] = "f64"};
    int choice = 0;
    SLUICE_TRY(parse_choice("--type", text, names, COUNT_OF(names), &choice));
    *type = choice;
    return SLUICE_OK;
}

static sluice_status parse_value(int key, const char *text, pdgemm_options *options) {
    static const char *const peer_names[PEER_COUNT] = {"openblas", "nvblas"};
    cyclic_product *product = &options->product;
    peer_options *peer = &options->peer;
    switch (key) {
    case KEY_SIZE:
        return shape_parse(text, &product->shape);
    case KEY_BLOCK:
        return parse_integer("--block", text, 1, LONGEST_BLOCK, &product->layout.block);
    case KEY_GRID:
        return parse_grid(text, &product->layout);
    case KEY_TYPE:
        return parse_type(text, &product->type);
    case KEY_BETA:
        return parse_real("--beta", text, &product->beta);
    case KEY_PEERS:
        return parse_choice_set("--peers", text, peer_names, PEER_COUNT, &options->peers);
    case KEY_PEER_K:
        return parse_integer("--peer-k", text, 1, INT_MAX, &peer->k);
    case KEY_PEER_DEPTH:
        return parse_integer("--peer-depth", text, 1, LONGEST_BLOCK, &peer->depth);
    case KEY_PEER_BLOCK:
        return parse_integer("--peer-block", text, 1, LONGEST_BLOCK, &peer->nvblas.tile);
    case KEY_NVBLAS:
        peer->nvblas.library = text;
        return SLUICE_OK;
    default:
        options->no_peers |= key == KEY_NO_PEERS;
        options->no_ceiling |= key == KEY_NO_CEILING;
        peer->nvblas.pins |= key == KEY_PEER_PINS;
        return SLUICE_OK;
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    pdgemm_options *options = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &options->common;
        state->child_inputs[1] = &options->common.sweep;
    } else if (key >= KEY_SIZE && key <= KEY_NVBLAS) {
        require_argument(state, parse_value(key, text, options));
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

sluice_status pdgemm_options_parse(int argc, char **argv, pdgemm_options *options) {
    static const struct argp_child children[] = {
        {.argp = &benchmark_argp}, {.argp = &math_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Times Sluice's pdgemm on the ranks that mpirun or srun has started, beside "
               "sluice_dgemm and stock ScaLAPACK. Each setting takes one value, and the arithmetic "
               "is native unless --math is given.\v"
               "Example:\n"
               "  mpirun -n 2 sluice-bench pdgemm --size 256 --block 32 --repeat 1\n"
               "At full size:\n"
               "  mpirun -n 4 sluice-bench pdgemm --size 32768 --block 128",
        .children = children};
    *options = (pdgemm_options){
        .common.sweep.default_devices = "auto",
        .product = {.type = SLUICE_F64,
                    .beta = 1,
                    .layout = cyclic_squarest(sluice_ranks_count(launch_ranks()), DEFAULT_BLOCK)},
        .peer.nvblas = {.library = BENCH_NVBLAS, .tile = DEFAULT_TILE}};
    options->product.layout.ranks = launch_ranks();
    return parse_arguments(&parser, argc, argv, options);
}
