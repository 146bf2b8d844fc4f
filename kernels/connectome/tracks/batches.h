/* A batch is a range of seeds, with a dense row of counts for each. */
#ifndef CONNECTOME_BATCHES_H
#define CONNECTOME_BATCHES_H

#include "tables.h"

enum { CARD_SLOTS = 4 }; /* batches in flight on each */

typedef struct {
    crew members;
    int streams, slots; /* on each device */
    int64_t rows;       /* of a batch */
    int64_t teams;      /* of a task on a card; on the CPU, its threads */
    int64_t pitch;      /* of the counts; 0 if there are none */
} batch_plan;

/* The arrays of a batch in flight. Each slot has its own sums, or its tasks could not overlap. */
typedef struct {
    int64_t first, rows, turn;
    sluice_array *counts;
    sluice_array *lengths; /* the tallies, one for each segment, and room for their sum */
    sluice_array *visits, *region_counts;
    bool has_sums; /* they have been written */
} batch;

sluice_status plan_batches(const track_tables *tables, const sluice_tracks *tracks,
                           batch_plan *plan);

sluice_operand lengths_of(const batch_plan *plan, const batch *seeds, sluice_access access);

void submit_visits(sluice_sequence *sequence, const track_tables *tables, const batch_plan *plan,
                   const sluice_tracks *tracks, batch *seeds);

/* Once its lengths have become their running sums. */
void submit_packing(sluice_sequence *sequence, const track_tables *tables, const batch_plan *plan,
                    const batch *seeds, sluice_array *indices, sluice_array *data);

#endif
