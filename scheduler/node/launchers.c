#include "launchers.h"

#include "../base/box.h"
#include "../base/threads.h"

#include <dirent.h>
#include <processes.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

typedef enum { OPEN_MPI, HYDRA, SLURM, NO_LAUNCHER } launcher_kind;

/* Slurm is last, since mpirun starts its daemons as a step, whose variables the ranks inherit. */
static const char *const rank_variables[] = {[OPEN_MPI] = "OMPI_COMM_WORLD_LOCAL_RANK",
                                             [HYDRA] = "MPI_LOCALRANKID",
                                             [SLURM] = "SLURM_LOCALID"};

/* -1 unless the text is a whole number. */
static long number_in(const char *text) {
    char *rest = NULL;
    long number = text ? strtol(text, &rest, 10) : -1;
    return text && rest != text && !*rest ? number : -1;
}

/* The list is such as "2(x3),1": two tasks on each of three nodes, then one. */
static long slurm_tasks_here(void) {
    if (getenv("SLURM_PTY_PORT") && (isatty(STDIN_FILENO) || isatty(STDERR_FILENO)))
        return -1; /* the shell of srun --pty, whose other tasks have ended */
    const char *list = getenv("SLURM_STEP_TASKS_PER_NODE");
    for (long node = number_in(getenv("SLURM_NODEID")); list && node >= 0;) {
        char *rest = NULL;
        long tasks = strtol(list, &rest, 10);
        long nodes = strncmp(rest, "(x", 2) == 0 ? strtol(rest + 2, NULL, 10) : 1;
        if (nodes < 1 || node < nodes)
            return tasks;
        node -= nodes;
        list = strchr(rest, ',') ? strchr(rest, ',') + 1 : NULL;
    }
    return -1;
}

static launcher_kind find_launcher(sluice_settings *settings) {
    const long counts[] = {[OPEN_MPI] = number_in(getenv("OMPI_COMM_WORLD_LOCAL_SIZE")),
                           [HYDRA] = number_in(getenv("MPI_LOCALNRANKS")),
                           [SLURM] = slurm_tasks_here()};
    for (launcher_kind kind = OPEN_MPI; kind < NO_LAUNCHER; kind++) {
        long rank = number_in(getenv(rank_variables[kind]));
        if (rank >= 0 && rank < counts[kind] && counts[kind] <= MOST_NODE_RANKS) {
            settings->node_ranks = (int)counts[kind];
            settings->node_rank = (int)rank;
            return kind;
        }
    }
    return NO_LAUNCHER;
}

void sluice_settings_share_node(sluice_settings *settings) {
    find_launcher(settings);
}

static launcher_kind launcher_here(void) {
    return find_launcher(&(sluice_settings){0});
}

static bool any_is_set(const char *const *variables) {
    while (*variables && !getenv(*variables))
        variables++;
    return *variables != NULL;
}

static void read_open_mpi_policies(node_launch *launch) {
    static const char *const bindings[] = {"OMPI_MCA_hwloc_base_binding_policy",
                                           "OMPI_MCA_hwloc_base_bind_to_core",
                                           "OMPI_MCA_hwloc_base_bind_to_socket",
                                           "OMPI_MCA_hwloc_base_cpu_set",
                                           "OMPI_MCA_hwloc_base_cpu_list",
                                           "OMPI_MCA_rmaps_base_cpus_per_rank",
                                           "OMPI_MCA_rmaps_rank_file_path",
                                           "OMPI_MCA_orte_rankfile",
                                           NULL};
    const char *map_by = getenv("OMPI_MCA_rmaps_base_mapping_policy");
    launch->binds_unasked = !any_is_set(bindings) && !(map_by && strcasestr(map_by, "pe="));
    launch->deals_by_socket = !map_by || strncasecmp(map_by, "socket", strlen("socket")) == 0;
}

/* The nearest ancestor that was started without the variable, or 0 if none can be seen. */
static pid_t process_that_set(const char *variable) {
    for (pid_t process = getppid();; process = process_parent(process)) {
        process_words environment = process_read(process, "environ");
        bool has_it = process_variable(&environment, variable) != NULL;
        free(environment.text);
        if (!has_it)
            return process;
    }
}

static node_launch first_seen;

static void look_at_launch(void) {
    launcher_kind kind = launcher_here();
    first_seen.own = first_seen.launcher = thread_cpus();
    if (kind == NO_LAUNCHER)
        return;
    cpu_mask *cpus = &first_seen.launcher;
    pid_t launcher = process_that_set(rank_variables[kind]);
    if (launcher == 0 || sched_getaffinity(launcher, sizeof *cpus, cpus->sets) != 0)
        memset(cpus, UINT8_MAX, sizeof *cpus); /* outside a container: only the cgroup limits it */
    if (kind == OPEN_MPI)
        read_open_mpi_policies(&first_seen);
}

node_launch launch_of(const sluice_settings *settings) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_at_launch);
    node_launch launch = first_seen;
    launch.ranks = settings->node_ranks;
    launch.rank = settings->node_rank;
    launch.masks = launcher_here() == SLURM ? getenv("SLURM_CPU_BIND_LIST") : NULL;
    return launch;
}

/* In a cgroup for each task, every task calls its own card 0, so only counts can tell. */
static bool slurm_gave_own_cards(int ranks, int cards) {
    const char *each = getenv("SLURM_GPUS_PER_TASK"); /* "2" or "a100:2" */
    if (each && strrchr(each, ':'))
        each = strrchr(each, ':') + 1;
    return cards <= number_in(each) ||
           (long)cards * ranks <= number_in(getenv("SLURM_GPUS_ON_NODE"));
}

static bool lists_meet(const char *first, const char *second) {
    for (const char *a = first; *a; a += strcspn(a, ","), a += *a == ',')
        for (const char *b = second; *b; b += strcspn(b, ","), b += *b == ',')
            if (strcspn(a, ",") == strcspn(b, ",") && strncmp(a, b, strcspn(a, ",")) == 0)
                return true;
    return false;
}

static bool descends_from(pid_t process, pid_t ancestor) {
    while (process > 0 && process != ancestor)
        process = process_parent(process);
    return process > 0;
}

/* A wrapper may give each rank its own cards, or all of them the same, and only the other ranks'
 * variables show which. One that has yet to start counts as sharing. */
static void find_other_lists(const node_launch *launch, const char *rank_variable, bool *is_apart) {
    static const char list_variable[] = "CUDA_VISIBLE_DEVICES";
    const char *own_list = getenv(list_variable);
    DIR *processes = own_list ? opendir("/proc") : NULL;
    if (!processes)
        return;
    pid_t launcher = process_that_set(rank_variable);
    for (const struct dirent *next; (next = readdir(processes));) {
        pid_t process = (pid_t)number_in(next->d_name);
        if (!descends_from(process, launcher))
            continue;
        process_words environment = process_read(process, "environ");
        const char *list = process_variable(&environment, list_variable);
        long rank = number_in(process_variable(&environment, rank_variable));
        if (rank >= 0 && rank < launch->ranks && list && !lists_meet(own_list, list))
            is_apart[rank] = true;
        free(environment.text);
    }
    closedir(processes);
}

void launch_find_ranks_apart(const node_launch *launch, int cards, bool *is_apart) {
    launcher_kind kind = launcher_here();
    bool all_are = kind == SLURM && slurm_gave_own_cards(launch->ranks, cards);
    for (int rank = 0; rank < launch->ranks; rank++)
        is_apart[rank] = all_are;
    if (kind != NO_LAUNCHER && !all_are)
        find_other_lists(launch, rank_variables[kind], is_apart);
    is_apart[launch->rank] = false;
}
