/* Errors here are variances, relative to the entry of |A||B|. */
#include "guard.h"

#include <math.h>

enum { FEWEST_PAIRS = TRIAL_PAIRS / 8, LONGEST_UNSPLIT_SUM = 128 };

/* Of one rounding, relative to the square of its result, over fractions that are log-uniform. */
static const double rounding_variance = 0.1803 * 0x1p-106;

static const double sampling_margin = 0.9;
static const double largest_outlier = 8; /* times the geometric mean; no one pair may decide */
static const double worst_entry = 3 * 3; /* a native product's largest error is over 4 deviations */

/* Roundings conspire where terms have one sign. A native sum of those may lose less than estimated:
 * by a half if all results lie just under a power of two, and by more if it has few stretches. */
static const double conspiracy = 2; /* times the variance of independent roundings */
static const double conspiracy_margin = 1.0 / 8;

/* Whether every entry, and the unit of its integer, is a normal number. */
static bool results_are_in_range(const evidence *found) {
    const double *a = found->traits[0], *b = found->traits[1];
    return fmax(a[HEIGHT], b[HEIGHT]) <= WIDEST_EXPONENT && a[HEIGHT] + b[HEIGHT] < 1020 &&
           a[LOWNESS] + b[LOWNESS] < 890;
}

/* No entry of |A||B| is less than this, times the norms of its lines: a mean is at least the
 * geometric mean. */
static double least_overlap(const evidence *found, double depth) {
    const double *a = found->traits[0], *b = found->traits[1];
    double terms = depth - a[ZEROS] - b[ZEROS];
    if (!(terms >= FEWEST_TERMS && terms <= depth))
        return 0;
    return terms *
           exp2(-a[SPREAD] - b[SPREAD] - (a[SHORTFALL] + b[SHORTFALL]) * (1 / terms - 1 / depth));
}

static double relative(double variance, const tried_pair *pair) {
    return variance / (pair->absolute * pair->absolute);
}

/* Were the roundings to integers independent. */
static double expected_variance(const tried_pair *pair, double longest_line) {
    double variance = 0;
    for (int side = 0; side < 2; side++) {
        double step =
            pair->norms[!side] / power_of_two(shift_within(longest_line, pair->norms[side]));
        variance += step * step / 12;
    }
    return variance;
}

static double native_variance(const tried_pair *const *pairs, int count) {
    double own[TRIAL_PAIRS];
    double logarithms = 0;
    for (int i = 0; i < count; i++) {
        own[i] = relative(rounding_variance * fmax(0, pairs[i]->squared_sums), pairs[i]);
        logarithms += log(own[i]);
    }
    double cap = largest_outlier * exp(logarithms / count);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += fmin(own[i], cap);
    return sum / count;
}

int guard_count_moduli(const evidence *found, int64_t depth, bool sums_apart) {
    const tried_pair *pairs[TRIAL_PAIRS];
    int count = 0;
    for (int i = 0; i < TRIAL_PAIRS; i++)
        if (found->pairs[i].absolute > 0)
            pairs[count++] = &found->pairs[i];
    if (count < FEWEST_PAIRS)
        return 0;
    double overlap = least_overlap(found, (double)depth);
    if (overlap == 0 || !results_are_in_range(found))
        return 0;
    double native = native_variance(pairs, count);
    /* Roundings may conspire in a line that no sample has. With the fewest moduli, they then lose
     * as much as one chain of sums does, which is more than a split sum. */
    int first_choice = sums_apart && depth > LONGEST_UNSPLIT_SUM ? 1 : 0;
    for (int choice = first_choice; choice < MODULI_CHOICES; choice++) {
        double longest_line = moduli_of(FEWEST_MODULI + choice)->longest_line;
        double expected = 0;
        double seen = 0;
        for (int i = 0; i < count; i++) {
            double error = pairs[i]->errors[choice];
            expected += relative(expected_variance(pairs[i], longest_line), pairs[i]) / count;
            seen += relative(error * error, pairs[i]) / count;
        }
        double widest_step = 2 / (longest_line * overlap);
        double most_seen = seen > conspiracy * expected ? conspiracy_margin * native : native;
        if (expected <= sampling_margin * native && seen <= most_seen &&
            widest_step * widest_step / 6 <= worst_entry * native)
            return FEWEST_MODULI + choice;
    }
    return 0;
}
