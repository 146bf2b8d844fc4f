/* Tasks. An algorithm is a sequential loop that submits them; the result is that of running them in
 * order, and the runtime finds what can overlap from the boxes that they touch. */
#ifndef SLUICE_TASK_H
#define SLUICE_TASK_H

#include <sluice/array.h>
#include <stddef.h>

typedef enum { SLUICE_UNCHECKED, SLUICE_FOUND_SOUND, SLUICE_CORRECTED } sluice_verdict;

typedef struct {
    const sluice_tile *tiles; /* one for each operand, in the device's memory */
    int tile_count;
    const void *arguments;
    void *workspace; /* 256-byte aligned, contents unspecified */
    int64_t workspace_bytes;
    int threads;      /* CPU body: how many it may use */
    bool shares_node; /* CPU body: a library's own threads belong on the calling thread's CPUs */
    void *stream;     /* CUDA body: the cudaStream_t to enqueue on */
    void *state;      /* CUDA body: what create_state made for this stream */
    /* By operand. A memo's mark is 0 until a body sets it to say what the memo holds. */
    int64_t *const *marks;
    bool *forgoes_int8;      /* to be set by a body that does not do the cost's int8_ops */
    sluice_verdict *verdict; /* to be set by a body that ends a check, for the counters */
} sluice_call;

/* Must outlive the context. Either body may be NULL; `sim` runs the CPU body. A CUDA body enqueues
 * and returns: it never copies to or from the host, allocates or synchronises. A CPU body runs on a
 * thread of the runtime, or on one that is submitting or waiting. No body may call the task API.
 * Operations with the same create_state share one state on each stream. */
typedef struct {
    const char *name;
    sluice_status (*cpu)(const sluice_call *call);
    sluice_status (*cuda)(const sluice_call *call);
    sluice_status (*create_state)(void *stream, void **state);
    void (*destroy_state)(void *state);
} sluice_operation;

/* A rough cost will do: the runtime scales it by what it measures for each operation and device. */
typedef struct {
    double flops;
    double bytes; /* moved through the device's memory */
    bool single_precision;
    int64_t cpu_workspace, cuda_workspace; /* bytes */
    double int8_ops;        /* if not 0, the flops are done as this many operations on INT8 units */
    int64_t memo_workspace; /* more bytes on any device, which a task gets only with its memos */
} sluice_cost;

/* A written operand may not overlap another operand of its task.
 *
 * SLUICE_ACCUMULATE means box = beta * in + the task's contribution, where `in` is the same box of
 * another array of the same extent, or NULL for `array` itself. The body computes
 * tile = tile.beta * tile + contribution, and does not read the tile where tile.beta is 0. If the
 * box is next flushed, a card starts from a fresh tile (tile.beta = 0) and beta * in is added on
 * the host as the sum comes back, so `in` never crosses the link.
 *
 * SLUICE_MEMO means memo_bytes of the device's memory, for something that bodies derive from the
 * box. Tasks there that name the same box and memo_kind have it in turn, until the box is written
 * or evicted or the room is needed. It is never copied: the next task gets a new one. A task that
 * finds no room for all of its memos runs with none, and their tiles' data and marks are NULL.
 *
 * A small operand that is only read may be `on_host`. Its tile is then in host memory, and whole
 * before the body is called, so a CUDA body can choose its kernels by what an earlier task found.
 */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): callers may give fields in order
typedef struct {
    sluice_array *array;
    sluice_box box;
    sluice_access access;
    bool dense; /* the tile must have no gaps between its rows */
    sluice_scalar beta;
    sluice_array *in;
    bool on_host;
    const void *memo_kind; /* any address that tells it from other memos */
    int64_t memo_bytes;
} sluice_operand;

/* A task that `is_voted` runs three times, each on copies of what it writes, and on as many of its
 * group's devices as there are. Each number then gets the median of its three values. Two values
 * agree if they are equal, or both NaN, or in floating point differ by at most vote_tolerance times
 * the largest finite median in the tile. The task fails if some number has no two that agree. The
 * rest of its group is placed anew. */
typedef struct {
    const sluice_operation *operation;
    const sluice_operand *operands; /* copied; boxes are not empty */
    int operand_count;
    const void *arguments; /* copied */
    size_t argument_bytes;
    sluice_cost cost;
    int priority; /* among tasks that are ready, higher goes first, and then older */
    bool is_voted;
    double vote_tolerance;
} sluice_task;

/* A sequence owns the status and the wait of one call's tasks. One thread uses it at a time. After
 * its first failure its other tasks are skipped, what they would have written is not sent home, and
 * a task of any sequence that reads it fails likewise until it is overwritten. */
typedef struct sluice_sequence sluice_sequence;

SLUICE_API sluice_status sluice_sequence_create(sluice_context *context,
                                                sluice_sequence **sequence);

/* Waits for all that was submitted, and returns the first failure. Results stay where they are
 * unless they were flushed. */
SLUICE_API sluice_status sluice_sequence_wait(sluice_sequence *sequence);

/* Waits as above, then frees the sequence. NULL is fine. */
SLUICE_API sluice_status sluice_sequence_destroy(sluice_sequence *sequence);

/* A scratch array that the sequence's next wait destroys, for calls that return before their tasks
 * end. */
SLUICE_API sluice_status sluice_sequence_scratch(sluice_sequence *sequence,
                                                 const sluice_extent *extent, sluice_array **array);

SLUICE_API sluice_context *sluice_sequence_context(const sluice_sequence *sequence);

/* Fails the sequence with the calling thread's message, unless `status` is SLUICE_OK: how a call
 * that submits tasks refuses its arguments. Returns the sequence's status. */
SLUICE_API sluice_status sluice_sequence_report(sluice_sequence *sequence, sluice_status status);

/* How many streams of a card its later tasks spread over, unless the settings fix that. Returns
 * the count that held so far. */
SLUICE_API int sluice_sequence_use_streams(sluice_sequence *sequence, int streams);

/* Has a lone card fetch tiles this long before its tasks need them, and not the usual 0.1 s. It is
 * for work that needs much of its input in bursts. */
SLUICE_API void sluice_sequence_look_ahead(sluice_sequence *sequence, double seconds);

/* Submissions block while the window is full. They return the sequence's status so far, and one
 * that is refused fails the sequence, so it is enough to check the wait. */
SLUICE_API sluice_status sluice_submit(sluice_sequence *sequence, const sluice_task *task);

/* Sends `box` (NULL: all) to the array's memory or store once its last writer ends. */
SLUICE_API sluice_status sluice_flush(sluice_sequence *sequence, sluice_array *array,
                                      const sluice_box *box);

/* The hint that the last use of `box` (NULL: all) is over: flushes it and frees its cached copies.
 * A scratch array keeps them. */
SLUICE_API sluice_status sluice_evict(sluice_sequence *sequence, sluice_array *array,
                                      const sluice_box *box);

/* Copies what the cards have written in `box` (NULL: all) of a scratch array to the host, so that
 * they can later give it up with no wait. It is for values that will be read in several passes, and
 * do not fit. The sequence does not wait for the copy. Any other array is flushed. */
SLUICE_API sluice_status sluice_spill(sluice_sequence *sequence, sluice_array *array,
                                      const sluice_box *box);

/* Drops the cached copies of `box` (NULL: all). What was written there and not flushed becomes
 * unspecified. */
SLUICE_API sluice_status sluice_discard(sluice_sequence *sequence, sluice_array *array,
                                        const sluice_box *box);

#define SLUICE_ANY_DEVICE UINT32_MAX

/* What is submitted up to the group's end, the next group or a wait is costed as a whole, and runs
 * on the device that finishes it first among `devices`, a bit for each device number; if none of
 * those computes, among all. It takes its place among other sequences' tasks when it ends. Outside
 * a group, each task is placed alone. */
SLUICE_API void sluice_group_begin(sluice_sequence *sequence, uint32_t devices);
SLUICE_API void sluice_group_end(sluice_sequence *sequence);

#endif
