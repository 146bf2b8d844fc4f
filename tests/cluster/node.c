/* Real ranks share out this machine. */
#include "../../scheduler/base/machine.h"
#include "../../scheduler/base/threads.h"
#include "../../scheduler/node/launchers.h"
#include "ranks_harness.h"

#include <dlfcn.h>
#include <glob.h>
#include <sizes.h>
#include <sluice/ranks.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static sluice_ranks *world;
static const char *devices;

static sluice_settings shared_settings(void) {
    sluice_settings settings = sluice_settings_default();
    settings.devices = devices;
    sluice_settings_share_node(&settings);
    return settings;
}

static cpu_mask process_cpus(pid_t process) {
    cpu_mask cpus = {0};
    CU_ASSERT_EQUAL(sched_getaffinity(process, sizeof cpus, cpus.sets), 0);
    return cpus;
}

static sluice_status note_cpus(const sluice_call *call) {
    **(cpu_mask *const *)call->arguments = thread_cpus();
    return SLUICE_OK;
}

static cpu_mask cpus_of_a_body(sluice_context *context) {
    static const sluice_operation operation = {.name = "note", .cpu = note_cpus};
    cpu_mask cpus = {0};
    cpu_mask *where = &cpus;
    sluice_sequence *sequence = NULL;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    sluice_submit(sequence, &(sluice_task){.operation = &operation,
                                           .arguments = &where,
                                           .argument_bytes = sizeof(cpu_mask *)});
    ASSERT_OK(sluice_sequence_destroy(sequence));
    return cpus;
}

static int64_t sum_over_ranks(int64_t value) {
    ASSERT_OK(sluice_ranks_reduce(world, SLUICE_SUM, SLUICE_I64, &value, 1));
    return value;
}

static void bodies_run_on_disjoint_shares_of_all_that_the_launcher_has(void) {
    const int ranks = sluice_ranks_count(world);
    const cpu_mask before = thread_cpus();
    const cpu_mask job = process_cpus(getppid());
    sluice_settings settings = shared_settings();
    CU_ASSERT_EQUAL(settings.node_ranks, ranks);
    sluice_context *context = NULL;
    ASSERT_OK(sluice_context_create(&settings, &context));
    const cpu_mask own = cpus_of_a_body(context);
    const cpu_mask after = thread_cpus();
    CU_ASSERT(cpus_equal(&before, &after));

    cpu_mask *each = calloc((size_t)ranks, sizeof *each);
    ASSERT_OK(sluice_ranks_gather(world, &own, sizeof own, each));
    cpu_mask together = {0};
    for (int rank = 0; rank < ranks; rank++)
        together = cpus_with(&together, &each[rank]);
    free(each);
    CU_ASSERT(cpus_equal(&together, &job));
    if (ranks <= cpus_count(&job))
        CU_ASSERT_EQUAL(sum_over_ranks(cpus_count(&own)), cpus_count(&job));
    CU_ASSERT(sum_over_ranks(sluice_device_describe(context, 0).cores) <=
              most(ranks, cpus_count(&job)));

    sluice_context_bind_thread(context);
    sluice_context_destroy(context);
    settings.node_ranks = 1;
    settings.node_rank = 0;
    ASSERT_OK(sluice_context_create(&settings, &context));
    const cpu_mask alone = cpus_of_a_body(context);
    CU_ASSERT(cpus_equal(&alone, &job));
    sluice_context_destroy(context);
    thread_bind(pthread_self(), &before);
}

/* A thread has the name of the one that started it, so these include OpenBLAS's new ones. */
static size_t count_sluices_threads(const cpu_mask *within) {
    glob_t names;
    CU_ASSERT_EQUAL_FATAL(glob("/proc/self/task/*/comm", 0, NULL, &names), 0);
    size_t count = 0;
    for (size_t i = 0; i < names.gl_pathc; i++) {
        char name[sizeof "sluice"] = "";
        FILE *file = fopen(names.gl_pathv[i], "re");
        bool is_sluices = file && fgets(name, sizeof name, file) && strcmp(name, "sluice") == 0;
        if (file)
            fclose(file);
        if (!is_sluices)
            continue;
        cpu_mask cpus =
            process_cpus((pid_t)strtol(names.gl_pathv[i] + strlen("/proc/self/task/"), NULL, 10));
        cpus = cpus_with(&cpus, within);
        CU_ASSERT(cpus_equal(&cpus, within));
        count++;
    }
    globfree(&names);
    return count;
}

static void a_product_uses_the_share_and_leaves_openblas_as_it_was(void) {
    enum { ORDER = 256 };
    static double a[ORDER * ORDER], c[ORDER * ORDER];
    void *openblas = dlopen("libopenblas.so.0", RTLD_NOW);
    CU_ASSERT_PTR_NOT_NULL_FATAL(openblas);
    int (*threads)(void) = NULL, (*kind_of_threads)(void) = NULL;
    *(void **)&threads = dlsym(openblas, "openblas_get_num_threads");
    *(void **)&kind_of_threads = dlsym(openblas, "openblas_get_parallel");
    const int before = threads();
    sluice_settings settings = shared_settings();
    settings.devices = "cpu";
    sluice_context *context = NULL;
    ASSERT_OK(sluice_context_create(&settings, &context));
    for (int i = 0; i < ORDER * ORDER; i++)
        a[i] = 1;
    ASSERT_OK(sluice_dgemm(context, SLUICE_COL_MAJOR, SLUICE_NO_TRANS, SLUICE_NO_TRANS, ORDER,
                           ORDER, ORDER, 1, a, ORDER, a, ORDER, 0, c, ORDER));
    CU_ASSERT_EQUAL(c[ORDER * ORDER - 1], ORDER);
    CU_ASSERT_EQUAL(threads(), before);
    const cpu_mask share = cpus_of_a_body(context);
    size_t started = count_sluices_threads(&share);
    if (before == 1 && kind_of_threads() != 0 && sluice_device_describe(context, 0).cores > 1)
        CU_ASSERT(started > 1);
    sluice_context_destroy(context);
}

static void budgets_are_for_the_node(void) {
    const int ranks = sluice_ranks_count(world);
    sluice_settings settings = shared_settings();
    sluice_context *context = NULL;
    ASSERT_OK(sluice_context_create(&settings, &context));
    sluice_context_open_cards(context);
    CU_ASSERT(sum_over_ranks(sluice_device_describe(context, 0).budget) <=
              machine_read_limits("", 1).memory / 2);
    sluice_device_info card = sluice_device_describe(context, 1);
    if (card.kind == SLUICE_CUDA && strcmp(devices, "auto") != 0) {
        CU_ASSERT(sum_over_ranks(card.budget) < card.total_memory);
        CU_ASSERT(card.movers <= most(2, sluice_device_describe(context, 0).cores - 1));
    }
    sluice_context_destroy(context);

    settings.host_memory = settings.device_memory = 60 * MIB;
    ASSERT_OK(sluice_context_create(&settings, &context));
    CU_ASSERT_EQUAL(sluice_device_describe(context, 0).budget, 60 * MIB / ranks);
    card = sluice_device_describe(context, 1);
    if (card.computes)
        CU_ASSERT_EQUAL(card.budget, 60 * MIB / (card.kind == SLUICE_CUDA ? ranks : 1));
    CU_ASSERT_EQUAL(sluice_budget_for(context, 0, MIB), 2 * MIB * ranks);
    sluice_context_destroy(context);
}

/* As a wrapper does, each rank starts a child with its list of cards. Ranks 0 and 1 overlap. */
static void a_wrappers_lists_show_which_ranks_share_cards(void) {
    const int rank = sluice_ranks_index(world);
    char list[32];
    snprintf(list, sizeof list, "%d,%d", 10 + rank, rank < 2 ? 1 : rank);
    setenv("CUDA_VISIBLE_DEVICES", list, 1);
    FILE *child = popen("while echo; do :; done", "re"); // NOLINT(cert-env33-c)
    CU_ASSERT_FATAL(child && fgetc(child) == '\n');
    ASSERT_OK(sluice_ranks_agree(world, SLUICE_OK));
    sluice_settings settings = shared_settings();
    node_launch launch = launch_of(&settings);
    bool is_apart[MOST_NODE_RANKS];
    launch_find_ranks_apart(&launch, 2, is_apart);
    for (int other = 0; other < launch.ranks; other++)
        CU_ASSERT_EQUAL(is_apart[other], other != rank && (other >= 2 || rank >= 2));
    ASSERT_OK(sluice_ranks_agree(world, SLUICE_OK));
    pclose(child);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(a_product_uses_the_share_and_leaves_openblas_as_it_was),
        TEST_CASE(bodies_run_on_disjoint_shares_of_all_that_the_launcher_has),
        TEST_CASE(budgets_are_for_the_node),
        TEST_CASE(a_wrappers_lists_show_which_ranks_share_cards)};
    devices = devices_to_test(argc, argv);
    return run_on_ranks(&world, cases, sizeof cases / sizeof *cases);
}
