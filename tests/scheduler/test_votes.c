/* Voted tasks on sims that flip bits. The random graphs vote too, with every kind of operand. */
#include "harness.h"

#include <math.h>
#include <sluice/recovery.h>
#include <stdatomic.h>
#include <string.h>

enum { COUNT = 48, TASKS = 4 };

static atomic_int runs;

/* Each byte grows by one, which suits every type. */
static sluice_status step(const sluice_call *call) {
    unsigned char *bytes = call->tiles->data;
    for (int64_t i = 0; i < call->tiles->shape[0] * sluice_type_size(call->tiles->type); i++)
        bytes[i]++;
    return SLUICE_OK;
}

/* The three runs give 1, 1 + 1e-9 and 1 + 2e-9, beside a NaN and an Inf. */
static sluice_status waver(const sluice_call *call) {
    double *values = call->tiles->data;
    double own = 1 + 1e-9 * (runs++ % 3);
    for (int64_t i = 0; i < call->tiles->shape[0]; i++)
        values[i] = i == 1 ? NAN : i == 2 ? INFINITY : own;
    return SLUICE_OK;
}

static const sluice_operation step_operation = {.name = "step", .cpu = step};
static const sluice_operation waver_operation = {.name = "waver", .cpu = waver};

static sluice_status run_tasks(sluice_context *context, sluice_task task, int count,
                               sluice_type type, void *data) {
    sluice_operand operand = {.box.hi = {COUNT}, .access = SLUICE_READ_WRITE};
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){type, 1, {COUNT}}, data, NULL,
                                SLUICE_READ_WRITE, &operand.array));
    task.operands = &operand;
    task.operand_count = 1;
    sluice_sequence *sequence = NULL;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    sluice_context_reset_counters(context);
    for (int i = 0; i < count; i++)
        sluice_submit(sequence, &task);
    sluice_flush(sequence, operand.array, NULL);
    sluice_status status = sluice_sequence_destroy(sequence);
    sluice_array_destroy(operand.array);
    return status;
}

static bool steps_are_right(sluice_context *context, sluice_type type, bool is_voted) {
    sluice_scalar data[COUNT], wanted[COUNT];
    memset(data, 0x3C, sizeof data);
    memset(wanted, 0x3C + TASKS, sizeof wanted);
    ASSERT_OK(run_tasks(context, (sluice_task){.operation = &step_operation, .is_voted = is_voted},
                        TASKS, type, data));
    return memcmp((char *)data, (char *)wanted, (size_t)(COUNT * sluice_type_size(type))) == 0;
}

static void flip(sluice_context *context, int device, int bit, int64_t after, int64_t tasks) {
    ASSERT_OK(sluice_sim_configure(context, device,
                                   &(sluice_sim_behaviour){.seed = (uint64_t)bit,
                                                           .max_delay_us = 20,
                                                           .fault = SLUICE_SIM_FLIP_BIT,
                                                           .fault_after = after,
                                                           .flip = {"step", 0, bit, tasks}}));
}

static void a_flip_of_any_bit_is_outvoted(void) {
    static const sluice_type types[] = {SLUICE_F32,  SLUICE_F64, SLUICE_C64,
                                        SLUICE_C128, SLUICE_I64, SLUICE_U8};
    sluice_context *context = open_context("sim", NULL);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        for (int bit = 0; bit < 8 * sluice_type_size(types[i]); bit++) {
            flip(context, 1, bit, bit % TASKS, 1);
            CU_ASSERT_FALSE(steps_are_right(context, types[i], false));
            flip(context, 1, bit, bit % (3 * TASKS), 1);
            CU_ASSERT(steps_are_right(context, types[i], true));
            sluice_totals totals = sluice_context_totals(context);
            CU_ASSERT(totals.checks == TASKS && totals.corrections == 1);
        }
    }
    ASSERT_OK(sluice_context_destroy(context));
}

/* It is wrong once in every vote, so it has had one run of each. */
static void one_of_three_devices_may_always_be_wrong(void) {
    for (int i = 0; i < 5; i++) {
        sluice_context *context = open_context(i < 3 ? "sim,sim,sim" : "sim,sim,cpu", NULL);
        flip(context, 1 + i % 3, 13 * i, 0, INT64_MAX);
        CU_ASSERT(steps_are_right(context, SLUICE_F64, true));
        CU_ASSERT_EQUAL(sluice_context_totals(context).corrections, TASKS);
        ASSERT_OK(sluice_context_destroy(context));
    }
}

typedef struct {
    sluice_sequence *sequence;
    sluice_array *array;
} stepping;

static sluice_status step_in_pieces(void *self, const sluice_box *box) {
    const stepping *work = self;
    for (int64_t at = box ? box->lo[0] : 0; at < (box ? box->hi[0] : COUNT); at += COUNT / TASKS) {
        const sluice_operand piece = {
            .array = work->array, .box = {{at}, {at + COUNT / TASKS}}, .access = SLUICE_READ_WRITE};
        sluice_submit(work->sequence, &(sluice_task){.operation = &step_operation,
                                                     .operands = &piece,
                                                     .operand_count = 1,
                                                     .is_voted = true});
        sluice_flush(work->sequence, work->array, &piece.box);
    }
    return SLUICE_OK;
}

static void a_vote_that_lost_a_device_is_held_again(void) {
    for (int moment = 0; moment < 2 * TASKS; moment++) {
        sluice_context *context = open_context("sim,sim,sim", NULL);
        ASSERT_OK(sluice_sim_configure(
            context, 1,
            &(sluice_sim_behaviour){.fault = SLUICE_SIM_LOSE_DEVICE, .fault_after = moment}));
        flip(context, 2, 5, moment, 1);
        unsigned char data[COUNT] = {0}, wanted[COUNT];
        memset(wanted, 1, sizeof wanted);
        stepping work = {0};
        ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_U8, 1, {COUNT}}, data, NULL,
                                    SLUICE_READ_WRITE, &work.array));
        ASSERT_OK(sluice_sequence_create(context, &work.sequence));
        ASSERT_OK(sluice_complete(work.sequence, &(sluice_repeatable){.result = work.array,
                                                                      .reads_result = true,
                                                                      .splits = true,
                                                                      .submit = step_in_pieces,
                                                                      .self = &work}));
        ASSERT_OK(sluice_sequence_destroy(work.sequence));
        ASSERT_OK(sluice_array_destroy(work.array));
        CU_ASSERT(sluice_device_describe(context, 1).lost && memcmp(data, wanted, COUNT) == 0);
        ASSERT_OK(sluice_context_destroy(context));
    }
}

static void runs_must_agree_within_the_tolerance(void) {
    sluice_context *context = open_context("sim,cpu", NULL);
    double values[COUNT] = {7};
    sluice_task task = {.operation = &waver_operation, .is_voted = true, .vote_tolerance = 1e-10};
    ASSERT_FAILS(run_tasks(context, task, 1, SLUICE_F64, values), SLUICE_ERROR_DEVICE,
                 "no two of three runs of waver agree");
    CU_ASSERT(values[0] == 7);
    task.vote_tolerance = 1e-8;
    ASSERT_OK(run_tasks(context, task, 1, SLUICE_F64, values));
    CU_ASSERT(values[0] == 1 + 1e-9 && isnan(values[1]) && values[2] == INFINITY);
    CU_ASSERT_EQUAL(sluice_context_totals(context).corrections, 0);
    task.vote_tolerance = NAN;
    ASSERT_FAILS(run_tasks(context, task, 1, SLUICE_F64, values), SLUICE_ERROR_INPUT, "tolerance");
    ASSERT_OK(sluice_context_destroy(context));
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(a_flip_of_any_bit_is_outvoted),
                                      TEST_CASE(one_of_three_devices_may_always_be_wrong),
                                      TEST_CASE(a_vote_that_lost_a_device_is_held_again),
                                      TEST_CASE(runs_must_agree_within_the_tolerance)};
    return RUN_TESTS(cases);
}
