#include "choice.h"

#include "shape.h"

#include <element_types.h>
#include <math.h>
#include <pthread.h>

enum { HISTORY_BITS = 12 };

static const double card_start_seconds = 0.4;
/* No card does better than these, so shorter calls need no forecast. */
static const double least_card_seconds = 4e-4;
static const double best_link_rate = 60e9;
/* In f64. On the high side, so that a host that has not been measured gets the close calls. */
static const double core_flop_rate = 50e9;
static const double margin = 1.15;
static const double margin_over_a_guess = 1.5;
/* The loser is looked at again after this many times its own time has gone by on the winner. */
static const double patience = 100;
static const double hopeless_ratio = 4;

/* Seconds for each operation. The better of two runs counts, since one may have met a cold start
 * or a busy machine. */
typedef struct {
    double latest, earlier; /* 0 if unknown */
    double seconds_passed_over;
} pace;

typedef struct {
    uint64_t kind;
    pace host, card;
    double best_host_rate;
} history;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static history histories[1 << HISTORY_BITS];
static double best_host_rate[SLUICE_GETRS + 1][SLUICE_C128 + 1];
static double seconds_a_card_could_take; /* spent on the host so far */
static bool cards_are_started;
static int jobs_on_card;
static double card_backlog_seconds;

static void reset_in_child(void) {
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    seconds_a_card_could_take = 0;
    jobs_on_card = 0;
    card_backlog_seconds = 0;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, reset_in_child);
}

/* Four classes for each doubling. */
static uint64_t size_class(int64_t size) {
    uint64_t halvings = 0;
    for (; size >= 8; size /= 2)
        halvings++;
    return 4 * halvings + (uint64_t)size;
}

uint64_t job_kind(const sluice_blas_call *call, uintptr_t host) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    call_shape shape = shape_of(call);
    uint64_t sizes = size_class(shape.m) << 16 | size_class(shape.n) << 8 | size_class(shape.k);
    return (host * golden_ratio + sizes) * golden_ratio;
}

/* A kind that takes another's slot starts afresh. */
static history *lock_history(const job *work) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&mutex);
    history *past = &histories[work->kind >> (64 - HISTORY_BITS)];
    if (past->kind != work->kind)
        *past = (history){.kind = work->kind};
    return past;
}

static double expected_seconds(const pace *side, const job *work) {
    return work->flops * (side->latest < side->earlier ? side->latest : side->earlier);
}

static double guessed_host_seconds(const job *work) {
    double assumed = core_flop_rate * work->host_threads * (is_single(work->type) ? 2 : 1);
    double seen = best_host_rate[work->routine][work->type];
    return work->flops / (seen > assumed ? seen : assumed);
}

static bool card_could_beat(const job *work, double seconds) {
    return seconds > least_card_seconds + work->bytes / best_link_rate;
}

static verdict decide(const history *past, const job *work) {
    double guess = guessed_host_seconds(work);
    bool is_measured = past->host.latest > 0;
    double host = is_measured ? expected_seconds(&past->host, work) : guess;
    /* A host may stall for several calls, so whether it is worth a try goes by its best. */
    double best = is_measured ? work->flops / past->best_host_rate : guess;
    if (!card_could_beat(work, best < host ? best : host) ||
        (!cards_are_started && seconds_a_card_could_take + host < card_start_seconds))
        return USE_HOST;
    if (past->card.latest == 0)
        return NEEDS_FORECAST;
    double card = expected_seconds(&past->card, work);
    double needed = is_measured ? margin : margin_over_a_guess;
    if ((card_backlog_seconds + card) * needed < host) {
        bool host_is_due =
            guess < hopeless_ratio * card && past->host.seconds_passed_over > patience * host;
        return host_is_due ? USE_HOST : USE_CARD;
    }
    bool card_is_due = past->card.seconds_passed_over > patience * (isinf(card) ? host : card);
    return card_is_due ? NEEDS_FORECAST : USE_HOST;
}

verdict choice_make(const job *work) {
    verdict made = decide(lock_history(work), work);
    pthread_mutex_unlock(&mutex);
    return made;
}

void choice_note_forecast(const job *work, double seconds) {
    double each = seconds / work->flops;
    lock_history(work)->card = (pace){each, each, 0};
    cards_are_started = true;
    pthread_mutex_unlock(&mutex);
}

/* A first run is taken to be up to half warm-up. */
static void note_run(pace *winner, pace *loser, const job *work, double seconds) {
    double each = seconds / work->flops;
    *winner = (pace){each, winner->latest > 0 ? winner->latest : each / 2, 0};
    loser->seconds_passed_over += seconds;
}

static void note_rate(double *best, const job *work, double seconds) {
    if (seconds > 0 && work->flops / seconds > *best)
        *best = work->flops / seconds;
}

void choice_note_host(const job *work, double seconds) {
    history *past = lock_history(work);
    note_run(&past->host, &past->card, work, seconds);
    note_rate(&past->best_host_rate, work, seconds);
    note_rate(&best_host_rate[work->routine][work->type], work, seconds);
    if (card_could_beat(work, seconds))
        seconds_a_card_could_take += seconds;
    pthread_mutex_unlock(&mutex);
}

void choice_begin_on_card(job *work) {
    double seconds = expected_seconds(&lock_history(work)->card, work);
    work->card_seconds = isinf(seconds) ? 0 : seconds;
    work->others_on_card = jobs_on_card++;
    card_backlog_seconds += work->card_seconds;
    pthread_mutex_unlock(&mutex);
}

void choice_end_on_card(const job *work, double seconds) {
    history *past = lock_history(work);
    jobs_on_card--;
    card_backlog_seconds = jobs_on_card > 0 ? card_backlog_seconds - work->card_seconds : 0;
    double sharers = (double)(1 + most(work->others_on_card, jobs_on_card));
    if (isinf(seconds))
        past->card = (pace){INFINITY, INFINITY, 0};
    else
        note_run(&past->card, &past->host, work, seconds / sharers);
    pthread_mutex_unlock(&mutex);
}
