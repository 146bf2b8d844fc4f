#include "interval.h"

#include <float.h>
#include <math.h>

static const double confidence = 0.95;

/* The chance that |t| < sqrt(freedom) tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4. */
static double central_share(double angle, int64_t freedom) {
    double cosine = cos(angle), term = freedom % 2 ? cosine : 1, sum = 0;
    for (int64_t power = freedom % 2; power < freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum;
}

double interval_reach(int64_t count) {
    double below = 0, above = M_PI_2;
    for (int halving = 0; halving < DBL_MANT_DIG; halving++) {
        double middle = (below + above) / 2;
        *(central_share(middle, count - 1) < confidence ? &below : &above) = middle;
    }
    return sqrt((double)(count - 1)) * tan(below);
}

void interval_add(double *means, double *squares, const double *samples, int64_t length,
                  int64_t earlier) {
    for (int64_t i = 0; i < length; i++) {
        double step = samples[i] - means[i];
        means[i] += step / (double)(earlier + 1);
        squares[i] += step * (samples[i] - means[i]);
    }
}

interval interval_of(double mean, double squares, int64_t count, double reach) {
    double half = count > 1 ? reach * sqrt(squares / (double)(count * (count - 1))) : 0;
    return (interval){mean, mean - half, mean + half};
}
