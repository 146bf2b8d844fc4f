#include "equation.h"

#include "harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

equation equation_start(equation outline) {
    outline.rank = outline.shape[2] ? 3 : 2;
    outline.cells = 1;
    for (int axis = 0; axis < outline.rank; axis++)
        outline.cells *= outline.shape[axis];
    outline.seed += (uint64_t)outline.cells;
    outline.f = equation_noise(&outline, outline.cells, -1, 1);
    return outline;
}

void equation_free(equation *problem) {
    free(problem->f);
    free(problem->widths);
    free(problem->coefficient);
    free(problem->mask);
    for (int face = 0; face < 6; face++)
        free(problem->face_values[face / 2][face % 2]);
}

static double draw(equation *problem, double low, double high) {
    enum { LEVELS = 1 << 20 };
    return (float)(low + (high - low) * (double)random_below(&problem->seed, LEVELS) / LEVELS);
}

double *equation_noise(equation *problem, int64_t count, double low, double high) {
    double *values = malloc(count * sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = draw(problem, low, high);
    return values;
}

void equation_choose_boundaries(equation *problem, int choice) {
    static const char pairs[LETTER_PAIRS][4] = {"pp,", "dd,", "nn,", "dn,", "nd,"};
    char *letters = problem->boundaries;
    for (int axis = 0; axis < problem->rank; axis++, choice /= LETTER_PAIRS, letters += 3)
        memcpy(letters, pairs[choice % LETTER_PAIRS], 3);
    letters[-1] = '\0';
}

void equation_rotate_boundaries(equation *problem, int turn) {
    int choice = 0;
    for (int axis = 2; axis >= 0; axis--)
        choice = choice * LETTER_PAIRS + (turn + 2 * axis) % LETTER_PAIRS;
    equation_choose_boundaries(problem, choice);
}

void equation_add_face_values(equation *problem, unsigned datasets) {
    for (int face = 0; face < 2 * problem->rank; face++) {
        int axis = face / 2, side = face % 2;
        if (equation_letter(problem, axis, side) == 'p')
            continue;
        problem->constants[axis][side] = draw(problem, -1, 1);
        if (datasets >> face & 1)
            problem->face_values[axis][side] =
                equation_noise(problem, problem->cells / problem->shape[axis], -1, 1);
    }
}

void equation_add_widths(equation *problem) {
    problem->widths =
        equation_noise(problem, problem->shape[equation_slowest_axis(problem)], 0.4, 1.6);
}

void equation_add_coefficient(equation *problem) {
    problem->coefficient = equation_noise(problem, problem->cells, 0.25, 4);
}

void equation_add_mask(equation *problem, bool (*is_inside)(position)) {
    problem->mask = malloc(problem->cells * sizeof *problem->mask);
    for (int64_t cell = 0; cell < problem->cells; cell++) {
        bool inside = is_inside(equation_position(problem, cell));
        problem->mask[cell] = inside ? (double)(1 + cell % 3) : 0;
        if (!inside)
            problem->f[cell] = NAN;
        if (!inside && problem->coefficient)
            problem->coefficient[cell] = cell % 2 ? NAN : 0;
    }
}

bool equation_has_cell(const equation *problem, int64_t cell) {
    return !problem->mask || problem->mask[cell] != 0;
}

char equation_letter(const equation *problem, int axis, int side) {
    return problem->boundaries[3 * axis + side];
}

int equation_slowest_axis(const equation *problem) {
    return problem->first_axis_fastest ? problem->rank - 1 : 0;
}

double equation_width(const equation *problem, int axis, int64_t index) {
    if (problem->widths && axis == equation_slowest_axis(problem))
        return problem->widths[index];
    return problem->spacing[axis] != 0 ? problem->spacing[axis] : 1;
}

position equation_position(const equation *problem, int64_t cell) {
    position place = {0};
    for (int axis = problem->rank - 1; axis >= 0; cell /= problem->shape[axis--])
        place.at[axis] = cell % problem->shape[axis];
    return place;
}

int64_t equation_face_cell(const equation *problem, int axis, position place) {
    int64_t index = 0;
    for (int other = 0; other < problem->rank; other++)
        if (other != axis)
            index = index * problem->shape[other] + place.at[other];
    return index;
}

int64_t equation_cell(const equation *problem, position place) {
    return equation_face_cell(problem, -1, place);
}
