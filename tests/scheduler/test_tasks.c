/* The task API's promises about traffic, failures, budgets and threads, on sims. */
#include "harness.h"
#include "mix.h"
#include "ram_store.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 4096, BYTES = LENGTH * sizeof(double) };

static const sluice_extent vector = {.type = SLUICE_F64, .rank = 1, .shape = {LENGTH}};
static const sluice_box everything = {.hi = {LENGTH}};

/* Two wrapped vectors and a sequence. */
typedef struct {
    sluice_context *context;
    sluice_sequence *sequence;
    double values[2][LENGTH];
    sluice_array *x, *y;
} rig;

static rig *rig_open(sluice_context *context) {
    rig *r = calloc(1, sizeof *r);
    r->context = context;
    ASSERT_OK(sluice_sequence_create(context, &r->sequence));
    ASSERT_OK(sluice_array_wrap(context, &vector, r->values[0], NULL, SLUICE_READ_WRITE, &r->x));
    ASSERT_OK(sluice_array_wrap(context, &vector, r->values[1], NULL, SLUICE_READ_WRITE, &r->y));
    return r;
}

static void rig_close(rig *r) {
    sluice_sequence_destroy(r->sequence);
    sluice_array_destroy(r->x);
    sluice_array_destroy(r->y);
    ASSERT_OK(sluice_context_destroy(r->context));
    free(r);
}

static void restart_sequence(rig *r) {
    sluice_sequence_destroy(r->sequence);
    ASSERT_OK(sluice_sequence_create(r->context, &r->sequence));
}

/* Adds 1 to its first tile, or sets it to 1 if it is only written. */
static sluice_status count_up(const sluice_call *call) {
    const sluice_tile *tile = call->tiles;
    sluice_access access = *(const sluice_access *)call->arguments;
    double kept = access == SLUICE_ACCUMULATE ? tile->beta.re : access == SLUICE_READ_WRITE;
    for (int64_t i = 0; i < tile_volume(tile); i++)
        *tile_element(tile, i) = 1 + (kept != 0 ? kept * *tile_element(tile, i) : 0);
    return SLUICE_OK;
}

static sluice_status spoil(const sluice_call *call) {
    count_up(call);
    return sluice_fail(SLUICE_ERROR_INPUT, "the body gave up");
}

static const sluice_operation counting = {.name = "count", .cpu = count_up};
static const sluice_operation spoiling = {.name = "spoil", .cpu = spoil};

static sluice_status submit(sluice_sequence *sequence, const sluice_operation *operation,
                            sluice_operand written, sluice_array *read) {
    sluice_operand operands[] = {written,
                                 {.array = read, .box = written.box, .access = SLUICE_READ}};
    return sluice_submit(sequence, &(sluice_task){.operation = operation,
                                                  .operands = operands,
                                                  .operand_count = read ? 2 : 1,
                                                  .arguments = &written.access,
                                                  .argument_bytes = sizeof written.access});
}

static sluice_operand all_of(sluice_array *array, sluice_access access) {
    return (sluice_operand){.array = array, .box = everything, .access = access, .beta = {.re = 1}};
}

static bool all_equal(const double *values, double expected) {
    for (int i = 0; i < LENGTH; i++)
        if (values[i] != expected)
            return false;
    return true;
}

static void tiles_stay_on_the_card_until_flushed(void) {
    rig *r = rig_open(open_context("sim", NULL));
    ASSERT_OK(submit(r->sequence, &counting, all_of(r->x, SLUICE_WRITE), r->y));
    for (int i = 0; i < 9; i++)
        ASSERT_OK(submit(r->sequence, &counting, all_of(r->x, SLUICE_READ_WRITE), r->y));
    ASSERT_OK(sluice_sequence_wait(r->sequence));
    CU_ASSERT(all_equal(r->values[0], 0));
    ASSERT_OK(sluice_flush(r->sequence, r->x, NULL));
    ASSERT_OK(sluice_sequence_wait(r->sequence));
    CU_ASSERT(all_equal(r->values[0], 10));
    sluice_totals totals = sluice_context_totals(r->context);
    CU_ASSERT_EQUAL(totals.bytes_to_device, BYTES); /* y, once; x was only written */
    CU_ASSERT_EQUAL(totals.bytes_from_device, BYTES);
    CU_ASSERT_EQUAL(totals.tasks, 10);
    rig_close(r);
}

static void a_flushed_sum_uploads_nothing(void) {
    rig *r = rig_open(open_context("sim", NULL));
    for (int i = 0; i < LENGTH; i++)
        r->values[1][i] = 5;
    sluice_operand first = all_of(r->x, SLUICE_ACCUMULATE);
    first.in = r->y;
    first.beta.re = 3;
    sluice_group_begin(r->sequence, SLUICE_ANY_DEVICE);
    ASSERT_OK(submit(r->sequence, &counting, first, NULL));
    ASSERT_OK(submit(r->sequence, &counting, all_of(r->x, SLUICE_ACCUMULATE), NULL));
    ASSERT_OK(sluice_flush(r->sequence, r->x, NULL));
    ASSERT_OK(sluice_sequence_wait(r->sequence));
    CU_ASSERT(all_equal(r->values[0], 17));
    CU_ASSERT_EQUAL(sluice_context_totals(r->context).bytes_to_device, 0);
    rig_close(r);
}

/* The task is over before the flush is submitted, so only the hint can tell of it. */
static int64_t uploads_of_a_sum_flushed_late(bool is_hinted) {
    rig *r = rig_open(open_context("sim", NULL));
    for (int i = 0; i < LENGTH; i++)
        r->values[0][i] = 5;
    if (is_hinted)
        sluice_array_expect_flush(r->x);
    sluice_operand sum = all_of(r->x, SLUICE_ACCUMULATE);
    sum.beta.re = 3;
    for (int i = 0; i < 2; i++) {
        submit(r->sequence, &counting, sum, NULL);
        CU_ASSERT_EQUAL(sluice_sequence_wait(r->sequence), SLUICE_OK);
    }
    sluice_flush(r->sequence, r->x, NULL);
    CU_ASSERT_EQUAL(sluice_sequence_wait(r->sequence), SLUICE_OK);
    CU_ASSERT(all_equal(r->values[0], 49));
    int64_t uploads = sluice_context_totals(r->context).bytes_to_device;
    rig_close(r);
    return uploads;
}

static void an_expected_flush_saves_the_upload(void) {
    CU_ASSERT_EQUAL(uploads_of_a_sum_flushed_late(false), BYTES);
    CU_ASSERT_EQUAL(uploads_of_a_sum_flushed_late(true), 0);
}

static void a_read_before_an_expected_flush_sees_the_whole_sum(void) {
    rig *r = rig_open(open_context("sim", NULL));
    for (int i = 0; i < LENGTH; i++)
        r->values[0][i] = 5;
    sluice_array_expect_flush(r->x);
    ASSERT_OK(submit(r->sequence, &counting, all_of(r->x, SLUICE_ACCUMULATE), NULL));
    ASSERT_OK(sluice_sequence_wait(r->sequence));
    ASSERT_OK(submit(r->sequence, &counting, all_of(r->x, SLUICE_READ_WRITE), NULL));
    ASSERT_OK(sluice_flush(r->sequence, r->x, NULL));
    ASSERT_OK(sluice_sequence_wait(r->sequence));
    CU_ASSERT(all_equal(r->values[0], 7));
    rig_close(r);
}

static void a_failed_result_never_goes_home(void) {
    rig *r = rig_open(open_context("sim", NULL));
    submit(r->sequence, &spoiling, all_of(r->x, SLUICE_WRITE), NULL);
    submit(r->sequence, &counting, all_of(r->y, SLUICE_WRITE), r->x);
    sluice_flush(r->sequence, r->x, NULL);
    sluice_flush(r->sequence, r->y, NULL);
    ASSERT_FAILS(sluice_sequence_wait(r->sequence), SLUICE_ERROR_INPUT, "gave up");
    CU_ASSERT(all_equal(r->values[0], 0) && all_equal(r->values[1], 0));

    restart_sequence(r);
    submit(r->sequence, &counting, all_of(r->x, SLUICE_READ_WRITE), NULL);
    ASSERT_FAILS(sluice_sequence_wait(r->sequence), SLUICE_ERROR_INPUT, "gave up");

    restart_sequence(r);
    ASSERT_OK(submit(r->sequence, &counting, all_of(r->x, SLUICE_WRITE), NULL));
    ASSERT_OK(sluice_array_destroy(r->x));
    CU_ASSERT(all_equal(r->values[0], 1));
    ASSERT_FAILS(sluice_array_destroy(r->y), SLUICE_ERROR_INPUT, "gave up");
    r->x = r->y = NULL;
    rig_close(r);
}

static sluice_status count_in_parts(rig *r, int parts) {
    for (int64_t i = 0; i < parts; i++) {
        sluice_operand part = all_of(r->x, SLUICE_READ_WRITE);
        part.box = (sluice_box){.lo = {i * LENGTH / parts}, .hi = {(i + 1) * LENGTH / parts}};
        submit(r->sequence, &counting, part, r->y);
    }
    sluice_flush(r->sequence, r->x, NULL);
    return sluice_sequence_wait(r->sequence);
}

static void each_failed_copy_or_launch_is_reported(void) {
    for (sluice_sim_fault fault = SLUICE_SIM_FAIL_COPY; fault <= SLUICE_SIM_FAIL_LAUNCH; fault++) {
        for (int after = 0; after < (fault == SLUICE_SIM_FAIL_COPY ? 12 : 4); after++) {
            rig *r = rig_open(open_context("sim", "device-memory", "32K", NULL));
            configure_sims(r->context,
                           (sluice_sim_behaviour){.fault = fault, .fault_after = after});
            bool changed = false;
            sluice_array_watch(r->x, &changed);
            ASSERT_FAILS(count_in_parts(r, 4), SLUICE_ERROR_DEVICE, "injected fault");
            CU_ASSERT(changed || all_equal(r->values[0], 0));
            for (int i = 0; i < LENGTH; i++)
                CU_ASSERT_FATAL(r->values[0][i] == 0 || r->values[0][i] == 1);
            rig_close(r);
        }
    }
}

static void only_the_kept_triangle_goes_home(void) {
    enum { ROWS = 300, COLUMNS = 400 };
    const sluice_extent extent = {SLUICE_F64, 2, {ROWS, COLUMNS}};
    const int64_t strides[][2] = {{COLUMNS, 1}, {1, ROWS}};
    sluice_context *context = open_context("sim", NULL);
    for (int choice = 0; choice < 8; choice++) {
        const int64_t *steps = strides[choice & 1];
        bool lower = choice & 2;
        double *values = calloc((size_t)ROWS * COLUMNS, sizeof *values);
        sluice_array *matrix = NULL;
        sluice_sequence *sequence = NULL;
        ASSERT_OK(sluice_array_wrap(context, &extent, values, steps, SLUICE_READ_WRITE, &matrix));
        sluice_array_keep_to_triangle(matrix, lower);
        ASSERT_OK(sluice_sequence_create(context, &sequence));
        for (int64_t top = 0; top < ROWS; top += 100) {
            sluice_operand part = all_of(matrix, choice & 4 ? SLUICE_ACCUMULATE : SLUICE_WRITE);
            part.box = (sluice_box){{top, 0}, {top + 100, COLUMNS}};
            submit(sequence, &counting, part, NULL);
        }
        sluice_flush(sequence, matrix, NULL);
        ASSERT_OK(sluice_sequence_destroy(sequence));
        ASSERT_OK(sluice_array_destroy(matrix));
        int wrong = 0;
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < COLUMNS; j++)
                wrong += values[i * steps[0] + j * steps[1]] != (lower ? i >= j : i <= j);
        CU_ASSERT_EQUAL(wrong, 0);
        free(values);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void failed_pinning_and_a_card_that_fills_up_only_slow_it(void) {
    for (sluice_sim_fault fault = SLUICE_SIM_FAIL_GROWTH; fault <= SLUICE_SIM_FAIL_PINNING;
         fault++) {
        for (int after = 0; after < 4; after++) {
            rig *r = rig_open(open_context("sim,cpu", "threads", "1", NULL));
            configure_sims(r->context,
                           (sluice_sim_behaviour){.fault = fault, .fault_after = after});
            sluice_group_begin(r->sequence, ~1U);
            ASSERT_OK(count_in_parts(r, 16));
            CU_ASSERT(all_equal(r->values[0], 1));
            rig_close(r);
        }
    }
}

static void a_task_too_large_names_the_least_budget(void) {
    rig *r = rig_open(open_context("sim", "device-memory", "65535", NULL));
    ASSERT_FAILS(count_in_parts(r, 1), SLUICE_ERROR_INPUT, "device-memory that works is 65536");
    rig_close(r);
    r = rig_open(open_context("sim", "device-memory", "65536", NULL));
    ASSERT_OK(count_in_parts(r, 1));
    CU_ASSERT(all_equal(r->values[0], 1));
    rig_close(r);
}

static void a_store_that_fails_fails_the_sequence(void) {
    for (int writing = 0; writing < 2; writing++) {
        rig *r = rig_open(open_context("sim", NULL));
        ram_store backing = {.values = r->values[0],
                             .extent = vector,
                             .refuses_reads = !writing,
                             .refuses_writes = writing};
        sluice_store store = ram_store_open(&backing);
        ASSERT_OK(sluice_array_destroy(r->x));
        ASSERT_OK(sluice_array_from_store(r->context, &vector, &store, &r->x));
        ASSERT_FAILS(count_in_parts(r, 4), SLUICE_ERROR_IO, "the store refuses");
        CU_ASSERT(all_equal(r->values[0], 0));
        rig_close(r);
    }
}

static void scratch_spills_to_a_file_and_comes_back(void) {
    enum { PARTS = 16 };
    rig *r = rig_open(open_context("sim", "device-memory", "64K", "host-memory", "256K", NULL));
    sluice_array *scratch = NULL;
    sluice_extent extent = {.type = SLUICE_F64, .rank = 2, .shape = {PARTS, LENGTH}};
    ASSERT_OK(sluice_array_scratch(r->context, &extent, &scratch));
    for (int pass = 0; pass < 3; pass++)
        for (int i = 0; i < PARTS; i++)
            ASSERT_OK(submit(r->sequence, &counting,
                             (sluice_operand){.array = scratch,
                                              .box = {.lo = {i}, .hi = {i + 1, LENGTH}},
                                              .access = pass ? SLUICE_READ_WRITE : SLUICE_WRITE},
                             NULL));
    for (int i = 0; i < PARTS; i++) {
        sluice_tile tile;
        sluice_hold *hold = NULL;
        ASSERT_OK(sluice_array_acquire(scratch, &(sluice_box){.lo = {i}, .hi = {i + 1, LENGTH}},
                                       SLUICE_READ, &tile, &hold));
        CU_ASSERT(all_equal(tile.data, 3));
        sluice_array_release(hold);
    }
    sluice_totals totals = sluice_context_totals(r->context);
    CU_ASSERT(totals.bytes_written > 0 && totals.peak_host_bytes <= 256 << 10);
    ASSERT_OK(sluice_array_destroy(scratch));
    rig_close(r);
}

static void wrong_tasks_are_refused_by_name(void) {
    rig *r = rig_open(open_context("cpu", NULL));
    sluice_operand outside = all_of(r->x, SLUICE_WRITE);
    outside.box.hi[0]++;
    ASSERT_FAILS(submit(r->sequence, &counting, outside, NULL), SLUICE_ERROR_INPUT,
                 "count, operand 0: the box [0, 4097) is not within");
    restart_sequence(r);
    ASSERT_FAILS(submit(r->sequence, &counting, all_of(r->x, SLUICE_WRITE), r->x),
                 SLUICE_ERROR_INPUT, "overlaps");
    restart_sequence(r);
    ASSERT_OK(sluice_array_destroy(r->y));
    ASSERT_OK(sluice_array_wrap(r->context, &vector, r->values[1], NULL, SLUICE_READ, &r->y));
    ASSERT_FAILS(submit(r->sequence, &counting, all_of(r->y, SLUICE_WRITE), NULL),
                 SLUICE_ERROR_INPUT, "read-only");
    rig_close(r);
}

enum { THREADS = 4, TASKS_A_THREAD = 2000 };

static void *count_from_a_thread(void *argument) {
    const rig *r = argument;
    sluice_sequence *sequence = NULL;
    sluice_sequence_create(r->context, &sequence);
    sluice_operand few = {.array = r->x, .box = {.hi = {8}}, .access = SLUICE_READ_WRITE};
    for (int i = 0; i < TASKS_A_THREAD; i++)
        submit(sequence, &counting, few, NULL);
    sluice_flush(sequence, r->x, NULL);
    sluice_sequence_destroy(sequence);
    return NULL;
}

static void threads_share_a_context_and_an_array(void) {
    rig *r = rig_open(open_context("sim,sim,cpu", NULL));
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, count_from_a_thread, r);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CU_ASSERT_EQUAL(r->values[0][7], THREADS * TASKS_A_THREAD);
    rig_close(r);
}

static void no_streams_means_no_overlap(void) {
    sluice_settings settings = sluice_settings_default();
    settings.devices = "sim";
    settings.streams = 0;
    settings.timeline = true;
    sluice_context *context = NULL;
    ASSERT_OK(sluice_context_create(&settings, &context));
    rig *r = rig_open(context);
    ASSERT_OK(count_in_parts(r, 8));
    sluice_timeline timeline;
    ASSERT_OK(sluice_timeline_copy(context, &timeline));
    CU_ASSERT_EQUAL(timeline.count, 32);
    for (const sluice_span *a = timeline.spans; a < timeline.spans + timeline.count; a++)
        for (const sluice_span *b = timeline.spans; b < a; b++)
            CU_ASSERT(a->kind == SLUICE_SPAN_TASK || b->kind == SLUICE_SPAN_TASK ||
                      b->end <= a->start);
    for (int64_t i = 0; i < 8; i++) /* spans are listed as they end */
        CU_ASSERT_EQUAL(timeline.spans[3 * i + 2].kind, SLUICE_SPAN_TASK);
    free(timeline.spans);
    rig_close(r);
}

static void a_hold_delays_only_what_conflicts_with_it(void) {
    static const char *const settings[][2] = {
        {"streams", "auto"}, {"streams", "0"}, {"device-memory", "32K"}};
    for (int i = 0; i < 3; i++) {
        rig *r = rig_open(open_context("sim", settings[i][0], settings[i][1], NULL));
        sluice_tile tile;
        sluice_hold *hold = NULL;
        sluice_sequence *other = NULL;
        ASSERT_OK(sluice_array_acquire(r->x, NULL, SLUICE_READ, &tile, &hold));
        ASSERT_OK(sluice_sequence_create(r->context, &other));
        ASSERT_OK(sluice_evict(other, r->x, NULL));
        for (int task = 0; task < 2000; task++)
            submit(r->sequence, &counting, all_of(r->x, SLUICE_READ_WRITE), NULL);
        ASSERT_OK(submit(other, &counting, all_of(r->y, SLUICE_WRITE), NULL));
        ASSERT_OK(sluice_flush(other, r->y, NULL));
        ASSERT_OK(sluice_sequence_destroy(other));
        CU_ASSERT(all_equal(r->values[0], 0) && all_equal(r->values[1], 1));
        sluice_array_release(hold);
        ASSERT_OK(sluice_flush(r->sequence, r->x, NULL));
        ASSERT_OK(sluice_sequence_wait(r->sequence));
        CU_ASSERT(all_equal(r->values[0], 2000));
        rig_close(r);
    }
}

static void a_refused_task_loses_no_earlier_result(void) {
    rig *r = rig_open(open_context("sim", "device-memory", "32K", NULL));
    ASSERT_OK(submit(r->sequence, &counting, all_of(r->x, SLUICE_WRITE), NULL));
    ASSERT_OK(sluice_sequence_wait(r->sequence));
    ASSERT_FAILS(count_in_parts(r, 1), SLUICE_ERROR_INPUT, "does not fit");
    CU_ASSERT(all_equal(r->values[0], 1));
    rig_close(r);
}

static void a_failed_acquire_spoils_nothing_more(void) {
    rig *r = rig_open(open_context("sim", NULL));
    submit(r->sequence, &spoiling,
           (sluice_operand){.array = r->x, .box = {.hi = {10}}, .access = SLUICE_WRITE}, NULL);
    sluice_tile tile;
    sluice_hold *hold = NULL;
    ASSERT_FAILS(sluice_array_acquire(r->x, NULL, SLUICE_READ_WRITE, &tile, &hold),
                 SLUICE_ERROR_INPUT, "gave up");
    ASSERT_OK(sluice_array_acquire(r->x, &(sluice_box){{10}, {LENGTH}}, SLUICE_READ, &tile, &hold));
    sluice_array_release(hold);
    rig_close(r);
}

static void destroying_scratch_waits_for_its_tasks(void) {
    rig *r = rig_open(open_context("sim", NULL));
    sluice_array *scratch = NULL;
    ASSERT_OK(sluice_array_scratch(r->context, &vector, &scratch));
    for (int i = 0; i < 100; i++)
        ASSERT_OK(submit(r->sequence, &counting, all_of(scratch, SLUICE_WRITE), NULL));
    ASSERT_OK(sluice_array_destroy(scratch));
    CU_ASSERT_EQUAL(sluice_context_totals(r->context).tasks, 100);
    rig_close(r);
}

/* The line's results are still on the card when it is folded, and it is destroyed first. */
static void a_fold_sees_and_changes_its_line(void) {
    enum { FIRST = 5, ROWS = 7, COLUMNS = 9 };
    for (int is_stored = 0; is_stored < 2; is_stored++) {
        rig *r = rig_open(open_context("sim", NULL));
        ram_store file = {.values = r->values[0], .extent = vector, .scratch_bytes = 256};
        sluice_store store = ram_store_open(&file);
        if (is_stored) {
            ASSERT_OK(sluice_array_destroy(r->x));
            ASSERT_OK(sluice_array_from_store(r->context, &vector, &store, &r->x));
        }
        ASSERT_OK(submit(r->sequence, &counting, all_of(r->x, SLUICE_WRITE), NULL));
        sluice_array *matrix = NULL;
        ASSERT_FAILS(sluice_array_fold(r->x, 1, 64, 64, &matrix), SLUICE_ERROR_INPUT, "within");
        ASSERT_OK(sluice_array_fold(r->x, FIRST, ROWS, COLUMNS, &matrix));
        ASSERT_OK(sluice_array_destroy(r->x));
        ASSERT_FAILS(sluice_array_fold(matrix, 0, 1, 1, &r->x), SLUICE_ERROR_INPUT, "one axis");
        sluice_operand part = {matrix, {{1, 2}, {4, 8}}, .access = SLUICE_READ_WRITE};
        ASSERT_OK(submit(r->sequence, &counting, part, NULL));
        ASSERT_OK(sluice_array_destroy(matrix));
        for (int i = 0; i < LENGTH; i++) {
            int row = (i - FIRST) / COLUMNS, column = (i - FIRST) % COLUMNS;
            CU_ASSERT_EQUAL(r->values[0][i],
                            1 + (row >= 1 && row < 4 && column >= 2 && column < 8));
        }
        rig_close(r);
    }
}

/* Sets its first tile to the first element of the second, by way of the memo that is the third. */
static sluice_status recall(const sluice_call *call) {
    double *kept = call->tiles[2].data;
    if (*call->marks[2] == 0) {
        *kept = *tile_element(&call->tiles[1], 0);
        ++**(int *const *)call->arguments;
    }
    *call->marks[2] = 1;
    for (int64_t i = 0; i < tile_volume(call->tiles); i++)
        *tile_element(call->tiles, i) = *kept;
    return SLUICE_OK;
}

/* Gives whether the memo was new. */
static bool recall_y(rig *r, const void *kind, int64_t bytes, double expected) {
    static const sluice_operation recalling = {.name = "recall", .cpu = recall};
    int made = 0;
    int *counter = &made;
    sluice_operand operands[] = {all_of(r->x, SLUICE_WRITE), all_of(r->y, SLUICE_READ),
                                 all_of(r->y, SLUICE_MEMO)};
    operands[2].memo_kind = kind;
    operands[2].memo_bytes = bytes;
    sluice_submit(r->sequence, &(sluice_task){.operation = &recalling,
                                              .operands = operands,
                                              .operand_count = 3,
                                              .arguments = &counter,
                                              .argument_bytes = sizeof counter});
    sluice_flush(r->sequence, r->x, NULL);
    ASSERT_OK(sluice_sequence_wait(r->sequence));
    CU_ASSERT(all_equal(r->values[0], expected));
    return made == 1;
}

static void a_memo_lasts_until_its_box_is_written_or_its_room_needed(void) {
    static const char kinds[2];
    const int64_t most_of_the_card = 700 << 10;
    rig *r = rig_open(open_context("sim", "device-memory", "1M", NULL));
    CU_ASSERT(recall_y(r, &kinds[0], 8, 0));
    CU_ASSERT(recall_y(r, &kinds[1], 8, 0));
    CU_ASSERT(!recall_y(r, &kinds[0], 8, 0));
    sluice_operand corner = {.array = r->y, .box = {.hi = {1}}, .access = SLUICE_READ_WRITE};
    ASSERT_OK(submit(r->sequence, &counting, corner, NULL));
    CU_ASSERT(recall_y(r, &kinds[0], 8, 1));
    ASSERT_OK(sluice_evict(r->sequence, r->y, NULL));
    CU_ASSERT(recall_y(r, &kinds[0], 8, 1));

    sluice_context_reset_counters(r->context);
    for (int turn = 0; turn < 4; turn++)
        CU_ASSERT(recall_y(r, &kinds[turn % 2], most_of_the_card, 1));
    CU_ASSERT_EQUAL(sluice_context_totals(r->context).bytes_from_device, 4L * BYTES); /* x alone */
    rig_close(r);
}

static sluice_status note_room(const sluice_call *call) {
    **(int64_t *const *)call->arguments = call->workspace_bytes;
    return !call->tiles[0].data == !call->marks[0] &&
                   !call->marks[0] == (call->workspace_bytes < 4096)
               ? SLUICE_OK
               : SLUICE_ERROR_INPUT;
}

static void a_task_runs_without_memos_that_have_no_room(void) {
    static const sluice_operation noting = {.name = "note", .cpu = note_room};
    rig *r = rig_open(open_context("sim", "device-memory", "1M", NULL));
    int64_t workspace = 0;
    int64_t *where = &workspace;
    for (int fits = 0; fits < 2; fits++) {
        sluice_operand memo = all_of(r->y, SLUICE_MEMO);
        memo.memo_bytes = fits ? 8 : 1 << 20;
        sluice_submit(r->sequence,
                      &(sluice_task){.operation = &noting,
                                     .operands = &memo,
                                     .operand_count = 1,
                                     .arguments = &where,
                                     .argument_bytes = sizeof where,
                                     .cost = {.cpu_workspace = 512, .memo_workspace = 4096}});
        ASSERT_OK(sluice_sequence_wait(r->sequence));
        CU_ASSERT_EQUAL(workspace, fits ? 512 + 4096 : 512);
    }
    rig_close(r);
}

static sluice_status note_address(const sluice_call *call) {
    **(void **const *)call->arguments = call->tiles[0].data;
    return *tile_element(call->tiles, LENGTH - 1) == 1 ? SLUICE_OK : SLUICE_ERROR_INPUT;
}

static void an_operand_on_the_host_is_there_before_the_body(void) {
    static const sluice_operation noting = {.name = "note", .cpu = note_address};
    rig *r = rig_open(open_context("sim", NULL));
    sluice_array *scratch = NULL;
    ASSERT_OK(sluice_sequence_scratch(r->sequence, &vector, &scratch));
    void *seen = NULL;
    void **where = &seen;
    sluice_operand read;
    const sluice_task task = {.operation = &noting,
                              .operands = &read,
                              .operand_count = 1,
                              .arguments = &where,
                              .argument_bytes = sizeof where};
    for (int i = 0; i < 2; i++) {
        read = all_of(i == 0 ? scratch : r->x, SLUICE_READ);
        read.on_host = true;
        ASSERT_OK(submit(r->sequence, &counting, all_of(read.array, SLUICE_WRITE), NULL));
        ASSERT_OK(sluice_submit(r->sequence, &task));
        ASSERT_OK(sluice_sequence_wait(r->sequence));
    }
    CU_ASSERT_PTR_EQUAL(seen, r->values[0]);
    CU_ASSERT_EQUAL(sluice_context_totals(r->context).bytes_from_device, 2L * BYTES);
    read.access = SLUICE_READ_WRITE;
    CU_ASSERT_EQUAL(sluice_submit(r->sequence, &task), SLUICE_ERROR_INPUT);
    rig_close(r);
}

static void a_sliding_window_takes_a_few_copies_a_step(void) {
    enum { WINDOW = 256, STEPS = 300 };
    sluice_settings settings = sluice_settings_default();
    settings.devices = "sim";
    settings.timeline = true;
    sluice_context *context = NULL;
    ASSERT_OK(sluice_context_create(&settings, &context));
    rig *r = rig_open(context);
    for (int64_t first = 0; first < STEPS; first++) {
        sluice_operand operands[] = {
            {.array = r->y, .box = {.hi = {WINDOW}}, .access = SLUICE_WRITE},
            {.array = r->x, .box = {{first}, {first + WINDOW}}, .access = SLUICE_READ}};
        mix_arguments arguments;
        sluice_task task = mix_task(operands, 2, 0, &arguments);
        ASSERT_OK(sluice_submit(r->sequence, &task));
    }
    ASSERT_OK(sluice_sequence_wait(r->sequence));
    sluice_timeline timeline;
    ASSERT_OK(sluice_timeline_copy(context, &timeline));
    CU_ASSERT(timeline.count <= 3L * STEPS); /* the task, the part that it shares, and the rest */
    CU_ASSERT_EQUAL(sluice_context_totals(context).bytes_to_device,
                    (WINDOW + STEPS - 1) * sizeof(double));
    free(timeline.spans);
    rig_close(r);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(tiles_stay_on_the_card_until_flushed),
        TEST_CASE(a_sliding_window_takes_a_few_copies_a_step),
        TEST_CASE(a_flushed_sum_uploads_nothing),
        TEST_CASE(an_expected_flush_saves_the_upload),
        TEST_CASE(a_read_before_an_expected_flush_sees_the_whole_sum),
        TEST_CASE(a_failed_result_never_goes_home),
        TEST_CASE(each_failed_copy_or_launch_is_reported),
        TEST_CASE(only_the_kept_triangle_goes_home),
        TEST_CASE(failed_pinning_and_a_card_that_fills_up_only_slow_it),
        TEST_CASE(a_task_too_large_names_the_least_budget),
        TEST_CASE(a_store_that_fails_fails_the_sequence),
        TEST_CASE(scratch_spills_to_a_file_and_comes_back),
        TEST_CASE(wrong_tasks_are_refused_by_name),
        TEST_CASE(threads_share_a_context_and_an_array),
        TEST_CASE(no_streams_means_no_overlap),
        TEST_CASE(a_hold_delays_only_what_conflicts_with_it),
        TEST_CASE(a_refused_task_loses_no_earlier_result),
        TEST_CASE(a_failed_acquire_spoils_nothing_more),
        TEST_CASE(destroying_scratch_waits_for_its_tasks),
        TEST_CASE(a_memo_lasts_until_its_box_is_written_or_its_room_needed),
        TEST_CASE(a_task_runs_without_memos_that_have_no_room),
        TEST_CASE(an_operand_on_the_host_is_there_before_the_body),
        TEST_CASE(a_fold_sees_and_changes_its_line)};
    return RUN_TESTS(cases);
}
