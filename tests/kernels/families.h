/* Families of f64 operands, from benign to hostile, for the product A B' of two sets of lines. */
#ifndef TESTS_FAMILIES_H
#define TESTS_FAMILIES_H

#include "dense.h"

/* Element `at` of a row of A or a column of B. */
typedef struct {
    bool of_b;
    int64_t line, lines, at, length;
    uint64_t seed;
} element;

/* How much of a product is to run on INT8 units. */
typedef enum { ANY_SHARE, ALL_OF_IT, PART_OF_IT, NONE_OF_IT } wanted_share;

enum {
    EXACT = 1,      /* the product has no error */
    AT_LENGTH = 2,  /* worth its time at the longest shapes too */
    B_IS_A = 4,     /* the same memory */
    B_INVERTS_A = 8 /* B is solved for, as if A went on to be square */
};

typedef struct {
    const char *name;
    double (*value)(element e, double parameter);
    double parameter;
    wanted_share share;
    int traits;
} family;

extern const family families[]; /* up to one without a name */

const family *family_named(const char *name);

/* Where a family has one line unlike the others, it is this one. */
static inline int64_t odd_line(int64_t lines) {
    return lines / 2;
}

/* The rows of `x` become the lines of A or B. */
void family_fill(const family *kind, dense x, bool of_b, uint64_t seed);

#endif
