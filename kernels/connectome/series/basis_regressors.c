#include "basis_regressors.h"

#include <math.h>
#include <sizes.h>
#include <stdlib.h>

/* A frequency this close to an edge of the band, relatively, is on it and passes. It covers a
 * repetition time that was stored in f32. */
static const double edge_slack = 1e-7;

static sluice_status check_confounds(const cleaning_model *model) {
    const sluice_cleaning *cleaning = model->cleaning;
    if (cleaning->confound_count < 0 || (cleaning->confound_count > 0 && !cleaning->confounds))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "confound_count is %lld, without that many confounds",
                           (long long)cleaning->confound_count);
    for (int64_t i = 0; i < model->kept; i++)
        for (int64_t column = 0; column < cleaning->confound_count; column++) {
            double value = cleaning->confounds[model->times[i] * cleaning->confound_count + column];
            if (!isfinite(value))
                return sluice_fail(SLUICE_ERROR_INPUT,
                                   "confound %lld is %g in frame %lld, counting from 0: give it a "
                                   "finite value, or censor that frame",
                                   (long long)column, value, (long long)model->times[i]);
        }
    return SLUICE_OK;
}

static sluice_status settle_band(cleaning_model *model) {
    double from = model->cleaning->high_pass, to = model->cleaning->low_pass;
    double seconds = model->cleaning->repetition_time;
    model->lowest = 1;
    model->highest = model->recorded / 2;
    if (from == 0 && to == 0)
        return SLUICE_OK;
    if (!(from >= 0 && to >= 0))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the high-pass is %g Hz and the low-pass %g Hz: give each a positive "
                           "frequency, or 0 for none",
                           from, to);
    if (!(seconds > 0 && isfinite(seconds)))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a filter needs the repetition time, which is %g: give it in seconds",
                           seconds);
    double nyquist = 0.5 / seconds, duration = (double)model->recorded * seconds;
    if (fmax(from, to) > nyquist * (1 + edge_slack))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%g Hz is past the Nyquist frequency, %g Hz for a repetition time of %g "
                           "s: lower it, or check that time",
                           fmax(from, to), nyquist, seconds);
    model->lowest = most(1, (int64_t)ceil(from * duration * (1 - edge_slack)));
    if (to > 0)
        model->highest = least(model->highest, (int64_t)(to * duration * (1 + edge_slack)));
    if (model->lowest > model->highest)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the band from %g to %g Hz is empty: the run's frequencies are %g Hz "
                           "apart, so put the low-pass at least that far above the high-pass",
                           from, to > 0 ? to : nyquist, 1 / duration);
    return SLUICE_OK;
}

sluice_status settle_model(cleaning_model *model) {
    int degree = model->cleaning->detrend;
    if (degree < 0 || (degree > 0 && degree > model->kept - 3))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "cannot detrend with degree %d: %lld frames have degrees of freedom "
                           "for 0 to %lld",
                           degree, (long long)model->kept, (long long)most(0, model->kept - 3));
    SLUICE_TRY(check_confounds(model));
    return settle_band(model);
}

int64_t wave_count(const cleaning_model *model, bool passing) {
    int64_t in_band =
        2 * (model->highest - model->lowest + 1) - (2 * model->highest == model->recorded);
    return passing ? in_band : model->recorded - 1 - in_band;
}

/* `turn` is one cycle over the recorded frames. */
static void fill_wave(const cleaning_model *model, const double *turn, int64_t cycles, double *wave,
                      double *gaps, int64_t gap_stride) {
    int64_t recorded = model->recorded, kept = 0, phase = 0;
    double scale = sqrt((2 * cycles == recorded ? 1.0 : 2.0) / (double)recorded);
    for (int64_t time = 0; time < recorded; time++) {
        if (kept < model->kept && model->times[kept] == time)
            wave[kept++] = scale * turn[phase];
        else
            gaps[(time - kept) * gap_stride] = scale * turn[phase];
        phase += cycles - (phase + cycles < recorded ? 0 : recorded);
    }
}

sluice_status fill_waves(const cleaning_model *model, bool passing, double *waves, double *gaps) {
    int64_t recorded = model->recorded, count = wave_count(model, passing), made = 0;
    vector_set turns;
    SLUICE_TRY(vector_set_create(2, recorded, &turns));
    for (int64_t i = 0; i < recorded; i++)
        sincos(2 * M_PI * (double)i / (double)recorded, vector_at(&turns, 1) + i, turns.values + i);
    for (int64_t cycles = 1; cycles <= recorded / 2; cycles++) {
        if ((cycles >= model->lowest && cycles <= model->highest) != passing)
            continue;
        for (int is_sine = 0; is_sine <= (2 * cycles < recorded); is_sine++, made++)
            fill_wave(model, vector_at(&turns, is_sine), cycles, waves + made * model->kept,
                      gaps + made, count);
    }
    free(turns.values);
    return SLUICE_OK;
}

/* The mean counts in the norm, so that a constant with rounding errors stays a constant. */
static void normalise(double *vector, int64_t length) {
    double largest = 0;
    for (int64_t i = 0; i < length; i++)
        largest = fmax(largest, fabs(vector[i]));
    if (largest == 0)
        return;
    for (int64_t i = 0; i < length; i++)
        vector[i] /= largest;
    double norm = sqrt(vector_dot(vector, vector, length));
    for (int64_t i = 0; i < length; i++)
        vector[i] /= norm;
}

void fill_nuisances(const cleaning_model *model, double *vectors) {
    const sluice_cleaning *cleaning = model->cleaning;
    const int64_t *times = model->times, kept = model->kept;
    for (int64_t i = 0; i < kept; i++) {
        double x = 2 * (double)(times[i] - times[0]) / (double)(times[kept - 1] - times[0]) - 1;
        double before = 1, legendre = x;
        for (int degree = 1; degree <= cleaning->detrend; degree++) {
            vectors[(degree - 1) * kept + i] = legendre;
            double next = ((2.0 * degree + 1) * x * legendre - degree * before) / (degree + 1);
            before = legendre;
            legendre = next;
        }
        for (int64_t column = 0; column < cleaning->confound_count; column++)
            vectors[(cleaning->detrend + column) * kept + i] =
                cleaning->confounds[times[i] * cleaning->confound_count + column];
    }
    for (int64_t i = 0; i < cleaning->detrend + cleaning->confound_count; i++)
        normalise(vectors + i * kept, kept);
}
