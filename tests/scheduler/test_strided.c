/* Copies between random layouts, against one that takes an element at a time. */
#include "harness.h"

#include <sluice/store.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t strides[SLUICE_MAX_RANK], first, elements;
} layout;

/* Its axes come in any order, with gaps between rows, and some run backwards. */
static layout random_layout(uint64_t *seed, const sluice_extent *extent) {
    layout made = {.elements = 1};
    for (int done = 0; done < extent->rank;) {
        int64_t axis = random_below(seed, extent->rank), step = made.elements;
        if (made.strides[axis] != 0)
            continue;
        bool backwards = random_below(seed, 5) == 0;
        made.strides[axis] = backwards ? -step : step;
        made.first += backwards ? (extent->shape[axis] - 1) * step : 0;
        made.elements = step * extent->shape[axis] + random_below(seed, 3);
        done++;
    }
    return made;
}

static void copy_one_by_one(const sluice_extent *extent, char *to, const layout *target,
                            const char *from, const layout *source) {
    int64_t size = sluice_type_size(extent->type), count = 1;
    for (int d = 0; d < extent->rank; d++)
        count *= extent->shape[d];
    for (int64_t n = 0; n < count; n++) {
        int64_t written = target->first, read = source->first, rest = n;
        for (int d = 0; d < extent->rank; rest /= extent->shape[d++]) {
            written += rest % extent->shape[d] * target->strides[d];
            read += rest % extent->shape[d] * source->strides[d];
        }
        memcpy(to + written * size, from + read * size, size);
    }
}

static void shares_make_up_the_copy_and_touch_nothing_else(void) {
    static const sluice_type types[] = {SLUICE_U8, SLUICE_F32, SLUICE_F64, SLUICE_C128};
    static const int64_t longest[] = {150000, 400, 50, 20};
    for (uint64_t trial = 1; trial <= 200; trial++) {
        uint64_t seed = trial;
        sluice_extent extent = {.type = types[trial % 4], .rank = 1 + (int)random_below(&seed, 4)};
        for (int d = 0; d < extent.rank; d++)
            extent.shape[d] =
                1 + (random_below(&seed, 6) ? random_below(&seed, longest[extent.rank - 1]) : 0);
        const layout target = random_layout(&seed, &extent);
        layout source = random_layout(&seed, &extent);
        if (trial % 7 == 0)
            source.strides[0] = 0;
        int64_t size = sluice_type_size(extent.type);
        char *from = malloc(source.elements * size);
        char *found = calloc(target.elements, size), *expected = calloc(target.elements, size);
        for (int64_t i = 0; i < source.elements * size; i++)
            from[i] = (char)(1 + random_below(&seed, 127));
        copy_one_by_one(&extent, expected, &target, from, &source);
        for (int shares = 1 + (int)random_below(&seed, 5), share = 0; share < shares; share++)
            sluice_copy_share(&extent, found + target.first * size, target.strides,
                              from + source.first * size, source.strides, share, shares);
        CU_ASSERT_EQUAL(memcmp(found, expected, target.elements * size), 0);
        free(from);
        free(found);
        free(expected);
    }
}

static void an_empty_copy_writes_nothing(void) {
    double to = 1;
    const int64_t strides[] = {1, 1};
    sluice_copy_strided(&(sluice_extent){SLUICE_F64, 2, {3, 0}}, &to, strides, &(double){2},
                        strides);
    CU_ASSERT_EQUAL(to, 1);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(shares_make_up_the_copy_and_touch_nothing_else),
        TEST_CASE(an_empty_copy_writes_nothing),
    };
    return RUN_TESTS(cases);
}
