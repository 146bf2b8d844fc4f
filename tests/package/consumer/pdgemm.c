/* Two ranks, each with one column, square the matrix [1 2; 1 2]. */
#include <sluice/scalapack.h>

void Cblacs_pinfo(int *rank, int *ranks);
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_exit(int keep_mpi);
void pdgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
             const double *, const int *, const int *, const int *, const double *, const int *,
             const int *, const int *, const double *, double *, const int *, const int *,
             const int *);

int main(void) {
    int rank = 0, ranks = 0, grid = 0;
    Cblacs_pinfo(&rank, &ranks);
    Cblacs_get(-1, 0, &grid);
    Cblacs_gridinit(&grid, "R", 1, ranks);
    const int one = 1, order = 2, layout[] = {1, grid, order, order, 1, 1, 0, 0, order};
    const double alpha = 1, beta = 0, a[] = {rank + 1, rank + 1};
    double c[] = {0, 0};
    pdgemm_("N", "N", &order, &order, &order, &alpha, a, &one, &one, layout, a, &one, &one, layout,
            &beta, c, &one, &one, layout);
    bool was_sluices = sluice_scalapack_bytes_sent() > 0;
    Cblacs_exit(0);
    return !(was_sluices && c[0] == 3 * a[0] && c[1] == 3 * a[1]);
}
