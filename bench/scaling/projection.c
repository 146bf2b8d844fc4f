#include "projection.h"

#include "figures.h"
#include "units.h"

#include <string.h>

static const table_column columns[] = {{"size                    ", "size_text", CELL_TEXT},
                                       {"received", "bytes_received", CELL_BYTES},
                                       {"network", "network_seconds", CELL_DURATION},
                                       {"link", "link_seconds", CELL_DURATION},
                                       {"alone", "alone_seconds", CELL_DURATION},
                                       {"time", "seconds", CELL_DURATION},
                                       {"rate        ", "rate_text", CELL_TEXT},
                                       {"efficiency", "efficiency", CELL_PERCENT},
                                       {0}};

static double link_seconds(const copy_rates *link, traffic moved, int count) {
    if (isnan(link->up))
        return 0;
    return moved.overlaps ? fmax(moved.up / link->up, moved.down / link->down) / count
                          : copy_rates_trip(link, count, moved.up, moved.down);
}

json_t *projection_row(const scaled_problem *problem, const copy_rates *link,
                       const projection_options *options, int count) {
    const scaled_kind *kind = problem->kind;
    problem_size size = kind->grow(problem->size, count);
    traffic moved = kind->traffic(size, count);
    double alone = problem->alone_seconds;
    double network =
        moved.received / (1e9 * options->gbps) + moved.messages * 1e-6 * options->latency_us;
    double crossing = link_seconds(link, moved, count);
    double crossing_alone = link_seconds(link, kind->traffic(problem->size, 1), 1);
    double seconds = moved.overlaps ? fmax(alone, fmax(network, crossing))
                                    : alone + network + fmax(crossing - crossing_alone, 0);
    json_t *row = scaling_row(kind->name, count, size);
    set_count(row, "bytes_received", llround(moved.received));
    set_figure(row, "network_seconds", network);
    set_figure(row, "link_seconds", crossing);
    set_figure(row, "alone_seconds", alone);
    set_figure(row, "seconds", seconds);
    scaling_set_rate(kind, size, seconds, row);
    set_figure(row, "efficiency", alone / seconds);
    set_figure(row, "sent_formula_miss", problem->sent_miss);
    set_figure(row, "link_formula_miss", problem->link_miss);
    return row;
}

static short_text describe_miss(double miss) {
    short_text said = {"were not checked"};
    if (!isnan(miss))
        snprintf(said.text, sizeof said.text, "were within %.1f%%", 100 * miss);
    return said;
}

sluice_status projection_add(benchmark *bench, const scaled_problem *problems, int problem_count,
                             const projection_options *options) {
    FILE *stream = bench->table.stream;
    copy_rates link = copy_rates_unmeasured();
    bool has_card = bench->machine.card_count > 0;
    fputc('\n', stream);
    if (has_card)
        SLUICE_TRY(copy_rates_measure(bench, &link));
    fprintf(stream,
            "PROJECTION, not measured: weak scaling to more %s, each like the row \"alone\",\n"
            "assuming a network of %g GB/s each way for each, and %g us a message\n",
            has_card ? "GPUs" : "nodes", options->gbps, options->latency_us);
    json_t *rows = json_array();
    json_object_set_new(bench->document, "projection",
                        json_pack("{s:f, s:f, s:o}", "assumed_network_gbps", options->gbps,
                                  "assumed_latency_us", options->latency_us, "rows", rows));
    benchmark_begin_plain_table(bench, columns, strlen("correlate, 1024"));
    for (int i = 0; i < problem_count; i++)
        for (int j = 0; j < options->count_count; j++) {
            json_t *row = projection_row(&problems[i], &link, options, (int)options->counts[j]);
            json_array_append_new(rows, row);
            table_print_row(&bench->table, row);
        }
    for (int i = 0; i < problem_count; i++)
        fprintf(stream, "  %s: the formulas' bytes between ranks %s, and over links %s\n",
                problems[i].kind->name, describe_miss(problems[i].sent_miss).text,
                describe_miss(problems[i].link_miss).text);
    return SLUICE_OK;
}
