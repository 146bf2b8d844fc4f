/* Lloyd's k-means from greedy k-means++ seeds. A batch of restarts shares each pass. */
#include "states.h"

#include <math.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STATES = 1000, USUAL_RESTARTS = 10, USUAL_ITERATIONS = 300 };

/* Sums of distances that differ by less than this share of the windows' squares are equal. */
static const double rounding = 1e-13;

typedef struct {
    state_fit fit;
    int64_t trials; /* windows that are tried for each seed */
    unsigned short random[3];
    double tie;
    double *draws;       /* batch x states x trials */
    int64_t *seeds;      /* batch x states */
    int64_t *candidates; /* batch x trials */
    int64_t *counts;     /* of each state's windows */
    double *nearest;     /* batch x windows: the distance from the seeds so far */
    int64_t first_restart, best_restart;
} search;

static double distance_at(const state_fit *fit, int64_t row, int64_t window) {
    double distance = fit->distances[row * fit->windows + window] + fit->squares[window];
    return distance > rounding * fit->squares[window] ? distance : 0;
}

/* A window, with a chance in proportion to its weight. */
static int64_t draw_window(const double *weights, int64_t count, double draw) {
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += weights[i];
    int64_t window = 0;
    for (double left = draw * total; window < count - 1 && left >= weights[window]; window++)
        left -= weights[window];
    return window;
}

/* Of a restart's candidates, the one that leaves the least sum of distances. */
static int64_t take_best_candidate(search *self, int restart, int64_t trials, bool is_first) {
    const state_fit *fit = &self->fit;
    double *nearest = self->nearest + restart * fit->windows, least_sum = INFINITY;
    int64_t best = restart * trials;
    for (int64_t row = best; row < (restart + 1) * trials; row++) {
        double sum = 0;
        for (int64_t w = 0; w < fit->windows; w++)
            sum += fmin(nearest[w], distance_at(fit, row, w));
        if (sum < least_sum - self->tie) {
            least_sum = sum;
            best = row;
        }
    }
    for (int64_t w = 0; w < fit->windows; w++)
        nearest[w] = fmin(is_first ? INFINITY : nearest[w], distance_at(fit, best, w));
    return self->candidates[best];
}

static sluice_status choose_seeds(search *self) {
    state_fit *fit = &self->fit;
    /* Drawn restart by restart, so that the size of a batch changes nothing. */
    for (int64_t i = 0; i < fit->running * fit->states * self->trials; i++)
        self->draws[i] = erand48(self->random);
    for (int64_t i = 0; i < fit->running * fit->windows; i++)
        self->nearest[i] = 1;
    for (int64_t state = 0; state < fit->states; state++) {
        int64_t trials = state == 0 ? 1 : self->trials;
        for (int i = 0; i < fit->running; i++)
            for (int64_t trial = 0; trial < trials; trial++)
                self->candidates[i * trials + trial] =
                    draw_window(self->nearest + i * fit->windows, fit->windows,
                                self->draws[(i * fit->states + state) * self->trials + trial]);
        SLUICE_TRY(measure_from_windows(fit, self->candidates, fit->running * trials));
        for (int i = 0; i < fit->running; i++)
            self->seeds[i * fit->states + state] = take_best_candidate(self, i, trials, state == 0);
    }
    return SLUICE_OK;
}

/* Sets a restart's shares. An empty state takes the window that is farthest from its centre, of
 * those that are not alone there. Returns whether any did. */
static bool fill_states(search *self, int position) {
    state_fit *fit = &self->fit;
    int32_t *labels = fit->next + position * fit->windows;
    int64_t *counts = memset(self->counts, 0, fit->states * sizeof *counts);
    for (int64_t w = 0; w < fit->windows; w++)
        counts[labels[w]]++;
    bool was_empty = false;
    for (int32_t state = 0; state < fit->states; state++) {
        if (counts[state] > 0)
            continue;
        int64_t farthest = 0;
        double largest = -INFINITY;
        for (int64_t w = 0; w < fit->windows; w++)
            if (counts[labels[w]] > 1 && distance_at(fit, position, w) > largest) {
                largest = distance_at(fit, position, w) + rounding * fit->squares[w];
                farthest = w;
            }
        counts[labels[farthest]]--;
        counts[labels[farthest] = state]++;
        was_empty = true;
    }
    for (int64_t state = 0; state < fit->states; state++)
        fit->shares[position * fit->states + state] = 1 / (double)counts[state];
    return was_empty;
}

/* Keeps the result if it is the best so far, and puts the last running restart in its place. */
static sluice_status retire(search *self, int position, int64_t iterations, bool converged,
                            sluice_states *states) {
    state_fit *fit = &self->fit;
    int64_t restart = self->first_restart + fit->slots[position];
    double inertia = 0;
    for (int64_t w = 0; w < fit->windows; w++)
        inertia += distance_at(fit, position, w);
    if (inertia < states->inertia + (restart < self->best_restart ? self->tie : -self->tie)) {
        SLUICE_TRY(keep_restart(fit, position, states));
        self->best_restart = restart;
        states->inertia = inertia;
        states->iterations = iterations;
        states->converged = converged;
    }
    int last = --fit->running;
    fit->slots[position] = fit->slots[last];
    memmove(fit->next + position * fit->windows, fit->next + last * fit->windows,
            fit->windows * sizeof *fit->next);
    memmove(fit->distances + position * fit->windows, fit->distances + last * fit->windows,
            fit->windows * sizeof *fit->distances);
    return SLUICE_OK;
}

static void advance(state_fit *fit) {
    memcpy(fit->current, fit->next, fit->running * fit->windows * sizeof *fit->next);
}

static sluice_status run_batch(search *self, int64_t most_iterations, sluice_states *states) {
    state_fit *fit = &self->fit;
    size_t label_bytes = fit->windows * sizeof *fit->next;
    SLUICE_TRY(choose_seeds(self));
    for (int i = 0; i < fit->running; i++)
        fit->slots[i] = i;
    memset(fit->current, -1, fit->running * label_bytes);
    for (int64_t done = 0; fit->running > 0; done++) {
        bool is_over = done == most_iterations, was_empty = false;
        SLUICE_TRY(reassign(fit, (reassignment){done == 0 ? self->seeds : NULL, is_over, false}));
        for (int i = fit->running - 1; i >= 0; i--)
            if (memcmp(fit->current + i * fit->windows, fit->next + i * fit->windows,
                       label_bytes) == 0)
                SLUICE_TRY(retire(self, i, done + !is_over, !is_over, states));
        advance(fit);
        for (int i = 0; i < fit->running; i++)
            was_empty |= fill_states(self, i);
        if (was_empty) {
            SLUICE_TRY(reassign(fit, (reassignment){.is_given = true}));
            advance(fit);
        }
    }
    return SLUICE_OK;
}

static sluice_status add_squares(search *self) {
    const state_fit *fit = &self->fit;
    const double *square = fit->squares;
    for (int64_t i = 0; i < fit->cohort->subject_count; i++)
        for (int64_t w = 0; w < windows_of(&fit->cohort->subjects[i]); w++, square++) {
            if (!isfinite(*square))
                return sluice_fail(SLUICE_ERROR_INPUT,
                                   "window %lld of subject %lld, counting from 0, has a value that "
                                   "is not finite in f32: leave that window out, or mend it",
                                   (long long)w, (long long)i);
            self->tie += rounding * *square;
        }
    return SLUICE_OK;
}

static sluice_status run_restarts(holdings *held, search *self, sluice_states *states) {
    state_fit *fit = &self->fit;
    const sluice_cohort *cohort = fit->cohort;
    int64_t restarts = cohort->restarts > 0 ? cohort->restarts : USUAL_RESTARTS;
    SLUICE_TRY(plan_fit(held, fit, restarts));
    int64_t by_window = fit->batch * fit->windows, by_state = fit->batch * fit->states;
    fit->current = hold_zeros(held, by_window, sizeof *fit->current);
    fit->next = hold_zeros(held, by_window, sizeof *fit->next);
    fit->distances = hold_zeros(held, by_window * self->trials, sizeof *fit->distances);
    fit->shares = hold_zeros(held, by_state, sizeof *fit->shares);
    fit->squares = hold_zeros(held, fit->windows, sizeof *fit->squares);
    self->draws = hold_zeros(held, by_state * self->trials, sizeof *self->draws);
    self->seeds = hold_zeros(held, by_state, sizeof *self->seeds);
    self->candidates = hold_zeros(held, by_state, sizeof *self->candidates);
    self->counts = hold_zeros(held, fit->states, sizeof *self->counts);
    self->nearest = hold_zeros(held, by_window, sizeof *self->nearest);
    SLUICE_TRY(held->status);
    SLUICE_TRY(allocate_states(fit, states));
    SLUICE_TRY(pack_windows(fit));
    SLUICE_TRY(add_squares(self));
    states->inertia = INFINITY;
    for (; self->first_restart < restarts; self->first_restart += fit->batch) {
        fit->running = (int)least(fit->batch, restarts - self->first_restart);
        SLUICE_TRY(run_batch(
            self, cohort->most_iterations > 0 ? cohort->most_iterations : USUAL_ITERATIONS,
            states));
    }
    summarise_subjects(cohort, states);
    return SLUICE_OK;
}

static sluice_status measure_cohort(state_fit *fit) {
    for (int64_t i = 0; i < fit->cohort->subject_count; i++) {
        const sluice_subject *subject = &fit->cohort->subjects[i];
        const sluice_extent *extent =
            subject->matrices ? sluice_array_extent(subject->matrices) : NULL;
        if (!extent || extent->rank != 3 || extent->type > SLUICE_F64 || extent->shape[1] < 2 ||
            extent->shape[1] != extent->shape[2])
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "subject %lld needs an f32 or f64 array of windows x R x R, with R "
                               "at least 2",
                               (long long)i);
        if (i > 0 && extent->shape[1] != fit->size)
            return sluice_fail(
                SLUICE_ERROR_INPUT,
                "subject %lld has %lld regions and subject 0 has %lld: use one atlas", (long long)i,
                (long long)extent->shape[1], (long long)fit->size);
        if (subject->windows && subject->step < 1)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "subject %lld has a step of %lld: give at least 1", (long long)i,
                               (long long)subject->step);
        fit->size = extent->shape[1];
        fit->windows += extent->shape[0];
    }
    fit->edges = fit->size * (fit->size - 1) / 2;
    fit->width = fit->edges + fit->size;
    if (fit->states < 1 || fit->states > least(fit->windows, MOST_STATES))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "cannot find %lld states in %lld windows: ask for 1 to %lld",
                           (long long)fit->states, (long long)fit->windows,
                           (long long)least(fit->windows, MOST_STATES));
    return SLUICE_OK;
}

sluice_status sluice_states_fit(sluice_context *context, const sluice_cohort *cohort,
                                sluice_states *states) {
    if (states)
        *states = (sluice_states){0};
    if (!states || !cohort || !cohort->subjects || cohort->subject_count < 1)
        return sluice_fail(SLUICE_ERROR_INPUT, "states need a subject, and a place for the result");
    if (cohort->restarts < 0 || cohort->restarts > INT32_MAX || cohort->most_iterations < 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "cannot make %lld restarts of %lld iterations: give positive numbers, "
                           "or 0 for the usual ones",
                           (long long)cohort->restarts, (long long)cohort->most_iterations);
    /* Spread out, or neighbouring seeds would start with nearly the same draw. */
    uint64_t bits = (cohort->seed + 1) * 0x9e3779b97f4a7c15U;
    search self = {
        .fit = {.cohort = cohort, .states = cohort->state_count},
        .random = {(uint16_t)(bits >> 16), (uint16_t)(bits >> 32), (uint16_t)(bits >> 48)}};
    SLUICE_TRY(measure_cohort(&self.fit));
    self.trials = least(self.fit.states, 2 + (int64_t)log((double)self.fit.states));
    holdings held = {.context = context};
    sluice_status status = run_restarts(&held, &self, states);
    if (self.fit.pass.sequence)
        status = chain_end(&self.fit.pass, status);
    status = release_holdings(&held, status);
    if (status != SLUICE_OK)
        sluice_states_free(states);
    return status;
}
