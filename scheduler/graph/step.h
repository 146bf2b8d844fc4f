/* Steps are what tasks are planned into: launches, copies and joins, with the edges between them.
 * A step depends only on earlier ones, and has its memory already, so the graph cannot deadlock. */
#ifndef SLUICE_STEP_H
#define SLUICE_STEP_H

#include "../base/list.h"
#include "../base/record.h"

#include <pthread.h>
#include <sluice/context.h>

typedef struct device device;
typedef struct step step;
typedef struct flight flight;

typedef struct edge {
    step *from; /* NULL once it has finished */
    step *to;
    struct edge *next_successor, *next_predecessor;
    bool carries_data; /* and so a failure */
    bool blocks;
} edge;

/* Steps that may start, by priority and then by age. */
typedef struct {
    step *first;
    pthread_cond_t *wake;
    bool is_watched; /* by the thread that holds the lock, so no other needs waking */
} ready_queue;

struct step {
    ready_queue *queue; /* NULL for a join, which is done as soon as it may start */
    bool wakes_all;
    device *chains_on; /* a card's kernels may start once those they follow are in its streams */
    device *latest_on;
    int priority;
    int64_t order;
    double expected_end;

    struct item *item;         /* for a task, flush or hold */
    struct transfer *transfer; /* owned */
    struct block *block;       /* for a fence */
    void (*on_finish)(sluice_context *context, step *finished);

    int blockers;   /* before it may start */
    int unfinished; /* predecessors, and itself */
    bool launched;
    flight *flight; /* while it is in a stream */
    failure *failed;
    edge *successors, *predecessors;
    list hazards;
    step *left, *right;
};

/* A join until it is given a queue. Add its dependencies, then commit it. */
step *step_new(sluice_context *context);
void step_depend(step *later, step *earlier, bool carries_data);
void step_commit(sluice_context *context, step *ready);

/* Orders it after the card's previous step if the settings forbid overlap. */
void step_take_turn(step *later, device *card);

void step_launched(sluice_context *context, step *launched);

/* Its own work is over. It is freed once its predecessors have finished too. */
void step_done(sluice_context *context, step *done);

step *ready_pop(ready_queue *queue);

#endif
