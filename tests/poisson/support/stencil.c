#include "stencil.h"

#include <math.h>
#include <stdlib.h>

static double coefficient_at(const equation *problem, int64_t cell) {
    return problem->coefficient ? problem->coefficient[cell] : 1;
}

static void add_wall(const equation *problem, position place, int axis, int side,
                     stencil_row *row) {
    const double *values = problem->face_values[axis][side];
    double given =
        values ? values[equation_face_cell(problem, axis, place)] : problem->constants[axis][side];
    double k = coefficient_at(problem, equation_cell(problem, place));
    double width = equation_width(problem, axis, place.at[axis]);
    if (equation_letter(problem, axis, side) == 'n') {
        row->inflow += k * given / width;
        return;
    }
    double weight = k / (width / 2) / width;
    row->sink += weight;
    row->inflow += weight * given;
}

static void add_link(const equation *problem, position place, position next, int axis,
                     stencil_row *row) {
    int64_t cell = equation_cell(problem, place), neighbour = equation_cell(problem, next);
    if (neighbour == cell || !equation_has_cell(problem, neighbour))
        return;
    double k = 2 / (1 / coefficient_at(problem, cell) + 1 / coefficient_at(problem, neighbour));
    double width = equation_width(problem, axis, place.at[axis]);
    double distance = (width + equation_width(problem, axis, next.at[axis])) / 2;
    row->neighbours[row->links] = neighbour;
    row->weights[row->links++] = k / distance / width;
}

stencil_row stencil_row_of(const equation *problem, int64_t cell) {
    if (!equation_has_cell(problem, cell))
        return (stencil_row){0};
    stencil_row row = {.sink = problem->shift, .volume = 1};
    position place = equation_position(problem, cell);
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t length = problem->shape[axis];
        row.volume *= equation_width(problem, axis, place.at[axis]);
        for (int side = 0; side < 2; side++) {
            position next = place;
            next.at[axis] += side ? 1 : -1;
            bool leaves = next.at[axis] < 0 || next.at[axis] == length;
            if (leaves)
                next.at[axis] = side ? 0 : length - 1;
            if (leaves && equation_letter(problem, axis, side) != 'p')
                add_wall(problem, place, axis, side, &row);
            else
                add_link(problem, place, next, axis, &row);
        }
    }
    return row;
}

enum { NOT_SINGULAR = -1, UNSEEN = -2 };

static void flood(const equation *problem, int64_t start, int64_t *queue, singular_parts *parts) {
    int64_t queued = 1;
    bool drains = !equation_has_cell(problem, start);
    queue[0] = start;
    parts->of_cell[start] = parts->count;
    for (int64_t next = 0; next < queued; next++) {
        stencil_row row = stencil_row_of(problem, queue[next]);
        parts->volumes[queue[next]] = row.volume;
        drains |= row.sink > 0;
        for (int link = 0; link < row.links; link++)
            if (parts->of_cell[row.neighbours[link]] == UNSEEN) {
                parts->of_cell[row.neighbours[link]] = parts->count;
                queue[queued++] = row.neighbours[link];
            }
    }
    for (int64_t i = 0; drains && i < queued; i++)
        parts->of_cell[queue[i]] = NOT_SINGULAR;
    parts->count += !drains;
}

singular_parts singular_parts_of(const equation *problem) {
    singular_parts parts = {.of_cell = calloc(problem->cells, sizeof(int64_t)),
                            .volumes = calloc(problem->cells, sizeof(double))};
    int64_t *queue = calloc(problem->cells, sizeof *queue);
    for (int64_t cell = 0; cell < problem->cells; cell++)
        parts.of_cell[cell] = UNSEEN;
    for (int64_t cell = 0; cell < problem->cells; cell++)
        if (parts.of_cell[cell] == UNSEEN)
            flood(problem, cell, queue, &parts);
    free(queue);
    return parts;
}

void singular_parts_free(singular_parts *parts) {
    free(parts->of_cell);
    free(parts->volumes);
}

double singular_parts_centre(const equation *problem, const singular_parts *parts, double *values) {
    struct {
        long double content, volume;
    } *sums = calloc(parts->count + 1, sizeof *sums);
    for (int64_t cell = 0; cell < problem->cells; cell++) {
        int64_t part = parts->of_cell[cell];
        if (part == NOT_SINGULAR)
            continue;
        sums[part].content += (long double)values[cell] * parts->volumes[cell];
        sums[part].volume += parts->volumes[cell];
    }
    double largest = 0;
    for (int64_t cell = 0; cell < problem->cells; cell++) {
        int64_t part = parts->of_cell[cell];
        if (part == NOT_SINGULAR)
            continue;
        double mean = (double)(sums[part].content / sums[part].volume);
        values[cell] -= mean;
        largest = fabs(mean) > fabs(largest) ? mean : largest;
    }
    free(sums);
    return largest;
}

static void add_inflow_to_f(equation *problem, double factor) {
    for (int64_t cell = 0; cell < problem->cells; cell++)
        problem->f[cell] += factor * stencil_row_of(problem, cell).inflow;
}

double equation_balance(equation *problem) {
    singular_parts parts = singular_parts_of(problem);
    double largest = 0;
    if (parts.count > 0) {
        add_inflow_to_f(problem, -1);
        largest = singular_parts_centre(problem, &parts, problem->f);
        add_inflow_to_f(problem, 1);
    }
    singular_parts_free(&parts);
    return largest;
}

residual_norms residual_of(const equation *problem, const double *u) {
    double residuals = 0, fs = 0, sources = 0, inflows = 0, us = 0, matrix_norm = 0;
    for (int64_t cell = 0; cell < problem->cells; cell++) {
        if (!equation_has_cell(problem, cell))
            continue;
        stencil_row row = stencil_row_of(problem, cell);
        double source = problem->f[cell] - row.inflow;
        double residual = source + row.sink * u[cell], row_norm = row.sink;
        for (int link = 0; link < row.links; link++) {
            residual -= row.weights[link] * (u[row.neighbours[link]] - u[cell]);
            row_norm += 2 * row.weights[link];
        }
        matrix_norm = fmax(matrix_norm, row_norm);
        residuals += residual * residual;
        fs += problem->f[cell] * problem->f[cell];
        sources += source * source;
        inflows += row.inflow * row.inflow;
        us += u[cell] * u[cell];
    }
    return (residual_norms){sqrt(residuals), sqrt(fs), sqrt(sources),
                            matrix_norm * sqrt(us) + sqrt(fs) + sqrt(inflows)};
}
