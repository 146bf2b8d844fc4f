/* How ranks share out the cores and cards of machines that hwloc makes up. */
#include "../../scheduler/node/launchers.h"

#include <harness.h>
#include <stdlib.h>

enum { MOST_CARDS = 8, MOST_RANKS = 40 };

/* CPUs 0 to 15 are the first socket, and 16 to 31 the second. */
static hwloc_topology_t machine;
static const uint32_t all = 0xFFFFFFFF, sockets[] = {0xFFFF, 0xFFFF0000};

static cpu_mask cpus_in(uint32_t bits) {
    cpu_mask cpus = {0};
    memcpy(&cpus, &(unsigned long){bits}, sizeof(unsigned long));
    return cpus;
}

static uint32_t bits_of(core_share share) {
    unsigned long bits = 0;
    memcpy(&bits, &share.cpus, sizeof bits);
    return (uint32_t)bits;
}

static node_launch started(int ranks, int rank, uint32_t own, uint32_t launcher) {
    return (node_launch){ranks, rank, cpus_in(own), cpus_in(launcher), NULL, false, false};
}

/* To a core for up to two ranks, and then to each socket in turn. */
static node_launch by_open_mpi(int ranks, int rank, uint32_t launcher) {
    node_launch launch =
        started(ranks, rank, ranks <= 2 ? 3U << 2 * rank : sockets[rank % 2], launcher);
    launch.binds_unasked = launch.deals_by_socket = true;
    return launch;
}

static bool gets(node_launch launch, uint32_t cpus, int threads) {
    core_share share = share_cores(machine, &launch);
    return bits_of(share) == cpus && share.threads == threads;
}

static void shares_are_disjoint_and_leave_nothing_over(void) {
    const uint32_t jobs[] = {all, 0x00FFFC00, 0x55555555, 0x80000007};
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        for (int ranks = 1; ranks <= __builtin_popcount(jobs[i]); ranks++) {
            uint32_t taken = 0;
            for (int rank = 0; rank < ranks; rank++) {
                node_launch launch = started(ranks, rank, jobs[i], jobs[i]);
                launch.deals_by_socket = ranks % 3 == 0;
                core_share share = share_cores(machine, &launch);
                uint32_t bits = bits_of(share);
                CU_ASSERT(bits != 0 && (bits & taken) == 0);
                CU_ASSERT_EQUAL(share.threads, __builtin_popcount(bits));
                if (jobs[i] == all && ranks > 1)
                    CU_ASSERT(!(bits & sockets[0]) || !(bits & sockets[1]));
                if (jobs[i] == all && ranks <= 16) /* no core is split */
                    CU_ASSERT_EQUAL(bits & 0x55555555, bits >> 1 & 0x55555555);
                taken |= bits;
            }
            CU_ASSERT_EQUAL(taken, jobs[i]);
        }
    }
    CU_ASSERT(gets(started(5, 4, 0xF, 0xF), 0xF, 1));
}

static void a_default_binding_gives_way_to_the_whole_allocation(void) {
    CU_ASSERT(gets(by_open_mpi(1, 0, all), all, 32));
    CU_ASSERT(gets(by_open_mpi(1, 0, 0xFF00), 0xFF00, 8));
    CU_ASSERT(gets(by_open_mpi(2, 1, all), sockets[1], 16));
    const uint32_t of_four[] = {0xFF, 0xFF0000, 0xFF00, 0xFF000000};
    for (int rank = 0; rank < 4; rank++)
        CU_ASSERT(gets(by_open_mpi(4, rank, all), of_four[rank], 8));
    CU_ASSERT(gets(by_open_mpi(3, 1, all), sockets[1], 16));
    node_launch alone = by_open_mpi(4, 0, all);
    alone.ranks = 1;
    CU_ASSERT(gets(alone, all, 32));
}

static void a_chosen_binding_is_kept_and_not_divided_twice(void) {
    CU_ASSERT(gets(started(2, 1, 0xC, all), 0xC, 2));
    CU_ASSERT(gets(started(4, 1, 0xFF00, all), 0xFF00, 8));
    CU_ASSERT(gets(started(3, 0, 0xFFF, all), 0xFFF, 12));
    CU_ASSERT(gets(started(8, 1, sockets[1], all), sockets[1], 4));
    node_launch wrapped = by_open_mpi(2, 0, all);
    wrapped.own = cpus_in(0x3F);
    CU_ASSERT(gets(wrapped, 0x3F, 6));

    node_launch step = started(2, 1, 0xF0, all);
    step.masks = "0x0000000F,0x000000F0";
    CU_ASSERT(gets(step, 0xF0, 4));
    step.own = cpus_in(0xFF);
    step.masks = "0x000000FF";
    CU_ASSERT(gets(step, 0xF0, 4));
    const char *const not_masks[] = {"", "0,1", "0xZ", ",,"};
    for (size_t i = 0; i < sizeof not_masks / sizeof *not_masks; i++) {
        step.masks = not_masks[i];
        CU_ASSERT(gets(step, 0xFF, 8));
    }
}

/* The first half of the cards is beside the second socket. */
static void deal(node_launch launch, const bool *is_apart, int cards, int *sharers) {
    cpu_mask beside[MOST_CARDS];
    for (int card = 0; card < cards; card++)
        beside[card] = cpus_in(sockets[card < cards / 2]);
    share_cards(machine, &launch, is_apart, beside, cards, sharers);
}

static void check_deal(int ranks, int cards) {
    const bool none_apart[MOST_RANKS] = {0};
    int users[MOST_CARDS] = {0};
    int told[MOST_CARDS] = {0};
    for (int rank = 0; rank < ranks; rank++) {
        node_launch launch = by_open_mpi(ranks, rank, all);
        uint32_t cpus = bits_of(share_cores(machine, &launch));
        int sharers[MOST_CARDS];
        int own = 0;
        deal(launch, none_apart, cards, sharers);
        for (int card = 0; card < cards; card++) {
            if (sharers[card] == 0)
                continue;
            own++;
            users[card]++;
            CU_ASSERT(told[card] == 0 || told[card] == sharers[card]);
            told[card] = sharers[card];
            if (ranks % 2 == 0 && cards % 2 == 0)
                CU_ASSERT(cpus & sockets[card < cards / 2]);
        }
        CU_ASSERT(own >= 1 && own >= cards / ranks && own <= (cards + ranks - 1) / ranks);
    }
    for (int card = 0; card < cards; card++) {
        CU_ASSERT_EQUAL(users[card], told[card]);
        CU_ASSERT(users[card] >= 1 && users[card] >= ranks / cards &&
                  users[card] <= (ranks + cards - 1) / cards);
    }
}

static void cards_are_dealt_evenly_and_near(void) {
    const int counts[] = {1, 2, 3, 4, 5, 6, 8, 12, MOST_RANKS};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        for (int cards = 1; cards <= MOST_CARDS; cards++)
            check_deal(counts[i], cards);
}

static void cards_follow_slurms_binding_and_its_own_dealing(void) {
    int sharers[2];
    node_launch step = started(2, 0, 0xF0000, all);
    step.masks = "0xF0000,0x0000F";
    deal(step, (bool[]){false, false}, 2, sharers);
    CU_ASSERT(sharers[0] == 1 && sharers[1] == 0);
    deal(step, (bool[]){false, true}, 2, sharers);
    CU_ASSERT(sharers[0] == 1 && sharers[1] == 1);
    deal(started(4, 3, all, all), (bool[]){true, false, true, false}, 1, sharers);
    CU_ASSERT_EQUAL(sharers[0], 2);
}

static void shares_of_a_card_leave_room_for_each_context(void) {
    const int64_t gib = 1LL << 30;
    for (int ranks = 2; ranks <= 16; ranks++) {
        CU_ASSERT(ranks * (share_of_card_memory(80 * gib, ranks) + gib) < 80 * gib);
        CU_ASSERT(ranks * (share_of_card_memory(80 * gib, ranks) + 3 * gib) > 80 * gib);
        CU_ASSERT(share_of_card_memory(4 * gib, ranks) > 0);
    }
}

/* The variables are names and values, up to a NULL. */
static void use_variables(const char *const *variables) {
    clearenv();
    for (; *variables; variables += 2)
        setenv(variables[0], variables[1], 1);
}

#define USE(...) use_variables((const char *[]){__VA_ARGS__, NULL})
#define STEP(node, task)                                                                           \
    "SLURM_STEP_TASKS_PER_NODE", "4(x2),3,2(x10)", "SLURM_NODEID", node, "SLURM_LOCALID", task

static bool is_rank(int rank, int ranks) {
    sluice_settings settings = sluice_settings_default();
    sluice_settings_share_node(&settings);
    return settings.node_rank == rank && settings.node_ranks == ranks;
}

static void each_launchers_variables_are_read(void) {
    USE(STEP("1", "3"));
    CU_ASSERT(is_rank(3, 4));
    USE(STEP("2", "1"));
    CU_ASSERT(is_rank(1, 3));
    USE(STEP("12", "1"));
    CU_ASSERT(is_rank(1, 2));
    USE(STEP("0", "0"), "OMPI_COMM_WORLD_LOCAL_SIZE", "6", "OMPI_COMM_WORLD_LOCAL_RANK", "5");
    CU_ASSERT(is_rank(5, 6));
    USE(STEP("0", "0"), "MPI_LOCALNRANKS", "7", "MPI_LOCALRANKID", "2");
    CU_ASSERT(is_rank(2, 7));
    USE("SLURM_TASKS_PER_NODE", "4", "SLURM_NODEID", "0", "SLURM_LOCALID",
        "0"); /* a batch script */
    CU_ASSERT(is_rank(0, 0));
    const char *const wrong[] = {"", "x", "-1", "2.5", "99999999999999999999", "13"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        USE(STEP(wrong[i], "0"), "MPI_LOCALNRANKS", wrong[i], "MPI_LOCALRANKID", wrong[i]);
        CU_ASSERT(is_rank(0, 0));
    }
}

static bool has_own(int cards) {
    bool is_apart[4];
    launch_find_ranks_apart(&(node_launch){.ranks = 4}, cards, is_apart);
    return !is_apart[0] && is_apart[3];
}

static void slurms_counts_show_whether_a_task_has_its_own_cards(void) {
    USE(STEP("0", "0"), "SLURM_GPUS_PER_TASK", "a100:2");
    CU_ASSERT(has_own(2) && !has_own(8));
    USE(STEP("0", "0"), "SLURM_GPUS_ON_NODE", "4");
    CU_ASSERT(has_own(1) && !has_own(4));
    USE("SLURM_GPUS_PER_TASK", "1", "MPI_LOCALNRANKS", "4", "MPI_LOCALRANKID", "0");
    CU_ASSERT(!has_own(1));
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(shares_are_disjoint_and_leave_nothing_over),
        TEST_CASE(a_default_binding_gives_way_to_the_whole_allocation),
        TEST_CASE(a_chosen_binding_is_kept_and_not_divided_twice),
        TEST_CASE(cards_are_dealt_evenly_and_near),
        TEST_CASE(cards_follow_slurms_binding_and_its_own_dealing),
        TEST_CASE(shares_of_a_card_leave_room_for_each_context),
        TEST_CASE(each_launchers_variables_are_read),
        TEST_CASE(slurms_counts_show_whether_a_task_has_its_own_cards)};
    hwloc_topology_init(&machine);
    hwloc_topology_set_synthetic(machine, "package:2 numa:1 core:8 pu:2");
    int status = hwloc_topology_load(machine) == 0 ? RUN_TESTS(cases) : 1;
    hwloc_topology_destroy(machine);
    return status;
}
