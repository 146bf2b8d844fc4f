/* Makes CELL_KERNEL a loop over part of a row. See cells.h. */
#ifndef GRID_HOST_LOOP_H
#define GRID_HOST_LOOP_H

#include "cells.h"
#include "kernel.h"

#include <sizes.h>

#if SLUICE_HAVE_CUDA
#define IF_CUDA(present) present
#else
#define IF_CUDA(present) NULL
#endif

#if REAL_BITS == 64
#define DESCRIBE_KERNEL(name, parameter_type, order)                                               \
    card_launch name##_on_card_f64, name##_on_card_f32;                                            \
    const kernel name##_kernel = {                                                                 \
        {#name, kernel_body_on_host, IF_CUDA(kernel_body_on_card), NULL, NULL},                    \
        order,                                                                                     \
        sizeof(parameter_type),                                                                    \
        {name##_on_host_f64, name##_on_host_f32},                                                  \
        {IF_CUDA(name##_on_card_f64), IF_CUDA(name##_on_card_f32)}};
#else
#define DESCRIBE_KERNEL(name, parameter_type, order)
#endif

#define ADD_CELL(name, is_first, is_last)                                                          \
    tally term = name(tiles, &given, (spot){z, y, x, is_first, is_last});                          \
    first += term.first;                                                                           \
    second += term.second;                                                                         \
    third += term.third;                                                                           \
    fourth += term.fourth;

/* The ends of a row are taken apart, so that the loop between them has no branch for them. */
#define CELL_KERNEL(name, parameter_type, order)                                                   \
    host_span name##_on_host_f64, name##_on_host_f32;                                              \
    DESCRIBE_KERNEL(name, parameter_type, order)                                                   \
    tally IN_THIS_PRECISION(name##_on_host)(const frame *tiles, const void *parameters, int64_t z, \
                                            int64_t y, int64_t from, int64_t to) {                 \
        const parameter_type given = *(const parameter_type *)parameters;                          \
        double first = 0, second = 0, third = 0, fourth = 0;                                       \
        int64_t last = tiles->shape[X] - 1;                                                        \
        for (int64_t x = from > 0 ? last : 0; x < to; x += most(1, last)) {                        \
            ADD_CELL(name, x == 0, x == last)                                                      \
        }                                                                                          \
        int64_t start = most(from, 1), end = least(to, last);                                      \
        _Pragma("omp simd reduction(+ : first, second, third, fourth)") for (int64_t x = start;    \
                                                                             x < end; x++) {       \
            ADD_CELL(name, false, false)                                                           \
        }                                                                                          \
        return tally_of(first, second, third, fourth);                                             \
    }                                                                                              \
    _Static_assert(sizeof(parameter_type) <= sizeof(((kernel_arguments *)0)->parameters),          \
                   "the parameters must fit in a task's arguments")

#endif
