#include "hull.h"

static vec3 scaled_by(vec3 factors, vec3 a) {
    return vec3_of(factors.at[0] * a.at[0], factors.at[1] * a.at[1], factors.at[2] * a.at[2]);
}

/* Never too small. The nearest point's Lagrange multiplier is found by bisection. */
static double distance_from_ellipsoid(vec3 semi_axes, vec3 point) {
    const int halvings = 30;
    double low = 0, high = norm(semi_axes) * norm(point);
    vec3 nearest = {{0}};
    for (int round = 0; round < halvings; round++) {
        double middle = (low + high) / 2;
        vec3 on_ball;
        for (int d = 0; d < 3; d++)
            on_ball.at[d] =
                semi_axes.at[d] * point.at[d] / (semi_axes.at[d] * semi_axes.at[d] + middle);
        if (dot(on_ball, on_ball) > 1) {
            low = middle;
        } else {
            high = middle;
            nearest = scaled_by(semi_axes, on_ball);
        }
    }
    return norm(minus(point, nearest));
}

hull hull_around(const vec3 *points, int64_t count, const matrix3 *axes) {
    const double rounded_share = 0.95; /* the rest keeps the ellipsoid from being flat */
    hull made = {.axes = *axes};
    double *semi_axes = made.semi_axes.at;
    for (int64_t v = 0; v < count; v++)
        for (int d = 0; d < 3; d++)
            semi_axes[d] = fmax(semi_axes[d], fabs(dot(axes->rows[d], points[v])));
    double rounded = rounded_share * fmin(semi_axes[0], fmin(semi_axes[1], semi_axes[2]));
    for (int d = 0; d < 3; d++)
        semi_axes[d] -= rounded;
    for (int64_t v = 0; v < count; v++)
        made.rounding =
            fmax(made.rounding, distance_from_ellipsoid(made.semi_axes, applied(axes, points[v])));
    return made;
}

/* By Steiner's formula, with estimates of the ellipsoid's area and mean radius. */
double hull_volume(const hull *own, double margin) {
    const double *at = own->semi_axes.at, r = own->rounding + margin;
    double area = 4 * M_PI * norm(vec3_of(at[0] * at[1], at[1] * at[2], at[2] * at[0])) / sqrt(3);
    double mean_radius = norm(own->semi_axes) / sqrt(3);
    return 4 * M_PI / 3 * (at[0] * at[1] * at[2] + r * r * r) + area * r +
           4 * M_PI * mean_radius * r * r;
}
