#include "pieces.h"

#include <array_parts.h>
#include <crew_choice.h>

enum { MOST_OPERANDS = 7, EDGES_OF_A_ROW = 256 /* about */ };

edge_lists lists_in(edge_lists layout, const sluice_tile *tiles, bool has_edges) {
    layout.bounds = tiles[0].data;
    layout.indices = has_edges ? tiles[1].data : NULL;
    layout.data = has_edges ? tiles[2].data : NULL;
    return layout;
}

static sluice_status count_edges(executor where) {
    count_parameters given = *(const count_parameters *)where.call->arguments;
    const sluice_tile *counts = where.call->tiles;
    given.counts = counts->data;
    given.lists = lists_in(given.lists, counts + 1, given.key != 0);
    return run_teams(where, &count_kernel, &given, counts->shape[0],
                     given.key ? EDGES_OF_A_ROW : given.lists.segment_count);
}
OPERATION_OF(count_edges);

typedef struct {
    gather_parameters given;
    int64_t rows;
    bool has_entries, has_sums;
} gather_arguments;

static sluice_status gather_edges(executor where) {
    const gather_arguments *arguments = where.call->arguments;
    const sluice_tile *next = where.call->tiles + 3;
    gather_parameters given = arguments->given;
    given.lists = lists_in(given.lists, where.call->tiles, true);
    if (arguments->has_entries) {
        given.offsets = next++->data;
        given.indices = next++->data;
        given.data = next++->data;
    }
    given.sums = arguments->has_sums ? next->data : NULL;
    return run_teams(where, &gather_kernel, &given, arguments->rows, EDGES_OF_A_ROW);
}
OPERATION_OF(gather_edges);

/* Ahead of the next panel, so that its edges go home while that is made. */
static void submit_for_piece(const pairing *work, const piece *edges, sluice_task task,
                             const sluice_operand all[MOST_OPERANDS]) {
    sluice_operand present[MOST_OPERANDS];
    task.operands = present;
    task.operand_count = keep_present(all, MOST_OPERANDS, present);
    task.cost.bytes = 16 * (double)edges->rows * EDGES_OF_A_ROW;
    task.priority = 1;
    sluice_group_begin(work->sequence, crew_turn(&work->members, edges->turn));
    sluice_submit(work->sequence, &task);
    sluice_group_end(work->sequence);
}

void submit_count(const pairing *work, const piece *edges, uint32_t key, bool absolute,
                  sluice_array *counts) {
    const count_parameters given = {.lists = edges->layout, .key = key, .absolute = absolute};
    int64_t first = edges->layout.first_row;
    sluice_operand all[MOST_OPERANDS] = {
        planes_of(counts, first, first + edges->rows, SLUICE_WRITE), edges->bounds};
    all[0].dense = true;
    if (key != 0) {
        all[2] = edges->indices;
        all[3] = edges->data;
    }
    submit_for_piece(work, edges,
                     (sluice_task){.operation = &count_edges_operation,
                                   .arguments = &given,
                                   .argument_bytes = sizeof given},
                     all);
    sluice_evict(work->sequence, counts, &all[0].box);
}

void submit_gather(const pairing *work, const piece *edges, const gathering *job) {
    const gather_arguments arguments = {
        {.lists = edges->layout, .cut = job->cut, .rule = job->rule},
        edges->rows,
        job->offsets != NULL,
        job->sums != NULL};
    sluice_operand all[MOST_OPERANDS] = {edges->bounds,
                                         edges->indices,
                                         edges->data,
                                         all_of(job->offsets, SLUICE_READ),
                                         all_of(job->indices, SLUICE_WRITE),
                                         all_of(job->data, SLUICE_WRITE),
                                         all_of(job->sums, SLUICE_READ_WRITE)};
    all[4].dense = all[5].dense = true;
    submit_for_piece(work, edges,
                     (sluice_task){.operation = &gather_edges_operation,
                                   .arguments = &arguments,
                                   .argument_bytes = sizeof arguments},
                     all);
}

void discard_piece(const pairing *work, const piece *edges) {
    const sluice_operand *parts[] = {&edges->indices, &edges->data, &edges->bounds};
    for (int i = 0; i < 3; i++)
        if (parts[i]->array)
            sluice_discard(work->sequence, parts[i]->array, NULL);
}
