#include "rig.h"

enum { SUBJECTS = 3, STATES = 4, MOST_WINDOWS = 300, STEP = 2 };
static const int64_t window_counts[SUBJECTS] = {130, 1, 169};

typedef struct {
    int64_t size;
    double *values; /* all windows, also of the subject that is given in f32 */
    float *singles;
    int32_t planted[MOST_WINDOWS];
    sluice_window windows[MOST_WINDOWS];
} cohort_data;

/* Each subject has two runs, and a gap in the first. Lower states are the more frequent. */
static cohort_data make_cohort(int64_t size, double signal, double spread) {
    uint64_t seed = 5;
    int64_t cells = size * size;
    cohort_data data = {
        size, calloc(MOST_WINDOWS * cells, 8), calloc(MOST_WINDOWS * cells, 4), {0}, {{0}}};
    dense patterns = dense_random(SLUICE_F64, STATES, cells, true, 0, &seed);
    for (int64_t w = 0; w < MOST_WINDOWS; w++) {
        data.planted[w] = (int32_t[]){2, 0, 1, 0, 3, 1, 0, 2, 1, 0}[w / 6 % 10];
        data.windows[w] = (sluice_window){w % 131 > 80, STEP * (w + (w % 131 > 20)), 10};
        for (int64_t cell = 0; cell < cells; cell++)
            data.values[w * cells + cell] = data.singles[w * cells + cell] =
                (float)(signal * AT(patterns, data.planted[w], cell) + spread * noise(&seed));
    }
    free(patterns.data);
    return data;
}

static sluice_states fit(cohort_data *data, int setting, sluice_cohort cohort) {
    sluice_context *context = open_setting(setting);
    sluice_subject subjects[SUBJECTS];
    stored files[SUBJECTS];
    for (int64_t i = 0, first = 0, size = data->size; i < SUBJECTS; first += window_counts[i++]) {
        files[i] = (stored){{i == 0 ? SLUICE_F32 : SLUICE_F64, 3, {window_counts[i], size, size}},
                            i == 0 ? (void *)data->singles : data->values + first * size * size};
        subjects[i] =
            (sluice_subject){stored_array(context, &files[i]), data->windows + first, STEP};
    }
    cohort.subjects = subjects;
    cohort.subject_count = SUBJECTS;
    sluice_states states;
    ASSERT_OK(sluice_states_fit(context, &cohort, &states));
    for (int i = 0; i < SUBJECTS; i++)
        ASSERT_OK(sluice_array_destroy(subjects[i].matrices));
    ASSERT_OK(sluice_context_destroy(context));
    return states;
}

static double distance_between(int64_t size, const double *first, const double *second) {
    double sum = 0;
    for (int64_t i = 0; i < size; i++)
        for (int64_t j = i + 1; j < size; j++)
            sum += pow(first[i * size + j] - second[i * size + j], 2);
    return sum;
}

/* Centroids are means, states fall in size, and at rest each window has its nearest. */
static void check_clusters(const cohort_data *data, const sluice_states *states) {
    int64_t size = data->size, cells = size * size, counts[STATES] = {0};
    double *means = calloc(STATES * cells, sizeof *means), inertia = 0;
    for (int64_t w = 0; w < MOST_WINDOWS; w++)
        counts[states->sequence[w]]++;
    for (int64_t w = 0; w < MOST_WINDOWS; w++) {
        const double *window = data->values + w * cells;
        int32_t own = states->sequence[w];
        for (int64_t i = 0; i < size; i++)
            for (int64_t j = 0; j < size; j++)
                means[own * cells + i * size + j] +=
                    window[i < j ? i * size + j : j * size + i] / (double)counts[own];
        double distance = distance_between(size, window, states->centroids + own * cells);
        inertia += distance;
        for (int64_t other = 0; states->converged && other < STATES; other++)
            CU_ASSERT(distance <=
                      1e-9 + distance_between(size, window, states->centroids + other * cells));
    }
    for (int state = 1; state < STATES; state++)
        CU_ASSERT(counts[state] > 0 && counts[state] <= counts[state - 1]);
    CU_ASSERT(largest_error(means, states->centroids, STATES * cells) < 1e-13);
    CU_ASSERT_DOUBLE_EQUAL(states->inertia, inertia, 1e-11 * (1 + inertia));
    free(means);
}

static void check_subjects(const sluice_states *states) {
    for (int64_t i = 0, first = 0; i < SUBJECTS; first += window_counts[i++]) {
        int64_t moves[STATES][STATES] = {0}, counts[STATES] = {0};
        for (int64_t w = first; w < first + window_counts[i]; w++) {
            counts[states->sequence[w]]++;
            if (w > first && w % 131 != 21 && w % 131 != 81 && w % 131 != 0)
                moves[states->sequence[w - 1]][states->sequence[w]]++;
        }
        CU_ASSERT(memcmp(moves, states->transitions + i * STATES * STATES, sizeof moves) == 0);
        for (int64_t state = 0, at = i * STATES; state < STATES; state++, at++) {
            int64_t visits = counts[state] - moves[state][state];
            CU_ASSERT_EQUAL(states->visits[at], visits);
            CU_ASSERT_EQUAL(states->occupancy[at],
                            (double)counts[state] / (double)window_counts[i]);
            CU_ASSERT_EQUAL(states->dwell[at], visits ? (double)counts[state] / (double)visits : 0);
        }
    }
}

static void free_cohort(const cohort_data *data) {
    free(data->values);
    free(data->singles);
}

void planted_states_are_recovered(void) {
    for (int setting = 0; setting < SETTING_COUNT; setting++) {
        cohort_data data = make_cohort(setting == 1 ? 12 : 50, 0.5, setting == 1 ? 0.5 : 1);
        sluice_states states =
            fit(&data, setting, (sluice_cohort){.state_count = STATES, .seed = setting});
        CU_ASSERT(states.converged && states.window_count == MOST_WINDOWS);
        CU_ASSERT(memcmp(states.sequence, data.planted, sizeof data.planted) == 0);
        check_clusters(&data, &states);
        check_subjects(&states);
        sluice_states_free(&states);
        free_cohort(&data);
    }
}

void states_of_noise_are_repeatable(void) {
    cohort_data data = make_cohort(5, 0, 1);
    sluice_cohort cohort = {.state_count = STATES, .restarts = 19, .seed = 7};
    sluice_states first = fit(&data, 0, cohort), again = fit(&data, 1, cohort);
    CU_ASSERT(first.converged && first.iterations > 3 && first.iterations == again.iterations);
    CU_ASSERT(memcmp(first.sequence, again.sequence, sizeof data.planted) == 0);
    check_clusters(&data, &first);
    check_subjects(&first);
    sluice_states_free(&again);

    cohort.restarts = 1;
    again = fit(&data, 0, cohort);
    CU_ASSERT(again.inertia > first.inertia);
    sluice_states_free(&first);
    cohort.most_iterations = 2;
    first = fit(&data, 0, cohort);
    CU_ASSERT(!first.converged && first.iterations == 2 && first.inertia > again.inertia);
    check_clusters(&data, &first);
    sluice_states_free(&first);
    sluice_states_free(&again);
    free_cohort(&data);
}

void equal_windows_leave_no_state_empty(void) {
    cohort_data data = make_cohort(3, 0, 0);
    for (int64_t cell = 0; cell < MOST_WINDOWS * data.size * data.size; cell++)
        data.values[cell] = data.singles[cell] = cell < 900 ? 0.3F : -0.7F;
    sluice_states states = fit(&data, 1, (sluice_cohort){.state_count = STATES});
    CU_ASSERT(states.converged && states.inertia == 0);
    check_clusters(&data, &states);
    sluice_states_free(&states);
    free_cohort(&data);
}
