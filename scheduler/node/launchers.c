/* What a launcher's variables say about the ranks on this node. */
#include <limits.h>
#include <sluice/context.h>
#include <stdlib.h>
#include <string.h>

/* -1 unless the variable is a whole number. */
static long number_in(const char *variable) {
    const char *text = getenv(variable);
    char *rest = NULL;
    long number = text ? strtol(text, &rest, 10) : -1;
    return text && rest != text && !*rest ? number : -1;
}

/* The list is such as "2(x3),1": two tasks on each of three nodes, then one. */
static long slurm_tasks_here(void) {
    const char *list = getenv("SLURM_STEP_TASKS_PER_NODE");
    for (long node = number_in("SLURM_NODEID"); list && node >= 0;) {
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

static bool take(sluice_settings *settings, long ranks, const char *rank_variable) {
    long rank = number_in(rank_variable);
    if (rank < 0 || rank >= ranks || ranks > INT_MAX)
        return false;
    settings->node_ranks = (int)ranks;
    settings->node_rank = (int)rank;
    return true;
}

/* Slurm is last, since mpirun starts its daemons as a step, whose variables the ranks inherit. */
void sluice_settings_share_node(sluice_settings *settings) {
    if (!take(settings, number_in("OMPI_COMM_WORLD_LOCAL_SIZE"), "OMPI_COMM_WORLD_LOCAL_RANK") &&
        !take(settings, number_in("MPI_LOCALNRANKS"), "MPI_LOCALRANKID"))
        take(settings, slurm_tasks_here(), "SLURM_LOCALID");
}
