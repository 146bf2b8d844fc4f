/* What tasks copy to and from a card, and when, on sims. */
#include "mix.h"
#include "task_rig.h"

#include <stdlib.h>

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
    static const test_case cases[] = {TEST_CASE(tiles_stay_on_the_card_until_flushed),
                                      TEST_CASE(a_sliding_window_takes_a_few_copies_a_step),
                                      TEST_CASE(a_flushed_sum_uploads_nothing),
                                      TEST_CASE(an_expected_flush_saves_the_upload),
                                      TEST_CASE(a_read_before_an_expected_flush_sees_the_whole_sum),
                                      TEST_CASE(only_the_kept_triangle_goes_home),
                                      TEST_CASE(scratch_spills_to_a_file_and_comes_back),
                                      TEST_CASE(an_operand_on_the_host_is_there_before_the_body)};
    return RUN_TESTS(cases);
}
