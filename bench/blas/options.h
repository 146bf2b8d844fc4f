/* The command line of `sluice-bench blas`. */
#ifndef BENCH_BLAS_OPTIONS_H
#define BENCH_BLAS_OPTIONS_H

#include "benchmark.h"
#include "comparison.h"
#include "problem.h"

enum { ROUTINES, TYPES, LAYOUTS, SIDES, UPLOS, TRANSPOSES, DIAGS, CHOICE_COUNT };

typedef struct {
    benchmark_options common;
    comparison_options compared;
    unsigned chosen[CHOICE_COUNT]; /* a bit for each name */
    blas_size sizes[MAX_LIST_ITEMS];
    int size_count;
    bool huge_pages;
} blas_options;

sluice_status blas_options_parse(int argc, char **argv, blas_options *options);

enum { MAX_GROUP = ROUTINE_COUNT * 2 * 2 * 2 * 3 * 2 };

/* The problems of one size and type, which share a layout of the pool and one pinning. */
typedef struct {
    blas_problem problems[MAX_GROUP];
    int count;
} problem_group;

/* Each combination of the options that a routine has, once. */
void blas_options_expand(const blas_options *options, blas_size size, sluice_type type,
                         problem_group *group);

#endif
