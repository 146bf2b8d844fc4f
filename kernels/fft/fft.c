/* The calls, and the checks of their arguments. */
#include "on_ranks.h"
#include "passes.h"

#include <array_parts.h>
#include <element_types.h>
#include <sluice/fft.h>

static sluice_status check_array(const sluice_extent *extent, const char *name) {
    if (extent->type > SLUICE_C128)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the %s of a transform must be real or complex, not integer", name);
    if (extent->rank > FFT_AXES)
        return sluice_fail(SLUICE_ERROR_INPUT, "a transform has 1 to %d axes, but its %s has %d",
                           FFT_AXES, name, extent->rank);
    for (int d = 0; d < extent->rank; d++)
        if (extent->shape[d] == 0)
            return sluice_fail(SLUICE_ERROR_INPUT, "the %s of a transform is empty on axis %d",
                               name, d);
    return SLUICE_OK;
}

static sluice_status check_types(const fft_problem *problem) {
    const sluice_extent *in = sluice_array_extent(problem->in);
    const sluice_extent *out = sluice_array_extent(problem->out);
    SLUICE_TRY(check_array(in, "input"));
    SLUICE_TRY(check_array(out, "output"));
    if (in->rank != out->rank)
        return sluice_fail(SLUICE_ERROR_INPUT, "the input has %d axes and the output %d", in->rank,
                           out->rank);
    if (is_single(in->type) != is_single(out->type))
        return sluice_fail(SLUICE_ERROR_INPUT, "the input and the output differ in precision");
    if (is_real(problem->out) && (is_real(problem->in) || !problem->inverse))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "only the inverse transform of a complex input has a real output");
    return SLUICE_OK;
}

static sluice_status take_shapes(fft_problem *problem) {
    const sluice_extent *in = sluice_array_extent(problem->in);
    const sluice_extent *out = sluice_array_extent(problem->out);
    bool to_real = is_real(problem->out);
    const int64_t *points = (to_real ? out : in)->shape, *frequencies = (to_real ? in : out)->shape;
    int last = in->rank - 1;
    bool may_halve = is_real(problem->in) && !problem->inverse;
    problem->is_halved = to_real || (may_halve && frequencies[last] != points[last]);
    problem->points = box_of_extent(in->rank, points);
    problem->single = is_single(in->type);
    sluice_box wanted = halved_on(problem->points, problem->is_halved ? last : NO_AXIS);
    for (int d = 0; d <= last; d++)
        if (frequencies[d] != wanted.hi[d])
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "axis %d has %lld points, so the %s needs %lld there, not %lld", d,
                               (long long)points[d], to_real ? "input" : "output",
                               (long long)wanted.hi[d], (long long)frequencies[d]);
    return SLUICE_OK;
}

static sluice_status refuse_overlap(void) {
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the input and the output overlap, and are not the same complex array");
}

static sluice_status take_problem(sluice_context *context, sluice_direction direction,
                                  sluice_array *in, sluice_array *out, fft_problem *problem) {
    *problem = (fft_problem){
        .context = context, .in = in, .out = out, .inverse = direction == SLUICE_INVERSE};
    if (!context || !in || !out)
        return sluice_fail(SLUICE_ERROR_INPUT, "a transform's context or array is NULL");
    if (direction != SLUICE_FORWARD && direction != SLUICE_INVERSE)
        return sluice_fail(SLUICE_ERROR_INPUT, "%d is not a direction", (int)direction);
    SLUICE_TRY(check_types(problem));
    SLUICE_TRY(take_shapes(problem));
    if (!sluice_array_is_writable(out))
        return sluice_fail(SLUICE_ERROR_INPUT, "the output of a transform is read-only");
    return sluice_array_overlaps(in, out) && !sluice_array_same(in, out) ? refuse_overlap()
                                                                         : SLUICE_OK;
}

sluice_status sluice_fft_on_ranks(sluice_context *context, sluice_ranks *ranks,
                                  sluice_direction direction, sluice_array *in, sluice_array *out) {
    fft_problem problem;
    SLUICE_TRY(sluice_ranks_agree(ranks, take_problem(context, direction, in, out, &problem)));
    return sluice_ranks_count(ranks) > 1 ? fft_run_on_ranks(&problem, ranks) : fft_run(&problem);
}

sluice_status sluice_fft_arrays(sluice_context *context, sluice_direction direction,
                                sluice_array *in, sluice_array *out) {
    return sluice_fft_on_ranks(context, NULL, direction, in, out);
}

static uintptr_t end_of(const sluice_array *array, const void *data) {
    const sluice_extent *extent = sluice_array_extent(array);
    int64_t span = 1;
    for (int d = 0; d < extent->rank; d++) {
        if (extent->shape[d] == 0)
            return 0;
        span += (extent->shape[d] - 1) * sluice_array_stride(array, d);
    }
    return (uintptr_t)data + (uintptr_t)(span * sluice_type_size(extent->type));
}

static bool have_one_layout(const sluice_array *first, const sluice_array *second) {
    const sluice_extent *a = sluice_array_extent(first), *b = sluice_array_extent(second);
    bool same = a->type == b->type && a->rank == b->rank;
    for (int d = 0; same && d < a->rank; d++)
        same =
            a->shape[d] == b->shape[d] &&
            (a->shape[d] == 1 || sluice_array_stride(first, d) == sluice_array_stride(second, d));
    return same;
}

sluice_status sluice_fft(sluice_context *context, sluice_direction direction,
                         const sluice_extent *in_extent, const void *in, const int64_t *in_strides,
                         const sluice_extent *out_extent, void *out, const int64_t *out_strides) {
    if (!context || !in_extent || !out_extent)
        return sluice_fail(SLUICE_ERROR_INPUT, "a transform's context or extent is NULL");
    sluice_array *from = NULL, *to = NULL;
    SLUICE_TRY(wrap_named(context, "the input", in_extent, in, in_strides, SLUICE_READ, &from));
    sluice_status status =
        wrap_named(context, "the output", out_extent, out, out_strides, SLUICE_READ_WRITE, &to);
    if (status == SLUICE_OK) {
        bool overwrites = in == out && have_one_layout(from, to);
        bool meet = (uintptr_t)in < end_of(to, out) && (uintptr_t)out < end_of(from, in);
        status = meet && !overwrites
                     ? refuse_overlap()
                     : sluice_fft_arrays(context, direction, overwrites ? to : from, to);
    }
    /* The output has been flushed, so these can only repeat a failure. */
    sluice_array_destroy(from);
    sluice_array_destroy(to);
    return status;
}
