/* What waits for what among tasks, threads, holds and folds, on sims. */
#include "ram_store.h"
#include "task_rig.h"

#include <pthread.h>
#include <stdlib.h>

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

int main(void) {
    static const test_case cases[] = {TEST_CASE(threads_share_a_context_and_an_array),
                                      TEST_CASE(no_streams_means_no_overlap),
                                      TEST_CASE(a_hold_delays_only_what_conflicts_with_it),
                                      TEST_CASE(destroying_scratch_waits_for_its_tasks),
                                      TEST_CASE(a_fold_sees_and_changes_its_line)};
    return RUN_TESTS(cases);
}
