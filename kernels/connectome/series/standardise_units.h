/* A row is worked on in f64, in the workspace. */
#include "standardise.h"

#include <common/teams/lanes.h>

/* Less its first value, so that a constant row is exactly zero whatever its size. */
ELEMENTAL void load_row(const standardise_parameters *given, int64_t row, double *values) {
    const row_set *in = &given->in;
    double first = cell_at(*in, row, given->picks ? given->picks[0] : 0);
    if (given->picks || in->is_double || in->frame_stride != 1) {
        FOR_SHARE (t, given->frames)
            values[t] = cell_at(*in, row, given->picks ? given->picks[t] : t) - first;
    } else {
        const float *adjacent = (const float *)in->data + row * in->row_stride;
        FOR_SHARE (t, given->frames)
            values[t] = adjacent[t] - first;
    }
}

/* Centres the values and scales them by the roots of their weights. Returns their squared norm. */
ELEMENTAL double centre(const frame_weights *weights, double *values, int64_t frames) {
    double sum = 0, squares = 0;
    if (weights->taper) {
        FOR_SHARE (t, frames)
            sum += weights->taper[weights->times[t] - weights->start] * values[t];
        double mean = team_sum(sum) / weights->sum;
        FOR_SHARE (t, frames)
            values[t] =
                (values[t] - mean) * sqrt(weights->taper[weights->times[t] - weights->start]);
    } else {
        SUMMING(sum)
        FOR_SHARE (t, frames)
            sum += values[t];
        double mean = team_sum(sum) / (double)frames;
        FOR_SHARE (t, frames)
            values[t] -= mean;
    }
    SUMMING(squares)
    FOR_SHARE (t, frames)
        squares += values[t] * values[t];
    return team_sum(squares);
}

ELEMENTAL void put_in_order(double *keys, int64_t low, int64_t high) {
    double a = keys[low], b = keys[high];
    keys[low] = a < b ? a : b;
    keys[high] = a > b ? a : b;
}

/* A bitonic network whose exchanges all go one way, so that any length will do. */
ELEMENTAL void sort_keys(double *keys, int64_t count) {
    for (int64_t half = 1; half < count; half *= 2) {
        for (int64_t gap = half; gap > 0; gap /= 2) {
            team_meet();
            int64_t flip = gap == half ? 2 * half - 1 : gap;
            FOR_SHARE (pair, (count + gap) / 2) {
                int64_t low = pair + (pair & -gap);
                if ((low ^ flip) < count)
                    put_in_order(keys, low, low ^ flip);
            }
        }
    }
    team_meet();
}

ELEMENTAL int64_t keys_before(const double *keys, int64_t count, double value, bool with_equals) {
    int64_t low = 0;
    for (; count > 1; count -= count / 2) {
        double middle = keys[low + count / 2];
        low += (with_equals ? middle <= value : middle < value) ? count / 2 : 0;
    }
    return low + (with_equals ? keys[low] <= value : keys[low] < value);
}

/* Equal values share the mean of their ranks. */
ELEMENTAL void rank(const standardise_parameters *given, int64_t row, double *values) {
    double *keys = values + given->frames;
    FOR_SHARE (t, given->frames)
        keys[t] = values[t] = cell_at(given->in, row, given->picks ? given->picks[t] : t);
    sort_keys(keys, given->frames);
    FOR_SHARE (t, given->frames) {
        int64_t first = keys_before(keys, given->frames, values[t], false), end = first + 1;
        if (end < given->frames && keys[end] == values[t])
            end = keys_before(keys, given->frames, values[t], true);
        values[t] = (double)(first + end) / 2;
    }
}

ELEMENTAL void store_row(const row_set *out, int64_t row, const double *values, int64_t frames,
                         double gain) {
    if (out->is_double) {
        FOR_SHARE (t, frames)
            ((double *)out->data)[row * out->row_stride + t] = gain == 0 ? 0 : values[t] * gain;
    } else {
        FOR_SHARE (t, frames)
            ((float *)out->data)[row * out->row_stride + t] =
                gain == 0 ? 0 : (float)(values[t] * gain);
    }
}

ELEMENTAL void standardise(const standardise_parameters *given, int64_t row) {
    const double rounding_of_a_fit = 1e-10;
    const frame_weights *weights = &given->weights;
    int64_t frames = given->frames;
    double *values = given->workspace + row * frames * (given->ranked ? 2 : 1);
    double least_spread = given->is_residual ? rounding_of_a_fit * given->spreads[row] : 0;
    load_row(given, row, values);
    double squares = centre(weights, values, frames);
    double spread =
        sqrt(squares / (weights->taper ? weights->sum - weights->sum_of_squares / weights->sum
                                       : (double)(frames - 1)));
    spread = !isfinite(spread) ? NAN : spread > least_spread ? spread : 0;
    if (given->ranked && spread > 0) {
        rank(given, row, values);
        squares = centre(weights, values, frames);
    }

    double gain = given->scaling == UNIT_NORM ? 0 : spread;
    if (spread > 0)
        gain = given->scaling == ONLY_CENTRED
                   ? 1
                   : sqrt((given->scaling == UNIT_VARIANCE ? (double)frames : 1) / squares);
    team_meet();
    store_row(&given->out, row, values, frames, gain);
    if (given->spreads && lane() == 0)
        given->spreads[row] = spread;
}
TEAM_KERNEL(standardise, standardise_parameters);

ELEMENTAL void flat_windows(const flat_windows_parameters *given, int64_t row) {
    int64_t flat = 0;
    FOR_SHARE (w, given->window_count) {
        int64_t t = given->spans[2 * w], end = t + given->spans[2 * w + 1];
        double first = cell_at(given->in, row, t);
        while (t < end && cell_at(given->in, row, t) == first)
            t++;
        flat += t == end;
    }
    flat = team_sum(flat);
    if (lane() == 0)
        given->counts[row] = flat;
}
TEAM_KERNEL(flat_windows, flat_windows_parameters);
