#include "data.h"

#include "random.h"

const char *const distribution_names[DISTRIBUTION_COUNT] = {"uniform", "normal", "wide"};

/* A sum of normal numbers is normal, and looking five up is faster than computing one. */
enum { TERMS = 5, INDEX_BITS = 12, TABLE_SIZE = 1 << INDEX_BITS };

typedef struct {
    double terms[TABLE_SIZE]; /* in opposite pairs, for a mean of 0 */
    double scale;             /* of their sum, for a variance of 1 */
} normal_table;

static void fill_table(normal_table *table) {
    double squares = 0;
    for (int i = 0; i < TABLE_SIZE; i++) {
        table->terms[i] = (i % 2 ? -1 : 1) * random_normal(i / 2 + 1);
        squares += table->terms[i] * table->terms[i];
    }
    table->scale = sqrt(TABLE_SIZE / (TERMS * squares));
}

static inline double draw_normal(const normal_table *table, uint64_t position) {
    uint64_t bits = random_bits(position);
    double sum = 0;
#pragma GCC unroll 5
    for (int term = 0; term < TERMS; term++)
        sum += table->terms[(bits >> term * INDEX_BITS) % TABLE_SIZE];
    return table->scale * sum;
}

void fill_random(double *values, int64_t count, distribution kind, uint64_t seed) {
    normal_table table;
    fill_table(&table);
    uint64_t start = random_start(seed);
#pragma omp parallel for schedule(static)
    for (int64_t i = 0; i < count; i++)
        values[i] = kind == UNIFORM_DATA  ? random_real(start + i)
                    : kind == NORMAL_DATA ? draw_normal(&table, start + i)
                                          : random_real(start + count + i) / 2 *
                                                exp(8 * draw_normal(&table, start + i));
}
