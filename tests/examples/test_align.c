/* The wavefront against Gotoh's recurrence, written as one plain loop. */
#include "harness.h"

#include <align.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 4000 };

static const char *devices;
static uint8_t first[LONGEST], second[LONGEST];

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static alignment plain_loop(int64_t rows, int64_t columns) {
    static int64_t scores[2][LONGEST + 1], across[LONGEST + 1];
    const int64_t never = -1000000;
    memset(scores, 0, sizeof scores);
    for (int64_t i = 0; i <= rows; i++)
        across[i] = never;
    alignment best = {0, 0, 0};
    for (int64_t j = 1; j <= columns; j++) {
        int64_t *now = scores[j % 2], *before = scores[1 - j % 2], down = never;
        for (int64_t i = 1; i <= rows; i++) {
            across[i] = greater(before[i] - GAP_OPEN, across[i] - GAP_EXTEND);
            down = greater(now[i - 1] - GAP_OPEN, down - GAP_EXTEND);
            int64_t pair = before[i - 1] + (first[i - 1] == second[j - 1] ? MATCH : MISMATCH);
            now[i] = greater(greater(0, pair), greater(across[i], down));
            if (now[i] > best.score)
                best = (alignment){now[i], i, j};
        }
    }
    return best;
}

static void compare(sluice_context *context, int64_t rows, int64_t columns) {
    alignment expected = plain_loop(rows, columns), found;
    ASSERT_OK(align(context, (text){first, rows}, (text){second, columns}, &found));
    if (memcmp(&found, &expected, sizeof found) != 0) {
        printf("\n%ld x %ld: %ld at (%ld, %ld), not %ld at (%ld, %ld)\n", rows, columns,
               found.score, found.row, found.column, expected.score, expected.row, expected.column);
        CU_FAIL("the alignments differ");
    }
}

/* The second is the first with changes and gaps of both kinds, so that the best path is long and
 * crosses seams in every state. */
static void make_relatives(uint64_t *seed) {
    for (int i = 0; i < LONGEST; i++)
        first[i] = (uint8_t)(random_below(seed, 4) * 85);
    int64_t from = random_below(seed, 3), inserting = 0;
    for (int i = 0; i < LONGEST; i++) {
        int64_t fate = random_below(seed, 60);
        if (fate == 0)
            from += 1 + random_below(seed, 12);
        if (fate == 1)
            inserting = 1 + random_below(seed, 12);
        bool inserted = inserting-- > 0;
        second[i] =
            inserted || fate == 2 ? (uint8_t)(random_below(seed, 4) * 85) : first[from % LONGEST];
        from += !inserted;
    }
}

static void ragged_tiles_bands_and_strips(void) {
    const struct {
        const char *tile;
        int64_t longest;
    } cuts[] = {{"1", 20},    {"7", 150},    {"256", 1100},
                {"257", 900}, {"700", 2500}, {"auto", LONGEST}};
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof cuts / sizeof *cuts; i++) {
        sluice_context *context = open_context(devices, "tile", cuts[i].tile, NULL);
        configure_sims(context, (sluice_sim_behaviour){.seed = i, .max_delay_us = 20});
        for (int trial = 0; trial < 6; trial++) {
            make_relatives(&seed);
            int64_t rows = 1 + random_below(&seed, cuts[i].longest);
            compare(context, rows, 1 + random_below(&seed, cuts[i].longest));
        }
        ASSERT_OK(sluice_context_destroy(context));
    }
}

/* Equal texts pass through every corner, unrelated ones tie, and one letter ties everywhere. */
static void corners_ties_and_empty_texts(void) {
    const int64_t lengths[] = {0, 1, 8, 9, 31, 256, 257, 1030};
    const size_t count = sizeof lengths / sizeof *lengths;
    enum { EQUAL, UNRELATED, ONE_LETTER, NO_MATCH, KINDS };
    sluice_context *context = open_context(devices, "tile", "512", NULL);
    uint64_t seed = 2;
    for (int kind = 0; kind < KINDS; kind++) {
        for (int i = 0; i < LONGEST; i++) {
            first[i] = kind < ONE_LETTER ? (uint8_t)random_below(&seed, 4) : 0;
            second[i] = kind == UNRELATED ? (uint8_t)random_below(&seed, 4)
                                          : (uint8_t)(first[i] + (kind == NO_MATCH));
        }
        for (size_t i = 0; i < count * count; i++)
            compare(context, lengths[i / count], lengths[i % count]);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

/* The first listed device must do the work itself, and move nothing but the edges. */
static void runs_on_the_device(void) {
    char alone[32];
    snprintf(alone, sizeof alone, "%.*s", (int)strcspn(devices, ","), devices);
    sluice_context *context = open_context(alone, "tile", "1000", NULL);
    make_relatives(&(uint64_t){3});
    compare(context, LONGEST, LONGEST);
    sluice_counters counters =
        sluice_device_describe(context, sluice_device_count(context) - 1).counters;
    CU_ASSERT_EQUAL(counters.tasks, 16);
    CU_ASSERT(counters.bytes_to_device + counters.bytes_from_device < 20L * LONGEST);
    ASSERT_OK(sluice_context_destroy(context));
}

static void refuses_scores_that_could_overflow(void) {
    sluice_context *context = open_context(devices, NULL);
    text huge = {first, INT32_MAX};
    ASSERT_FAILS(align(context, huge, huge, &(alignment){0}), SLUICE_ERROR_INPUT, "32 bits");
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "cpu";
    require_devices(devices);
    const test_case cases[] = {
        TEST_CASE(ragged_tiles_bands_and_strips), TEST_CASE(corners_ties_and_empty_texts),
        TEST_CASE(runs_on_the_device), TEST_CASE(refuses_scores_that_could_overflow)};
    return RUN_TESTS(cases);
}
