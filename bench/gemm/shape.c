#include "shape.h"

#include "parse.h"
#include "program.h"
#include "units.h"

#include <ctype.h>
#include <stdlib.h>

static const char *const transpose_names[] = {"nn", "nt", "tn", "tt"};

bool shape_is_supported(const int64_t *edges) {
    return least(edges[0], edges[1]) >= 1 && most(edges[0], edges[1]) <= INT64_C(1) << 30 &&
           edges[0] * edges[1] <= INT64_C(1) << 56;
}

sluice_status shape_parse(const char *text, gemm_shape *shape) {
    int64_t edges[3] = {0};
    int count = 0;
    char *end = NULL;
    for (const char *next = text; count < 3 && isdigit((unsigned char)*next); next = end + 1) {
        edges[count++] = strtoll(next, &end, 10);
        if (*end != 'x')
            break;
    }
    if ((count != 1 && count != 3) || (*end && *end != ':'))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "--size has '%s'; give N or MxNxK, such as 8192 or 8192x8192x512:nt",
                           text);
    int transposes = 0;
    if (*end)
        SLUICE_TRY(parse_choice("the suffix of --size", end + 1, transpose_names,
                                COUNT_OF(transpose_names), &transposes));
    *shape = (gemm_shape){.m = edges[0],
                          .n = edges[1 % count],
                          .k = edges[2 % count],
                          .transposed = {[A] = transposes / 2, [B] = transposes % 2}};
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        sluice_extent extent = shape_extent(shape, operand);
        if (!shape_is_supported(extent.shape))
            return sluice_fail(SLUICE_ERROR_INPUT, "--size has '%s'; " SUPPORTED_SHAPES, text);
    }
    return SLUICE_OK;
}

sluice_extent shape_extent(const gemm_shape *shape, int operand) {
    sluice_extent extent = {.type = SLUICE_F64, .rank = 2};
    extent.shape[shape->transposed[operand]] = operand == B ? shape->k : shape->m;
    extent.shape[!shape->transposed[operand]] = operand == A ? shape->k : shape->n;
    return extent;
}

int64_t shape_bytes(const gemm_shape *shape, int operand) {
    sluice_extent extent = shape_extent(shape, operand);
    return extent.shape[0] * extent.shape[1] * (int64_t)sizeof(double);
}

sluice_transpose shape_transpose(const gemm_shape *shape, int operand) {
    return shape->transposed[operand] ? SLUICE_TRANS : SLUICE_NO_TRANS;
}

int64_t shape_total_bytes(const gemm_shape *shape) {
    return shape_bytes(shape, A) + shape_bytes(shape, B) + shape_bytes(shape, C);
}

int64_t shape_longest_edge(const gemm_shape *shape) {
    return most(shape->m, most(shape->n, shape->k));
}

double shape_flops(const gemm_shape *shape) {
    return 2 * (double)shape->m * (double)shape->n * (double)shape->k;
}

double shape_teraflops(const gemm_shape *shape, double seconds) {
    return 1e-12 * shape_flops(shape) / seconds;
}

gemm_shape shape_clip(const gemm_shape *shape, int64_t edge) {
    gemm_shape clipped = *shape;
    clipped.m = least(shape->m, edge);
    clipped.n = least(shape->n, edge);
    clipped.k = least(shape->k, edge);
    return clipped;
}

json_t *shape_describe(const gemm_shape *shape, const char *place) {
    const char *transposes = transpose_names[2 * shape->transposed[A] + shape->transposed[B]];
    const int64_t edges[] = {shape->m, shape->n, shape->k};
    json_t *title = json_sprintf("%s, %s, f64, %s %s", format_shape(3, edges).text, transposes,
                                 format_bytes(shape_total_bytes(shape)).text, place);
    return json_pack("{s:o, s:I, s:I, s:I, s:s}", "title", title, "m", (json_int_t)shape->m, "n",
                     (json_int_t)shape->n, "k", (json_int_t)shape->k, "transposes", transposes);
}
