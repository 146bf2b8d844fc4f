/* How long a memo lasts, and what a task does without one, on sims. */
#include "mix.h"
#include "task_rig.h"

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

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(a_memo_lasts_until_its_box_is_written_or_its_room_needed),
        TEST_CASE(a_task_runs_without_memos_that_have_no_room)};
    return RUN_TESTS(cases);
}
