/* What is submitted: a task, or something to do to one box of an array. */
#ifndef SLUICE_ITEM_H
#define SLUICE_ITEM_H

#include "../memory/memo.h"

#include <sluice/task.h>

typedef enum {
    ITEM_TASK,
    ITEM_FLUSH,
    ITEM_EVICT,
    ITEM_SPILL,
    ITEM_DISCARD,
    ITEM_HOLD,
    ITEM_RETIRE
} item_kind;

typedef struct item item;
typedef struct operand operand;

/* An operand's place in the window's look-ahead. */
typedef struct {
    operand *of;
    region *region; /* shared by the uses that have this box */
    list with_same_box;
} use;

struct operand {
    item *item;
    root *root;
    sluice_box box; /* on the root's axes */
    int axes[AXES]; /* of the root, for each of the caller's */
    sluice_access access;
    bool dense, on_host;
    sluice_scalar beta;
    root *in; /* NULL if it accumulates onto itself */
    mapping to_in;
    memo_key memo_key;

    use own_use, in_use;
    buffer *buffer;
    memo *memo;          /* shared with the buffer, which may be given up before the task runs */
    const root *home_of; /* its root, if the home is where it is written */
    enum { IN_FULL, STARTS_PARTIAL, CONTINUES_PARTIAL } sum;
};

struct item {
    item_kind kind;
    list in_window;
    sluice_sequence *sequence;
    int64_t order;
    bool opens_group;
    bool opens_batch; /* the first of those that entered the window together */
    uint32_t devices;

    const sluice_operation *operation;
    sluice_cost cost;
    int priority;
    int streams;
    sluice_call call; /* its workspace is the first stream's */
    int64_t workspace_slice;
    device *device;
    double expected_seconds;
    bool forgoes_int8;
    sluice_verdict verdict;
    bool lacks_memos; /* there was no room for them */
    ready_queue *hold_queue;

    sluice_tile *tiles;
    int64_t **marks;
    int operand_count;
    operand operands[];
};

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare
#define FOR_OPERANDS(each, of)                                                                     \
    for (operand *each = (of)->operands; each < (of)->operands + (of)->operand_count; each++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct owned_array owned_array;
typedef struct ballot_box ballot_box;

struct sluice_sequence {
    sluice_context *context;
    failure *failed;
    bool outlives_losses;
    failure *outlived; /* the first, which did not stop it */
    int64_t pending;
    pthread_cond_t wake;
    int streams;
    double horizon_seconds; /* 0: the usual */
    owned_array *scratch;
    ballot_box *ballot_boxes;
    int64_t voted_runs; /* so far; they take the devices in turn */

    bool in_group, group_is_new;
    uint32_t group_devices;
    list group, with_open_groups; /* submitted, but not yet in the window */
    int64_t group_size;
    list waiting, with_waiting_sequences; /* in the window */

    device *placed_on;               /* the group being planned */
    bool group_is_planned;           /* in part */
    double load[SLUICE_MAX_DEVICES]; /* expected seconds given to each device */
};

/* These check the caller's arguments, and need no lock. */
sluice_status item_for_task(sluice_context *context, const sluice_task *task, item **made);
sluice_status item_for_box(sluice_context *context, item_kind kind, const sluice_operand *on,
                           const sluice_box *box, item **made);

/* Needs the lock. */
void item_free(item *over);

static inline bool scalar_is(sluice_scalar value, double real) {
    return value.re == real && value.im == 0;
}

static inline bool operand_is_left_out(const operand *of) {
    return of->access == SLUICE_MEMO && of->item->lacks_memos;
}

static inline bool operand_writes(const operand *of) {
    return of->access & (SLUICE_WRITE | SLUICE_ACCUMULATE);
}

/* Whether it needs what its own box held before. */
static inline bool operand_reads(const operand *of) {
    return of->access & SLUICE_READ ||
           (of->access == SLUICE_ACCUMULATE && !of->in && !scalar_is(of->beta, 0));
}

static inline bool operand_adds_on(const operand *of) {
    return of->access == SLUICE_ACCUMULATE && !of->in && scalar_is(of->beta, 1);
}

#endif
