#include "rig.h"

#include <stdio.h>

const int32_t *ends_of(int edge) {
    static int32_t ends[EDGES][2];
    for (int32_t i = 0, at = 0; !ends[EDGES - 1][1]; i++)
        for (int32_t j = i + 1; j < REGIONS; j++, at++) {
            ends[at][0] = i;
            ends[at][1] = j;
        }
    return ends[edge];
}

double normal(uint64_t *seed) {
    double radius = sqrt(-2 * log((double)(random_below(seed, 1 << 30) + 1) * 0x1p-30));
    return radius * cos(M_PI * (double)random_below(seed, 1 << 30) * 0x1p-29);
}

void make_trial(trial *made, int scans, int columns, uint64_t *seed) {
    *made = (trial){.scans = scans,
                    .columns = columns,
                    .tests = {.permutations = 5000, .node_count = REGIONS, .threshold = 2}};
    for (int scan = 0; scan < scans; scan++) {
        for (int column = 0; column < columns; column++)
            made->design[column][scan] = column == 0 ? scan % 2 : 40 + 10 * normal(seed);
        for (int edge = 0; edge < EDGES; edge++)
            made->values[edge][scan] = 3 + normal(seed);
    }
}

sluice_status try_model(const trial *given, sluice_model **model) {
    static const char *const names[] = {"group", "age", "weight"};
    double values[MOST_COLUMNS * MOST_SCANS];
    char ids[MOST_SCANS][16];
    const char *subjects[MOST_SCANS];
    for (int scan = 0; scan < given->scans; scan++) {
        snprintf(ids[scan], sizeof ids[scan], "s%02d", given->visits ? scan / given->visits : 0);
        subjects[scan] = ids[scan];
        for (int column = 0; column < given->columns; column++)
            values[column * given->scans + scan] = given->design[column][scan];
    }
    return sluice_model_create(&(sluice_design){given->scans, given->columns, values, names,
                                                given->visits ? subjects : NULL},
                               model);
}

sluice_status try_trial(sluice_context *context, const trial *given, verdict *result) {
    sluice_model *model = NULL;
    sluice_tests tests = given->tests;
    sluice_array *statistics = NULL;
    ASSERT_OK(try_model(given, &model));
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 2, {EDGES, given->scans}},
                                given->values, (const int64_t[]){MOST_SCANS, 1}, SLUICE_READ,
                                &tests.values));
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_I32, 2, {EDGES, 2}}, ends_of(0),
                                NULL, SLUICE_READ, &tests.nodes));
    ASSERT_OK(sluice_array_wrap(context,
                                &(sluice_extent){SLUICE_F64, 2, {SLUICE_STATISTICS, EDGES}},
                                result->of, NULL, SLUICE_READ_WRITE, &statistics));
    sluice_status status = sluice_compare(context, model, &tests, statistics, &result->found);
    ASSERT_OK(sluice_array_destroy(statistics));
    ASSERT_OK(sluice_array_destroy(tests.nodes));
    ASSERT_OK(sluice_array_destroy(tests.values));
    sluice_model_destroy(model);
    return status;
}
