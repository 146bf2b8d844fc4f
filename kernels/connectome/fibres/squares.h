/* Small least-squares problems. Counts of unknowns are constants, so that the loops unroll. */
#ifndef CONNECTOME_SQUARES_H
#define CONNECTOME_SQUARES_H

#include "packs.h"

enum { MOST_UNKNOWNS = 13, MOST_PRODUCTS = (MOST_UNKNOWNS + 1) * (MOST_UNKNOWNS + 2) / 2 };

/* An equation is the slopes of the unknowns and then its residual. Their products make a lower
 * triangle, whose last row is the right-hand side and then the sum of squares. */
ELEMENTAL int lower(int row, int column) {
    return row * (row + 1) / 2 + column;
}

ELEMENTAL void clear_products(pack *products, int unknowns) {
    UNROLLED_ON_CARD
    for (int i = 0; i <= lower(unknowns, unknowns); i++)
        products[i] = pack_of(0);
}

ELEMENTAL void add_equations(pack *products, const pack *terms, int unknowns) {
    WHOLLY_UNROLLED
    for (int row = 0; row <= unknowns; row++) {
        WHOLLY_UNROLLED
        for (int column = 0; column <= row; column++)
            products[lower(row, column)] += terms[row] * terms[column];
    }
}

ELEMENTAL void total_products(const pack *products, int unknowns, float scale, float *system) {
    UNROLLED_ON_CARD
    for (int i = 0; i < lower(unknowns, unknowns); i++)
        system[i] = scale * pack_total(products[i]);
}

/* Cholesky's, in place, with reciprocals on the diagonal. The right-hand side goes along. False if
 * an unknown is all but a combination of the others. */
ELEMENTAL bool factor_system(float *system, int unknowns) {
    bool is_regular = true;
    WHOLLY_UNROLLED
    for (int column = 0; column < unknowns; column++) {
        float pivot = system[lower(column, column)], reciprocal = 0;
        WHOLLY_UNROLLED
        for (int row = column; row <= unknowns; row++) {
            float rest = system[lower(row, column)];
            WHOLLY_UNROLLED
            for (int k = 0; k < column; k++)
                rest -= system[lower(row, k)] * system[lower(column, k)];
            if (row == column) {
                is_regular &= rest > 1e-6f * pivot;
                reciprocal = 1 / sqrtf(rest);
            }
            system[lower(row, column)] = row == column ? reciprocal : rest * reciprocal;
        }
    }
    return is_regular;
}

/* Returns by how much the solution lowers the sum of squares. */
ELEMENTAL float solve_factored(const float *factor, int unknowns, float *solution) {
    float gain = 0;
    WHOLLY_UNROLLED
    for (int column = unknowns - 1; column >= 0; column--) {
        float rest = factor[lower(unknowns, column)];
        gain += rest * rest;
        WHOLLY_UNROLLED
        for (int row = unknowns - 1; row > column; row--)
            rest -= factor[lower(row, column)] * solution[row];
        solution[column] = rest * factor[lower(column, column)];
    }
    return gain;
}

/* An element of the inverse's diagonal. */
ELEMENTAL float variance_of(const float *factor, int unknowns, int unknown) {
    float column[MOST_UNKNOWNS], variance = 0;
    UNROLLED_ON_CARD
    for (int row = unknown; row < unknowns; row++) {
        float rest = row == unknown ? 1 : 0;
        UNROLLED_ON_CARD
        for (int k = unknown; k < row; k++)
            rest -= factor[lower(row, k)] * column[k];
        column[row] = rest * factor[lower(row, row)];
        variance += column[row] * column[row];
    }
    return variance;
}

#endif
