#include "launch.h"

#include "deadline.h"
#include "digest.h"
#include "launcher.h"
#include "program.h"
#include "side_thread.h"
#include "watch.h"

#include <dlfcn.h>
#include <limits.h>
#include <out_of_memory.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    const world_calls *mpi;
    sluice_ranks *all_jobs; /* NULL unless there are several */
    sluice_ranks *job;
    int first_of_job; /* among all that were started */
    bool is_watched, is_kept_to_first;
    atomic_bool has_claimed;
    char why_alone[PATH_MAX];
} launch;

sluice_ranks *launch_ranks(void) {
    return sluice_ranks_count(launch.job) > 1 && !launch.is_kept_to_first ? launch.job : NULL;
}

const char *launch_why_alone(void) {
    return launch.why_alone[0] ? launch.why_alone : NULL;
}

void launch_keep_to_first_rank(const char *what) {
    if (!launch_ranks())
        return;
    if (sluice_ranks_index(launch.job) > 0)
        exit(EXIT_SUCCESS); /* which sleeps until the job's end */
    print_message("%s does not spread over ranks, so it runs on the first alone", what);
    launch.is_kept_to_first = true;
}

void launch_share_node(sluice_settings *settings) {
    sluice_settings_share_node(settings);
    if (launch.is_kept_to_first && !launch.all_jobs) {
        settings->node_ranks = 1;
        settings->node_rank = 0;
    }
}

/* How many words at `word` say what this rank has to work with, and not what it is to do. */
static int resource_words(const char *word) {
    static const char *const options[] = {"--devices", "--device-memory", "--host-memory"};
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strlen(options[i]) == length && strncmp(word, options[i], length) == 0)
            return word[length] ? 1 : 2;
    return 0;
}

static uint64_t digest_of_command(int argc, char **argv) {
    static const char *const variables[] = {"SLUICE_TILE", "SLUICE_REPRODUCIBLE", "SLUICE_MATH",
                                            "SLUICE_VERIFY"};
    char folder[PATH_MAX];
    uint64_t digest = digest_add(EMPTY_DIGEST, getcwd(folder, sizeof folder) ? folder : "");
    digest = digest_add(digest, sluice_version());
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        digest = digest_add(digest, value ? value : "");
    }
    for (int i = 1; i < argc;) {
        int skipped = resource_words(argv[i]);
        if (!skipped)
            digest = digest_add(digest, argv[i++]);
        i += skipped;
    }
    return digest;
}

/* Takes `world` over. */
static sluice_status form_jobs(sluice_ranks *world, uint64_t command) {
    int count = sluice_ranks_count(world), alike = 0;
    uint64_t *commands = calloc((size_t)count, sizeof *commands);
    if (!commands)
        return out_of_memory();
    sluice_status status = sluice_ranks_gather(world, &command, sizeof command, commands);
    for (int rank = count - 1; rank >= 0; rank--)
        if (commands[rank] == command) {
            launch.first_of_job = rank;
            alike++;
        }
    free(commands);
    SLUICE_TRY(status);
    launch.job = world;
    if (alike == count)
        return SLUICE_OK;
    launch.all_jobs = world;
    return sluice_ranks_split(world, launch.first_of_job, &launch.job);
}

/* Other jobs wait for every rank's claim. */
static void claim_nothing(void) {
    launch_claim((const char *[MAX_CLAIMS]){NULL});
}

static sluice_status start_watch(void) {
    sluice_ranks *job = NULL, *all_jobs = NULL;
    /* Splitting is how the watch gets ranks of its own. */
    SLUICE_TRY(sluice_ranks_split(launch.all_jobs ? launch.all_jobs : launch.job,
                                  launch.first_of_job, &job));
    SLUICE_TRY(sluice_ranks_split(launch.all_jobs, 0, &all_jobs));
    SLUICE_TRY(watch_start(launch.mpi, job, all_jobs, claim_nothing));
    launch.is_watched = true;
    return SLUICE_OK;
}

/* Open MPI's components look for its symbols among the global ones. */
static sluice_status load_mpi(void) {
#ifdef SLUICE_HAS_MPI
    void *library = dlopen("libsluice_mpi.so.0", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        return REFUSAL("MPI cannot be loaded (%s); put its folder in LD_LIBRARY_PATH", dlerror());
    __typeof__(sluice_mpi_world) *find = NULL;
    *(void **)&find = dlsym(library, "sluice_mpi_world");
    launch.mpi = find();
    return SLUICE_OK;
#else
    return REFUSAL("Sluice was built without MPI; install MPI and build it again");
#endif
}

static sluice_status warn_if_kept_waiting(void *has_joined) {
    const double long_wait = 60;
    if (!is_posted_within(has_joined, long_wait))
        print_message("warning: still waiting for the other tasks to join; if some never start "
                      "this program, set SLUICE_MPI=0");
    return SLUICE_OK;
}

static sluice_status join_world(const launcher *found, sluice_ranks **world) {
    sem_t has_joined;
    sem_init(&has_joined, 0, 0);
    side_thread waiting = {0};
    if (found->task == 0)
        SLUICE_TRY(side_thread_start(&waiting, warn_if_kept_waiting, &has_joined));
    sluice_status status = launch.mpi->join(world);
    sem_post(&has_joined);
    return side_thread_join(status, &waiting);
}

static sluice_status stay_alone(const launcher *found, const char *why) {
    snprintf(launch.why_alone, sizeof launch.why_alone,
             "each task runs alone and does all of its work, since %s", why);
    if (found->is_direct && found->task == 0 && found->tasks > 1)
        print_message("warning: %s", launch.why_alone);
    return SLUICE_OK;
}

sluice_status launch_join(int argc, char **argv) {
    const launcher found = launcher_find(argc, argv);
    const char *wish = getenv("SLUICE_MPI");
    bool is_forced = wish && wish[0];
    if (found.tasks == 1 || (is_forced && strcmp(wish, "0") == 0))
        return SLUICE_OK;
    if (is_forced && strcmp(wish, "1") != 0)
        return REFUSAL("SLUICE_MPI is '%s'; give 1 to join the tasks, or 0 to run each alone",
                       wish);
    if (!is_forced && !found.offers_mpi)
        return stay_alone(&found, "srun offers them no MPI; use srun --mpi=pmix, or mpirun");
    if (!is_forced && !found.is_direct)
        return stay_alone(&found, "a script or another program started it; to join them in one "
                                  "job, start it with exec, or set SLUICE_MPI=1");
    if (load_mpi() != SLUICE_OK)
        return is_forced ? explain("SLUICE_MPI=1", SLUICE_ERROR_INPUT)
                         : stay_alone(&found, sluice_last_error());
    sluice_ranks *world = NULL;
    SLUICE_TRY(join_world(&found, &world));
    if (sluice_ranks_count(world) == 1) {
        sluice_ranks_destroy(world);
        launch.mpi->leave();
        return stay_alone(&found, "the launcher does not suit the MPI that Sluice was built with; "
                                  "use that MPI's mpirun, or another --mpi for srun");
    }
    SLUICE_TRY(form_jobs(world, digest_of_command(argc, argv)));
    SLUICE_TRY(start_watch());
    if (sluice_ranks_index(launch.job) > 0 && !freopen("/dev/null", "w", stdout))
        return sluice_fail(SLUICE_ERROR_IO, "cannot open /dev/null");
    return SLUICE_OK;
}

/* The folder's inode tells apart the local disks of different nodes. 0 for no file. */
static uint64_t digest_of_destination(const char *path) {
    char whole[PATH_MAX], folder[PATH_MAX], place[PATH_MAX];
    if (!path)
        return 0;
    if (realpath(path, whole))
        path = whole;
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(path) - path), path);
    struct stat found;
    if (!realpath(folder, place) || stat(place, &found) != 0)
        return 0;
    return digest_add(digest_add(EMPTY_DIGEST + found.st_ino, place), basename(path));
}

typedef struct {
    int64_t job;
    uint64_t files[MAX_CLAIMS];
} claim;

/* The first rank of the lowest other job that claims `file`, or -1. */
static int rival_for(uint64_t file, const claim *claims) {
    for (int rank = 0; file && rank < sluice_ranks_count(launch.all_jobs); rank++)
        for (int i = 0; i < MAX_CLAIMS; i++)
            if (claims[rank].job != launch.first_of_job && claims[rank].files[i] == file)
                return (int)claims[rank].job;
    return -1;
}

sluice_status launch_claim(const char *const paths[MAX_CLAIMS]) {
    if (!launch.all_jobs)
        return SLUICE_OK;
    if (atomic_exchange(&launch.has_claimed, true))
        return watch_has_failure() ? REFUSAL("the job has failed") : SLUICE_OK;
    claim own = {.job = launch.first_of_job};
    for (int i = 0; i < MAX_CLAIMS; i++)
        own.files[i] = digest_of_destination(paths[i]);
    claim *claims = calloc((size_t)sluice_ranks_count(launch.all_jobs), sizeof *claims);
    if (!claims)
        return out_of_memory();
    sluice_status status = sluice_ranks_gather(launch.all_jobs, &own, sizeof own, claims);
    for (int i = 0; i < MAX_CLAIMS && status == SLUICE_OK; i++) {
        int rival = rival_for(own.files[i], claims);
        if (rival < 0)
            continue;
        if (rival < launch.first_of_job) /* that job says why */
            watch_fail(EXIT_BAD_INPUT, "");
        status = REFUSAL("ranks %d and %d would both write %s, but are separate jobs: their "
                         "arguments, working folders, or SLUICE_TILE, SLUICE_REPRODUCIBLE, "
                         "SLUICE_MATH or SLUICE_VERIFY differ; make these the same, or give each "
                         "job its own file",
                         launch.first_of_job, rival, paths[i]);
    }
    free(claims);
    return status;
}

int launch_leave(int exit_status) {
    if (!launch.is_watched)
        return exit_status;
    if (exit_status != EXIT_SUCCESS)
        watch_fail(exit_status, "");
    exit_status = watch_finish();
    sluice_ranks_destroy(launch.job);
    sluice_ranks_destroy(launch.all_jobs);
    launch.mpi->leave();
    return exit_status;
}
