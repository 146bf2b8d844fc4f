/* Makes CELL_KERNEL a loop over part of a row. See cells.h. */
#ifndef GRID_HOST_LOOP_H
#define GRID_HOST_LOOP_H

#include "cells.h"
#include "kernel.h"

#include <sizes.h>

#if F64_ONLY
#define IF_F32(present) NULL
#else
#define IF_F32(present) present
#endif

#if REAL_BITS == 64
#define DESCRIBE_KERNEL(name, parameter_type, order)                                               \
    card_launch name##_on_card_f64, name##_on_card_f32;                                            \
    const kernel name##_kernel = {                                                                 \
        {#name, kernel_body_on_host, IF_CUDA(kernel_body_on_card), NULL, NULL},                    \
        order,                                                                                     \
        sizeof(parameter_type),                                                                    \
        {name##_on_host_f64, IF_F32(name##_on_host_f32)},                                          \
        {IF_CUDA(name##_on_card_f64), IF_CUDA(IF_F32(name##_on_card_f32))}};
#else
#define DESCRIBE_KERNEL(name, parameter_type, order)
#endif

/* The ends of a row are taken apart, so that the loop between them has no branch for them. */
/* clang-format off */
#define CELL_KERNEL(name, parameter_type, order) \
    host_span name##_on_host_f64, name##_on_host_f32; \
    DESCRIBE_KERNEL(name, parameter_type, order) \
    WITH_WIDE_VECTORS static tally name##_span(const frame *tiles, const void *parameters, \
                                               int64_t z, int64_t y, int64_t from, int64_t to) { \
        const parameter_type given = *(const parameter_type *)parameters; \
        tally sum = no_tally(); \
        int64_t last = tiles->shape[X] - 1, end = least(to, last); \
        for (int64_t x = from > 0 ? last : 0; x < to; x += most(1, last)) \
            join_tally(order, &sum, name(tiles, &given, (spot){z, y, x, x == 0, x == last})); \
        _Pragma("GCC ivdep") \
        for (int64_t x = most(from, 1); x < end; x++) \
            join_tally(order, &sum, name(tiles, &given, (spot){z, y, x, false, false})); \
        return has_total(order) ? sum : no_tally(); \
    } \
    tally IN_THIS_PRECISION(name##_on_host)(const frame *tiles, const void *parameters, int64_t z, \
                                            int64_t y, int64_t from, int64_t to) { \
        return name##_span(tiles, parameters, z, y, from, to); \
    } \
    _Static_assert(sizeof(parameter_type) <= sizeof(((kernel_arguments *)0)->parameters), \
                   "the parameters must fit in a task's arguments")
/* clang-format on */

#endif
