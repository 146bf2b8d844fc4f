/* What a failed or refused task reports, and what it leaves unharmed, on sims. */
#include "ram_store.h"
#include "task_rig.h"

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

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(a_failed_result_never_goes_home),
        TEST_CASE(each_failed_copy_or_launch_is_reported),
        TEST_CASE(failed_pinning_and_a_card_that_fills_up_only_slow_it),
        TEST_CASE(a_task_too_large_names_the_least_budget),
        TEST_CASE(a_store_that_fails_fails_the_sequence),
        TEST_CASE(wrong_tasks_are_refused_by_name),
        TEST_CASE(a_refused_task_loses_no_earlier_result),
        TEST_CASE(a_failed_acquire_spoils_nothing_more)};
    return RUN_TESTS(cases);
}
