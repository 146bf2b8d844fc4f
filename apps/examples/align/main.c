/* An operation of your own, with a CPU and a CUDA body: finds the gene that two random genomes
 * share. wavefront.c submits the tasks, and cells.h has the arithmetic of both bodies. */
#include "../example.h"
#include "align.h"

static uint8_t random_base(uint64_t *seed) {
    return (uint8_t) "ACGT"[(int)(4 * uniform(seed))];
}

static uint8_t *random_genome(int64_t length, uint64_t *seed) {
    uint8_t *bases = zeroed(length, 1);
    for (int64_t i = 0; i < length; i++)
        bases[i] = random_base(seed);
    return bases;
}

/* Copies a gene, losing one base in a hundred and redrawing five. Returns the copy's length. */
static int64_t mutate(const uint8_t *gene, int64_t length, uint8_t *copy, uint64_t *seed) {
    int64_t copied = 0;
    for (int64_t i = 0; i < length; i++) {
        double fate = uniform(seed);
        if (fate >= 0.01)
            copy[copied++] = fate < 0.06 ? random_base(seed) : gene[i];
    }
    return copied;
}

int main(int argc, char **argv) {
    const char usage[] = "align [LENGTH [SECOND-LENGTH]]";
    int64_t rows = size_argument(argc, argv, 1, 50000, usage);
    int64_t columns = size_argument(argc, argv, 2, rows, usage);
    uint64_t seed = 1;
    uint8_t *first = random_genome(rows, &seed);
    uint8_t *second = random_genome(columns, &seed);
    int64_t gene = (rows < columns ? rows : columns) / 2;
    int64_t copied = mutate(first + rows / 8, gene, second + columns / 3, &seed);
    printf("a gene of %lld bases ends at %lld and %lld\n", (long long)gene,
           (long long)rows / 8 + gene, (long long)columns / 3 + copied);

    sluice_context *context = NULL;
    check(sluice_context_create(NULL, &context));
    alignment best;
    double start = sluice_seconds();
    check(align(context, (text){first, rows}, (text){second, columns}, &best));
    double seconds = sluice_seconds() - start;
    printf("the best alignment ends at %lld and %lld, and scores %lld\n", (long long)best.row,
           (long long)best.column, (long long)best.score);
    printf("%.3f s, %.2f billion cells a second\n", seconds,
           (double)rows * (double)columns / seconds / 1e9);
    print_traffic(context);

    check(sluice_context_destroy(context));
    free(first);
    free(second);
    return EXIT_SUCCESS;
}
