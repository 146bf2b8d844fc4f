/* Points and directions, in the order (z, y, x). Both gcc and nvcc compile this. */
#ifndef MEMBRANES_VECTORS_H
#define MEMBRANES_VECTORS_H

#include <math.h>
#include <on_both.h>
#include <stdbool.h>

typedef struct {
    double at[3];
} vec3;

ON_BOTH vec3 vec3_of(double z, double y, double x) {
    vec3 made = {{z, y, x}};
    return made;
}

ON_BOTH vec3 plus(vec3 a, vec3 b) {
    return vec3_of(a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]);
}

ON_BOTH vec3 minus(vec3 a, vec3 b) {
    return vec3_of(a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]);
}

ON_BOTH vec3 times(double factor, vec3 a) {
    return vec3_of(factor * a.at[0], factor * a.at[1], factor * a.at[2]);
}

/* a + factor b. */
ON_BOTH vec3 plus_times(vec3 a, double factor, vec3 b) {
    return plus(a, times(factor, b));
}

ON_BOTH double dot(vec3 a, vec3 b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

ON_BOTH vec3 cross(vec3 a, vec3 b) {
    return vec3_of(a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                   a.at[0] * b.at[1] - a.at[1] * b.at[0]);
}

ON_BOTH double norm(vec3 a) {
    return sqrt(dot(a, a));
}

ON_BOTH vec3 unit_along(vec3 a) {
    return times(1 / norm(a), a);
}

ON_BOTH bool is_finite_point(vec3 a) {
    return isfinite(a.at[0]) && isfinite(a.at[1]) && isfinite(a.at[2]);
}

typedef struct {
    vec3 rows[3];
} matrix3;

ON_BOTH vec3 applied(const matrix3 *matrix, vec3 a) {
    return vec3_of(dot(matrix->rows[0], a), dot(matrix->rows[1], a), dot(matrix->rows[2], a));
}

/* Adds weight a a'. */
ON_BOTH void add_outer(matrix3 *sum, double weight, vec3 a) {
    for (int d = 0; d < 3; d++)
        sum->rows[d] = plus_times(sum->rows[d], weight * a.at[d], a);
}

/* Makes a symmetric matrix diagonal by Jacobi's rotations, and returns its eigenvectors as rows. */
ON_BOTH matrix3 make_diagonal(matrix3 *matrix) {
    const int rotations = 18;
    matrix3 axes = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
    vec3 *rows = matrix->rows;
    for (int turn = 0; turn < rotations; turn++) {
        int p = turn % 3, q = (p + 1) % 3, r = (p + 2) % 3;
        double between = rows[p].at[q], gap = rows[q].at[q] - rows[p].at[p];
        if (fabs(between) <= 1e-15 * fabs(rows[p].at[p] + rows[q].at[q]))
            continue;
        double tangent = 2 * between / (gap + copysign(hypot(gap, 2 * between), gap));
        double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
        double with_p = rows[r].at[p], with_q = rows[r].at[q];
        rows[p].at[p] -= tangent * between;
        rows[q].at[q] += tangent * between;
        rows[p].at[q] = rows[q].at[p] = 0;
        rows[r].at[p] = rows[p].at[r] = cosine * with_p - sine * with_q;
        rows[r].at[q] = rows[q].at[r] = sine * with_p + cosine * with_q;
        vec3 first = axes.rows[p];
        axes.rows[p] = plus_times(times(cosine, first), -sine, axes.rows[q]);
        axes.rows[q] = plus_times(times(sine, first), cosine, axes.rows[q]);
    }
    return axes;
}

#endif
