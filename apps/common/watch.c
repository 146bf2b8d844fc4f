#include "watch.h"

#include "deadline.h"
#include "digest.h"
#include "side_thread.h"

#include <blame_rank.h>
#include <math.h>
#include <out_of_memory.h>
#include <signal.h>
#include <sluice/monitor.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Seconds. The first waits a little for the others to fail too, which shows that no one rank is to
 * blame. */
static const double shortest_nap = 2e-4, longest_nap = 0.02, wait_for_echoes = 0.3;
enum { SECONDS_FOR_ANSWER = 5, SECONDS_FOR_LAUNCHER = 1 };

enum { AT_WORK = -1 };

/* Both are short, so that MPI sends them without waiting for the receiver. */
typedef struct {
    advance so_far;
    int64_t exit_status; /* or AT_WORK */
    uint64_t text_digest;
} notice;

typedef struct {
    int exit_status; /* or AT_WORK */
    int speaker;
    int is_general; /* all have failed alike */
} verdict;

static struct {
    const world_calls *mpi;
    sluice_ranks *job, *all_jobs;
    void (*release_others)(void);
    int index, count;
    side_thread thread;
    sem_t news;
    void (*_Atomic tidy)(void);
    atomic_bool is_on, has_failure, is_finished, is_over;
    atomic_int failure;  /* this rank's exit status, once `text` is whole */
    atomic_bool is_told; /* why the job has failed */
    atomic_int exit_status;
    char text[MAX_FAILURE_TEXT];
    pthread_mutex_t lock; /* of the next two */
    advance own;
    notice *notices; /* the latest from each rank, which only the first hears */
    notice last_sent;
    int first_to_fail;
    double failed_at;
} watch = {
    .lock = PTHREAD_MUTEX_INITIALIZER, .last_sent.exit_status = AT_WORK, .first_to_fail = -1};

bool watch_fail(int exit_status, const char *text) {
    if (watch.is_over) /* the launcher is clearing up after a rank that has ended sooner */
        _exit(watch.exit_status);
    if (watch.is_on && !atomic_exchange(&watch.has_failure, true)) {
        memcpy(watch.text, text, strnlen(text, sizeof watch.text - 1));
        watch.failure = exit_status;
        sem_post(&watch.news);
    }
    return watch.is_on;
}

bool watch_has_failure(void) {
    return watch.has_failure;
}

void watch_tidy_with(void (*tidy)(void)) {
    watch.tidy = tidy;
}

advance watch_add_up(advance own) {
    if (!watch.is_on)
        return own;
    pthread_mutex_lock(&watch.lock);
    watch.own = own;
    for (int rank = 1; rank < watch.count; rank++) {
        own.done += watch.notices[rank].so_far.done;
        own.bytes_read += watch.notices[rank].so_far.bytes_read;
    }
    pthread_mutex_unlock(&watch.lock);
    return own;
}

static notice own_notice(void) {
    pthread_mutex_lock(&watch.lock);
    notice own = {watch.own, watch.is_finished ? EXIT_SUCCESS : AT_WORK, 0};
    pthread_mutex_unlock(&watch.lock);
    int failure = watch.failure; /* read second, since a rank fails before it finishes */
    if (failure) {
        own.exit_status = failure;
        own.text_digest = digest_add(EMPTY_DIGEST, watch.text);
    }
    return own;
}

/* A rank is dead, and the launcher has left the others running. A signal is likely to have reached
 * them all, so the first tells of it, or the second if the first has not answered. */
static void give_up(int alarm_signal) {
    (void)alarm_signal;
    if (!watch.is_told && (watch.exit_status < SIGNALLED || watch.index < 2))
        tell_at_once(watch.text);
    _exit(watch.exit_status);
}

static void end_soon_with(int exit_status) {
    watch.exit_status = exit_status;
    signal(SIGALRM, give_up);
    alarm(SECONDS_FOR_ANSWER);
}

static sluice_status send_to(int peer, void *data, int64_t bytes) {
    return sluice_ranks_exchange(watch.job, &(sluice_message){peer, data, bytes}, 1, NULL, 0);
}

static sluice_status receive_from(int peer, void *data, int64_t bytes) {
    return sluice_ranks_exchange(watch.job, NULL, 0, &(sluice_message){peer, data, bytes}, 1);
}

static void take_notice(int rank, notice given) {
    pthread_mutex_lock(&watch.lock);
    watch.notices[rank] = given;
    pthread_mutex_unlock(&watch.lock);
    if (given.exit_status > 0 && watch.first_to_fail < 0) {
        watch.first_to_fail = rank;
        watch.failed_at = sluice_seconds();
    }
}

static verdict judge(void) {
    int speaker = watch.first_to_fail, at_work = 0, alike = 0;
    for (const notice *given = watch.notices; given < watch.notices + watch.count; given++) {
        at_work += given->exit_status == AT_WORK;
        alike += given->exit_status == EXIT_SUCCESS ||
                 (speaker >= 0 && given->text_digest == watch.notices[speaker].text_digest);
    }
    if (at_work && (speaker < 0 || sluice_seconds() - watch.failed_at < wait_for_echoes))
        return (verdict){.exit_status = AT_WORK};
    if (speaker < 0)
        return (verdict){.exit_status = EXIT_SUCCESS};
    return (verdict){(int)watch.notices[speaker].exit_status, speaker, alike == watch.count};
}

static sluice_status hear_others(notice own, verdict *given) {
    for (int rank = watch.mpi->sender(watch.job); rank >= 0; rank = watch.mpi->sender(watch.job)) {
        notice heard;
        SLUICE_TRY(receive_from(rank, &heard, sizeof heard));
        take_notice(rank, heard);
    }
    take_notice(0, own);
    *given = judge();
    return SLUICE_OK;
}

static sluice_status tell_first(notice own, verdict *given) {
    notice *last = &watch.last_sent;
    if (own.exit_status != last->exit_status || own.so_far.done != last->so_far.done ||
        own.so_far.bytes_read != last->so_far.bytes_read) {
        *last = own;
        SLUICE_TRY(send_to(0, &own, sizeof own));
    }
    return watch.mpi->sender(watch.job) < 0 ? SLUICE_OK : receive_from(0, given, sizeof *given);
}

static sluice_status await_verdict(verdict *given) {
    for (double nap = shortest_nap;;) {
        notice own = own_notice();
        if (own.exit_status > 0 && !watch.exit_status)
            end_soon_with((int)own.exit_status);
        SLUICE_TRY(watch.index == 0 ? hear_others(own, given) : tell_first(own, given));
        if (given->exit_status != AT_WORK)
            return SLUICE_OK;
        nap = is_posted_within(&watch.news, nap) ? shortest_nap : fmin(1.2 * nap, longest_nap);
    }
}

static void speak(bool is_general) {
    char blamed[sizeof watch.text + BLAME_BYTES];
    blame_rank(watch.job, watch.text, blamed, sizeof blamed);
    dprintf(STDERR_FILENO, "%s", is_general ? watch.text : blamed);
}

static void carry_out(const verdict *given) {
    watch.has_failure = true;
    void (*tidy)(void) = watch.tidy;
    if (tidy)
        tidy();
    watch.is_told = true;
    end_soon_with(given->exit_status);
    if (given->speaker == watch.index && watch.text[0])
        speak(given->is_general);
}

/* No rank ends before all have tidied up and the other jobs are over, since a launcher answers the
 * first failure that it sees by killing every task. */
static sluice_status see_job_out(bool *is_orderly) {
    verdict given = {.exit_status = AT_WORK};
    SLUICE_TRY(await_verdict(&given));
    if (given.exit_status != EXIT_SUCCESS)
        carry_out(&given);
    for (int rank = 1; watch.index == 0 && rank < watch.count; rank++)
        SLUICE_TRY(send_to(rank, &given, sizeof given));
    SLUICE_TRY(sluice_ranks_agree(watch.job, SLUICE_OK));
    alarm(0);
    watch.exit_status = given.exit_status;
    watch.release_others();
    SLUICE_TRY(sluice_ranks_agree(watch.all_jobs, SLUICE_OK));
    int32_t all_finished = watch.is_finished;
    SLUICE_TRY(sluice_ranks_reduce(watch.all_jobs ? watch.all_jobs : watch.job, SLUICE_LEAST,
                                   SLUICE_I32, &all_finished, 1));
    *is_orderly = all_finished;
    return SLUICE_OK;
}

static sluice_status keep_watch(void *unused) {
    (void)unused;
    bool is_orderly = false;
    if (see_job_out(&is_orderly) != SLUICE_OK && !watch.is_told) {
        char text[MAX_FAILURE_TEXT];
        snprintf(text, sizeof text, "%s\n", sluice_last_error());
        watch_fail(EXIT_FAILURE, text);
        carry_out(&(verdict){watch.failure ? watch.failure : EXIT_FAILURE, watch.index, false});
    }
    if (is_orderly)
        return SLUICE_OK;
    if (watch.exit_status == EXIT_SUCCESS) /* the launcher is to see the failure first */
        sleep(SECONDS_FOR_LAUNCHER);
    _exit(watch.exit_status);
}

sluice_status watch_start(const world_calls *mpi, sluice_ranks *job, sluice_ranks *all_jobs,
                          void (*release_others)(void)) {
    watch.mpi = mpi;
    watch.job = job;
    watch.all_jobs = all_jobs;
    watch.release_others = release_others;
    watch.index = sluice_ranks_index(job);
    watch.count = sluice_ranks_count(job);
    watch.notices = calloc((size_t)watch.count, sizeof *watch.notices);
    if (!watch.notices)
        return out_of_memory();
    for (int rank = 0; rank < watch.count; rank++)
        watch.notices[rank].exit_status = AT_WORK;
    sem_init(&watch.news, 0, 0);
    SLUICE_TRY(side_thread_start(&watch.thread, keep_watch, NULL));
    watch.is_on = true;
    return SLUICE_OK;
}

int watch_finish(void) {
    watch.is_finished = true;
    sem_post(&watch.news);
    side_thread_join(SLUICE_OK, &watch.thread);
    watch.is_over = true;
    sluice_ranks_destroy(watch.job);
    sluice_ranks_destroy(watch.all_jobs);
    free(watch.notices);
    return watch.exit_status;
}
