#include "ranks_harness.h"

#include <mpi.h>
#include <sluice/mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static sluice_ranks *world;

static void portions_cover_the_length_in_whole_units(void) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        int64_t length = random_below(&seed, 300), unit = 1 + random_below(&seed, 20), next = 0;
        int parts = 1 + (int)random_below(&seed, 9);
        for (int i = 0; i < parts; i++) {
            sluice_portion part = sluice_portion_of(length, unit, parts, i);
            CU_ASSERT_EQUAL(part.first, next);
            CU_ASSERT(part.count >= 0 && part.count <= length / parts + unit);
            next += part.count;
            CU_ASSERT(next % unit == 0 || next == length);
        }
        CU_ASSERT_EQUAL(next, length);
    }
}

static void all_get_the_lowest_ranks_failure(void) {
    int own = sluice_ranks_index(world), culprit = sluice_ranks_count(world) / 2;
    ASSERT_OK(sluice_ranks_agree(world, SLUICE_OK));
    sluice_status status = own < culprit    ? SLUICE_OK
                           : own == culprit ? sluice_fail(SLUICE_ERROR_IO, "the first")
                                            : sluice_fail(SLUICE_ERROR_MEMORY, "a later one");
    ASSERT_FAILS(sluice_ranks_agree(world, status), SLUICE_ERROR_IO, "the first");
}

static void a_failure_names_its_rank_once_unless_all_have_it(void) {
    int own = sluice_ranks_index(world), count = sluice_ranks_count(world);
    sluice_ranks_agree(world, sluice_fail(SLUICE_ERROR_IO, "of all"));
    CU_ASSERT_STRING_EQUAL(sluice_last_error(), "of all");
    char host[256] = "", expected[512] = "one\ntwo";
    gethostname(host, sizeof host - 1);
    if (count > 1)
        snprintf(expected, sizeof expected, "one (rank %d of %d, on %s)\ntwo", count - 1, count,
                 host);
    sluice_status status = sluice_ranks_agree(
        world, own == count - 1 ? sluice_fail(SLUICE_ERROR_IO, "one\ntwo") : SLUICE_OK);
    sluice_ranks_agree(world, own == 0 ? status : SLUICE_OK);
    CU_ASSERT_STRING_EQUAL(sluice_last_error(), expected);
}

static void values_are_broadcast_gathered_and_reduced(void) {
    int count = sluice_ranks_count(world);
    int64_t own = sluice_ranks_index(world), last = own, least = own + 5;
    ASSERT_OK(sluice_ranks_broadcast(world, count - 1, &last, sizeof last));
    CU_ASSERT_EQUAL(last, count - 1);
    int64_t *all = calloc(count, sizeof *all);
    ASSERT_OK(sluice_ranks_gather(world, &own, sizeof own, all));
    for (int i = 0; i < count; i++)
        CU_ASSERT_EQUAL(all[i], i);
    free(all);
    double sums[] = {1, (double)own};
    ASSERT_OK(sluice_ranks_reduce(world, SLUICE_SUM, SLUICE_F64, sums, 2));
    CU_ASSERT(sums[0] == count && 2 * sums[1] == count * (count - 1));
    ASSERT_OK(sluice_ranks_reduce(world, SLUICE_LEAST, SLUICE_I64, &least, 1));
    CU_ASSERT_EQUAL(least, 5);
}

static void messages_go_round_a_ring(void) {
    int count = sluice_ranks_count(world), own = sluice_ranks_index(world), got = -1;
    const sluice_message send = {(own + 1) % count, &own, sizeof own};
    const sluice_message receive = {(own + count - 1) % count, &got, sizeof got};
    int64_t before = sluice_ranks_bytes_sent(world);
    sluice_status status = sluice_ranks_exchange(world, &send, 1, &receive, 1);
    if (count == 1) {
        ASSERT_FAILS(status, SLUICE_ERROR_INPUT, "no peer");
        return;
    }
    ASSERT_OK(status);
    CU_ASSERT_EQUAL(got, receive.peer);
    CU_ASSERT_EQUAL(sluice_ranks_bytes_sent(world) - before, sizeof own);
}

static void a_split_keeps_the_order(void) {
    int own = sluice_ranks_index(world);
    sluice_ranks *alike;
    ASSERT_OK(sluice_ranks_split(world, own % 2, &alike));
    CU_ASSERT_EQUAL(sluice_ranks_index(alike), own / 2);
    CU_ASSERT_EQUAL(sluice_ranks_count(alike), (sluice_ranks_count(world) + 1 - own % 2) / 2);
    sluice_ranks_destroy(alike);
}

static void wrong_communicators_and_colours_are_refused(void) {
    sluice_ranks *made = world;
    ASSERT_FAILS(sluice_ranks_from_mpi(MPI_Comm_c2f(MPI_COMM_NULL), &made), SLUICE_ERROR_INPUT,
                 "MPI_COMM_NULL");
    CU_ASSERT_PTR_NULL(made);
    ASSERT_FAILS(sluice_ranks_split(world, MPI_UNDEFINED, &made), SLUICE_ERROR_INPUT, "colour");
    if (sluice_ranks_count(world) == 1)
        return;
    int side = sluice_ranks_index(world) % 2;
    MPI_Comm half, between;
    MPI_Comm_split(MPI_COMM_WORLD, side, 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - side, 0, &between);
    ASSERT_FAILS(sluice_ranks_from_mpi(MPI_Comm_c2f(between), &made), SLUICE_ERROR_INPUT,
                 "intercommunicator");
    MPI_Comm_free(&between);
    MPI_Comm_free(&half);
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(portions_cover_the_length_in_whole_units),
                                      TEST_CASE(all_get_the_lowest_ranks_failure),
                                      TEST_CASE(a_failure_names_its_rank_once_unless_all_have_it),
                                      TEST_CASE(values_are_broadcast_gathered_and_reduced),
                                      TEST_CASE(messages_go_round_a_ring),
                                      TEST_CASE(a_split_keeps_the_order),
                                      TEST_CASE(wrong_communicators_and_colours_are_refused)};
    return run_on_ranks(&world, cases, sizeof cases / sizeof *cases);
}
