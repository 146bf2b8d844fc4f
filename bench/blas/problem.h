/* One routine at one size, with its options. */
#ifndef BENCH_BLAS_PROBLEM_H
#define BENCH_BLAS_PROBLEM_H

#include "generated.h"
#include "pool.h"

#include <jansson.h>

enum { ROUTINE_COUNT = SLUICE_GETRS + 1, TYPE_COUNT = SLUICE_C128 + 1 };

/* In the order of each enumeration. */
extern const char *const routine_names[ROUTINE_COUNT];
extern const char *const type_names[TYPE_COUNT];
extern const char *const layout_names[2], *const side_names[2], *const uplo_names[2];
extern const char *const trans_names[3], *const diag_names[2];

typedef struct {
    int64_t order; /* of the square matrix; the rows of GEMV's A */
    int64_t width; /* the other edge: the depth of a product, or the right-hand sides */
} blas_size;

typedef struct {
    sluice_routine routine;
    sluice_type type;
    blas_size size;
    sluice_layout layout;
    sluice_side side;
    sluice_uplo uplo;
    sluice_transpose trans;
    sluice_diag diag;
} blas_problem;

/* Gives the options that the routine lacks their defaults, and its transpose the kind that it
 * takes. False if there is no such routine for the type. */
bool problem_normalise(blas_problem *problem);
bool problem_equals(const blas_problem *first, const blas_problem *second);

bool problem_has_peer(const blas_problem *problem);

/* The operand that it writes. */
int problem_output(const blas_problem *problem);

/* Dense, and without data. An operand that it lacks has no elements. */
void problem_operands(const blas_problem *problem, generated operands[OPERAND_COUNT]);

sluice_blas_call problem_call(const blas_problem *problem, const generated operands[OPERAND_COUNT]);

int64_t problem_bytes(const blas_problem *problem);
double problem_flops(const blas_problem *problem);

/* For benchmark_begin_problem(). */
json_t *problem_describe(const blas_problem *problem);

#endif
