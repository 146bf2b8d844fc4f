/* What a fit of states gives back. */
#include "states.h"

#include <out_of_memory.h>
#include <stdlib.h>

sluice_status allocate_states(const state_fit *fit, sluice_states *states) {
    size_t k = fit->states, by_subject = fit->cohort->subject_count * k;
    *states = (sluice_states){.centroids = calloc(k * fit->size * fit->size, sizeof(double)),
                              .sequence = calloc(fit->windows, sizeof(int32_t)),
                              .occupancy = calloc(by_subject, sizeof(double)),
                              .dwell = calloc(by_subject, sizeof(double)),
                              .visits = calloc(by_subject, sizeof(int64_t)),
                              .transitions = calloc(by_subject * k, sizeof(int64_t)),
                              .window_count = fit->windows};
    bool is_whole = states->centroids && states->sequence && states->occupancy && states->dwell &&
                    states->visits && states->transitions;
    return is_whole ? SLUICE_OK : out_of_memory();
}

void sluice_states_free(sluice_states *states) {
    if (!states)
        return;
    free(states->centroids);
    free(states->sequence);
    free(states->occupancy);
    free(states->dwell);
    free(states->visits);
    free(states->transitions);
    *states = (sluice_states){0};
}

static sluice_status unpack_mean(const state_fit *fit, int64_t row, int64_t count, double *matrix) {
    sluice_box box = planes_of(fit->sums, row, row + 1, SLUICE_READ).box;
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(fit->sums, &box, SLUICE_READ, &tile, &hold));
    const double *edge = tile.data, *diagonal = edge + fit->edges;
    for (int64_t i = 0, size = fit->size; i < size; i++) {
        matrix[i * size + i] = diagonal[i] / (double)count;
        for (int64_t j = i + 1; j < size; j++)
            matrix[i * size + j] = matrix[j * size + i] = *edge++ / (double)count;
    }
    sluice_array_release(hold);
    return SLUICE_OK;
}

typedef struct {
    int64_t count, first_window;
    int32_t number;
} standing;

sluice_status keep_restart(const state_fit *fit, int position, sluice_states *states) {
    const int32_t *labels = fit->next + position * fit->windows;
    standing *all = calloc(fit->states, sizeof *all);
    if (!all)
        return out_of_memory();
    for (int64_t w = 0; w < fit->windows; w++)
        if (all[labels[w]].count++ == 0)
            all[labels[w]].first_window = w;
    sluice_status status = SLUICE_OK;
    for (int64_t state = 0; status == SLUICE_OK && state < fit->states; state++) {
        standing *own = &all[state];
        for (const standing *other = all; other < all + fit->states; other++)
            own->number += other->count > own->count ||
                           (other->count == own->count && other->first_window < own->first_window);
        status = unpack_mean(fit, fit->slots[position] * fit->states + state, own->count,
                             states->centroids + own->number * fit->size * fit->size);
    }
    for (int64_t w = 0; w < fit->windows; w++)
        states->sequence[w] = all[labels[w]].number;
    free(all);
    return status;
}

static bool follows(const sluice_subject *subject, int64_t w) {
    const sluice_window *list = subject->windows;
    return w > 0 && (!list || (list[w].run == list[w - 1].run &&
                               list[w].start - list[w - 1].start == subject->step));
}

void summarise_subjects(const sluice_cohort *cohort, sluice_states *states) {
    const int32_t *sequence = states->sequence;
    for (int64_t i = 0, k = cohort->state_count; i < cohort->subject_count; i++) {
        const sluice_subject *subject = &cohort->subjects[i];
        double *occupancy = states->occupancy + i * k;
        int64_t *visits = states->visits + i * k, count = windows_of(subject);
        for (int64_t w = 0; w < count; w++) {
            bool is_joined = follows(subject, w);
            occupancy[sequence[w]]++;
            visits[sequence[w]] += !is_joined || sequence[w] != sequence[w - 1];
            if (is_joined)
                states->transitions[(i * k + sequence[w - 1]) * k + sequence[w]]++;
        }
        for (int64_t state = 0; state < k; state++)
            if (visits[state] > 0) {
                states->dwell[i * k + state] = occupancy[state] / (double)visits[state];
                occupancy[state] /= (double)count;
            }
        sequence += count;
    }
}
