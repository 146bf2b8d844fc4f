#include "comparison.h"

#include "figures.h"
#include "parse.h"
#include "program.h"

enum { MAX_PEER_BLOCK = 32768 };
enum { KEY_NO_PEERS = 0x2200, KEY_NO_CEILING, KEY_PEER_BLOCK };

static error_t parse_option(int key, char *text, struct argp_state *state) {
    comparison_options *options = state->input;
    if (key == KEY_NO_PEERS)
        options->no_peers = true;
    else if (key == KEY_NO_CEILING)
        options->no_ceiling = true;
    else if (key == KEY_PEER_BLOCK)
        require_argument(
            state, parse_integer("--peer-block", text, 1, MAX_PEER_BLOCK, &options->peer_block));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_option option_table[] = {
    {.doc = "What it is compared with:", .group = 2},
    {"no-peers", KEY_NO_PEERS, NULL, 0, "Leave out cuBLASXt", 0},
    {"no-ceiling", KEY_NO_CEILING, NULL, 0, "Leave out the ceilings and floors", 0},
    {"peer-block", KEY_PEER_BLOCK, "N", 0, "Run cuBLASXt at this block size instead of searching",
     0},
    {0}};

const struct argp comparison_argp = {.options = option_table, .parser = parse_option};

comparison comparison_unmeasured(void) {
    comparison rates = {.cpu = NAN, .pinned_peer = NAN, .malloc_peer = NAN};
    for (int i = 0; i < SLUICE_MAX_DEVICES; i++)
        rates.cards[i] = rates.int8_cards[i] = NAN;
    return rates;
}

void comparison_add_card_ceilings(benchmark *bench, const json_t *ceilings, double *rates) {
    for (size_t i = 0; i < json_array_size(ceilings); i++) {
        json_t *ceiling = json_array_get(ceilings, i);
        rates[i] = get_figure(ceiling, "tflops");
        benchmark_add_reference(bench, json_incref(ceiling));
    }
}

static double sum_over(uint32_t cards, const machine *found, const double *rates) {
    double total = 0;
    for (int i = 0; i < found->card_count; i++)
        if (cards >> i & 1)
            total += rates[i];
    return total;
}

double comparison_ceiling(const comparison *rates, const machine *found, int device_set) {
    uint32_t cards = found->sets[device_set].cards;
    return cards ? sum_over(cards, found, rates->cards) : rates->cpu;
}

double comparison_int8_ceiling(const comparison *rates, const machine *found, int device_set,
                               const json_t *row) {
    uint32_t cards = found->sets[device_set].cards;
    return cards && get_figure(row, "int8_share") > 0 ? sum_over(cards, found, rates->int8_cards)
                                                      : NAN;
}

void comparison_set_ratios(const comparison *rates, const machine *found, int device_set,
                           json_t *row) {
    double rate = get_figure(row, "tflops");
    set_figure(row, "ceiling_share", rate / comparison_ceiling(rates, found, device_set));
    set_figure(row, "int8_ceiling_share",
               rate / comparison_int8_ceiling(rates, found, device_set, row));
    set_figure(row, "pinned_peer_ratio", rate / rates->pinned_peer);
    set_figure(row, "malloc_peer_ratio", rate / rates->malloc_peer);
}
