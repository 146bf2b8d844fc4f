#include "sample.h"

#include "random.h"

#include <cblas.h>
#include <omp.h>
#include <sizes.h>
#include <stdlib.h>

enum { BLOCK = 256, SAMPLE_SEED = 3, WORTH_THREADS = 100000 };

typedef struct {
    const bold_data *bold;
    preparation prepared;
    double *removed; /* orthonormal rows, that cleaning takes out */
    int removed_count;
} recipe;

/* Takes the removed vectors out of `count` rows. `weights` has room for as many rows. */
static void project(const recipe *how, int count, double *rows, double *weights) {
    int frames = (int)how->bold->frames, removed = how->removed_count;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, removed, frames, 1, rows, frames,
                how->removed, frames, 0, weights, frames);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, frames, removed, -1, weights,
                frames, how->removed, frames, 1, rows, frames);
}

/* Gram and Schmidt's method, twice over, on the row after the last. */
static void accept_regressor(recipe *how, double *weights) {
    int frames = (int)how->bold->frames;
    double *vector = how->removed + (int64_t)how->removed_count * frames;
    double before = cblas_dnrm2(frames, vector, 1);
    project(how, 1, vector, weights);
    project(how, 1, vector, weights);
    double after = cblas_dnrm2(frames, vector, 1);
    if (after > 1e-9 * sqrt(frames) && after > 1e-9 * before) {
        cblas_dscal(frames, 1 / after, vector, 1);
        how->removed_count++;
    }
}

/* Regressors are the powers of time, the confounds, and a cosine and a sine of each frequency. */
static double regressor_at(const bold_data *bold, int64_t regressor, int64_t frame) {
    const sluice_cleaning *cleaning = &bold->cleaning;
    double time = (double)frame / (double)bold->frames;
    if (regressor <= cleaning->detrend)
        return pow(time, (double)regressor);
    int64_t confound = regressor - cleaning->detrend - 1;
    if (confound < cleaning->confound_count)
        return cleaning->confounds[frame * cleaning->confound_count + confound];
    int64_t wave = confound - cleaning->confound_count, cycles = wave / 2 + 1;
    double hertz = (double)cycles / ((double)bold->frames * cleaning->repetition_time);
    if (hertz >= cleaning->high_pass && hertz <= cleaning->low_pass)
        return 0;
    double angle = 2 * M_PI * (double)cycles * time;
    return wave % 2 ? sin(angle) : cos(angle);
}

static void find_removed(recipe *how, double *weights) {
    const bold_data *bold = how->bold;
    int64_t count =
        how->prepared != AS_CLEANED
            ? 1
            : bold->cleaning.detrend + 1 + bold->cleaning.confound_count + bold->frames / 2 * 2;
    for (int64_t i = 0; i < count && how->removed_count < bold->frames; i++) {
        for (int64_t t = 0; t < bold->frames; t++)
            how->removed[how->removed_count * bold->frames + t] = regressor_at(bold, i, t);
        accept_regressor(how, weights);
    }
}

typedef struct {
    float value;
    int32_t frame;
} framed_value;

static int compare_values(const void *first, const void *second) {
    float a = ((const framed_value *)first)->value, b = ((const framed_value *)second)->value;
    return (a > b) - (a < b);
}

/* Ties share their mean rank. */
static void rank(const float *values, int frames, double *ranks, framed_value *sorted) {
    for (int t = 0; t < frames; t++)
        sorted[t] = (framed_value){values[t], t};
    qsort(sorted, frames, sizeof *sorted, compare_values);
    for (int first = 0, end = 0; first < frames; first = end) {
        while (end < frames && sorted[end].value == sorted[first].value)
            end++;
        for (int t = first; t < end; t++)
            ranks[sorted[t].frame] = (first + end) / 2.0;
    }
}

/* `spare` is as large as `rows`. */
static void standardise(const recipe *how, int64_t first, int count, double *rows, double *spare) {
    int frames = (int)how->bold->frames;
    for (int64_t i = 0; i < count; i++) {
        const float *values = how->bold->values + (first + i) * frames;
        if (how->prepared == AS_RANKS)
            rank(values, frames, rows + i * frames, (framed_value *)spare);
        else
            for (int t = 0; t < frames; t++)
                rows[i * frames + t] = values[t];
    }
    project(how, count, rows, spare);
    for (int64_t i = 0; i < count; i++)
        cblas_dscal(frames, 1 / cblas_dnrm2(frames, rows + i * frames, 1), rows + i * frames, 1);
}

/* One from each of as many stretches of voxels. */
static void choose_rows(row_sample *sample) {
    for (int64_t voxel = 0; voxel < sample->voxels; voxel++)
        sample->place_of[voxel] = NOT_SAMPLED;
    for (int32_t i = 0; i < sample->count; i++) {
        int64_t first = sample->voxels * i / sample->count;
        int64_t length = sample->voxels * (i + 1) / sample->count - first;
        int64_t offset = (int64_t)(random_bits(random_start(SAMPLE_SEED) + i) % length);
        sample->rows[i] = i == 0 ? 0 : i == sample->count - 1 ? sample->voxels - 1 : first + offset;
        sample->place_of[sample->rows[i]] = i;
    }
}

/* `work` has two blocks for each thread, and `chosen` room for the sample's series. */
static void correlate_rows(recipe *how, double *work, double *chosen, row_sample *sample) {
    int frames = (int)how->bold->frames;
    int64_t block_size = (int64_t)BLOCK * frames;
    find_removed(how, work);
    for (int64_t i = 0; i < sample->count; i++)
        standardise(how, sample->rows[i], 1, chosen + i * frames, work);
#pragma omp parallel for schedule(dynamic)
    for (int64_t first = 0; first < sample->voxels; first += BLOCK) {
        double *rows = work + 2 * block_size * omp_get_thread_num();
        int count = (int)least(BLOCK, sample->voxels - first);
        standardise(how, first, count, rows, rows + block_size);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)sample->count, count, frames, 1,
                    chosen, frames, rows, frames, 0, sample->r + first, (int)sample->voxels);
    }
    for (int64_t i = 0; i < sample->count; i++)
        sample->r[i * sample->voxels + sample->rows[i]] = NAN;
}

sluice_status sample_create(const bold_data *bold, preparation prepared, row_sample *made) {
    *made = (row_sample){.count = least(SAMPLED_ROWS, bold->voxels), .voxels = bold->voxels};
    made->place_of = malloc(made->voxels * sizeof *made->place_of);
    made->r = malloc(made->count * made->voxels * sizeof *made->r);
    size_t row_bytes = bold->frames * sizeof(double);
    recipe how = {bold, prepared, .removed = calloc(bold->frames, row_bytes)};
    double *work = malloc(row_bytes * 2 * BLOCK * omp_get_max_threads());
    double *chosen = malloc(row_bytes * made->count);
    bool has_memory = made->place_of && made->r && how.removed && work && chosen;
    if (has_memory) {
        choose_rows(made);
        int earlier_threads = openblas_get_num_threads();
        openblas_set_num_threads(1);
        correlate_rows(&how, work, chosen, made);
        openblas_set_num_threads(earlier_threads);
    }
    free(how.removed);
    free(work);
    free(chosen);
    return has_memory ? SLUICE_OK
                      : sluice_fail(SLUICE_ERROR_MEMORY, "no memory for the rows to verify by");
}

void sample_destroy(row_sample *sample) {
    free(sample->place_of);
    free(sample->r);
    *sample = (row_sample){0};
}

int64_t count_above(const double *values, int64_t length, double cut) {
    int64_t count = 0;
#pragma omp parallel for reduction(+ : count) if (length > WORTH_THREADS)
    for (int64_t i = 0; i < length; i++)
        count += values[i] > cut;
    return count;
}

double cut_that_keeps(const double *values, int64_t length, int64_t count) {
    double low = -1, high = 1;
    while (high - low > 1e-8) {
        double middle = (low + high) / 2;
        if (count_above(values, length, middle) >= count)
            low = middle;
        else
            high = middle;
    }
    return low;
}
