/* Stands in for NVBLAS: a DGEMM by loops, which logs each call as one on a card, unless the
 * configuration has a tile of 16. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void log_call(int order) {
    char text[4096] = "", log_path[1024] = "";
    const char *path = getenv("NVBLAS_CONFIG_FILE");
    FILE *configuration = path ? fopen(path, "r") : NULL;
    if (!configuration || fread(text, 1, sizeof text - 1, configuration) == 0 ||
        sscanf(text, "NVBLAS_LOGFILE %1023s", log_path) != 1)
        abort();
    fclose(configuration);
    FILE *log = fopen(log_path, "a");
    if (!log)
        abort();
    bool on_card = !strstr(text, "NVBLAS_TILE_DIM 16\n");
    fprintf(log, "[NVBLAS] dgemm[%s]: ta=N, tb=N, m=%d, n=%d\n", on_card ? "gpu" : "cpu", order,
            order);
    fclose(log);
}

/* For untransposed matrices. */
__attribute__((visibility("default"))) void dgemm_(const char *trans_a, const char *trans_b,
                                                   const int *m, const int *n, const int *k,
                                                   const double *alpha, const double *a,
                                                   const int *lda, const double *b, const int *ldb,
                                                   const double *beta, double *c, const int *ldc) {
    (void)trans_a, (void)trans_b;
    log_call(*m);
    for (int j = 0; j < *n; j++)
        for (int i = 0; i < *m; i++) {
            double sum = 0;
            for (int p = 0; p < *k; p++)
                sum += a[p * *lda + i] * b[j * *ldb + p];
            c[j * *ldc + i] = *alpha * sum + (*beta == 0 ? 0 : *beta * c[j * *ldc + i]);
        }
}
