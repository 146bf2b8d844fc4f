/* A matrix of any type in host memory, whose elements are a function of their place. So it can be
 * made again at any time, and needs no copy. */
#ifndef BENCH_GENERATED_H
#define BENCH_GENERATED_H

#include <sluice/blas.h>

typedef struct {
    void *data;
    sluice_type type;
    int64_t rows, columns, leading;
    bool row_major;
    sluice_uplo triangle; /* the only part that is used; 0 for all of it */
    /* Its real diagonal is in [1, 2), and the rest has a norm below a half. So it is well
     * conditioned, and positive definite if it is taken as Hermitian. Otherwise all is in [-1, 1).
     */
    bool dominant;
    uint64_t seed;
} generated;

/* A line is a row or a column, whichever is contiguous. */
static inline int64_t line_count(const generated *matrix) {
    return matrix->row_major ? matrix->rows : matrix->columns;
}

static inline int64_t line_length(const generated *matrix) {
    return matrix->row_major ? matrix->columns : matrix->rows;
}

/* Whether the lines of a triangle start at the diagonal, or else end there. */
static inline bool starts_at_diagonal(const generated *matrix, sluice_uplo triangle) {
    return (triangle == SLUICE_LOWER) != matrix->row_major;
}

/* Smaller ones take less time than starting a team of threads. */
static inline bool is_worth_threads(const generated *matrix) {
    return matrix->rows * matrix->columns > 100000;
}

int64_t generated_bytes(const generated *matrix);

/* Of those, the ones that generated_fill() touches. */
int64_t generated_touched_bytes(const generated *matrix);

/* By all cores. Beside a triangle it fills a band that holds the diagonal tiles, so that no timed
 * call has to fault them in. */
void generated_fill(const generated *matrix);

#endif
