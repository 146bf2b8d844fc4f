#include "blacs.h"

#include <dlfcn.h>
#include <mpi.h>
#include <sluice/scalapack.h>

void Cblacs_pinfo(int *rank, int *count);
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridexit(int context);
void Cblacs_exit(int keeps_mpi);

typedef const void *in;
typedef void pgemm_routine(in, in, in, in, in, in, in, in, in, in, in, in, in, in, in, void *, in,
                           in, in);
typedef int pilaenv_routine(const int *context, const char *type);
SLUICE_API pilaenv_routine pilaenv_;

static int grid, block, stock_depth, mpi_had_started;

/* Both libraries have the same names, so each is known by another that it alone has. */
static void *find_routine(pblas_maker maker, const char *name) {
    Dl_info library;
    dladdr(dlsym(RTLD_DEFAULT, maker == BY_STOCK ? "Cblacs_get" : "sluice_scalapack_context"),
           &library);
    return dlsym(dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD), name);
}

/* PBLAS asks it how deep to make an update. Its manual invites sites to replace it. */
int pilaenv_(const int *context, const char *type) {
    static pilaenv_routine *stock;
    if (!stock)
        *(void **)&stock = find_routine(BY_STOCK, "pilaenv_");
    return stock_depth ? stock_depth : stock(context, type);
}

static void set_stock_depth(int depth) {
    stock_depth = depth;
}

static void open_grid(const cyclic_layout *layout) {
    block = (int)layout->block;
    Cblacs_get(-1, 0, &grid);
    Cblacs_gridinit(&grid, "Row", layout->grid[0], layout->grid[1]);
}

static void close_grid(void) {
    if (grid >= 0)
        Cblacs_gridexit(grid);
}

typedef struct {
    int kind, grid, rows, columns, block_rows, block_columns, first_row, first_column, leading;
} descriptor;

static descriptor describe(int rows, int columns, bool transposed, int64_t leading) {
    return (descriptor){.kind = 1,
                        .grid = grid,
                        .rows = transposed ? columns : rows,
                        .columns = transposed ? rows : columns,
                        .block_rows = block,
                        .block_columns = block,
                        .leading = (int)leading};
}

static void multiply(pblas_maker maker, const sluice_blas_call *call) {
    const int m = (int)call->m, n = (int)call->n, k = (int)call->k, one = 1;
    bool flip_a = call->trans_a == SLUICE_TRANS, flip_b = call->trans_b == SLUICE_TRANS;
    bool single = call->type == SLUICE_F32;
    const descriptor a = describe(m, k, flip_a, call->lda), b = describe(k, n, flip_b, call->ldb),
                     c = describe(m, n, false, call->ldc);
    const double doubles[] = {call->alpha.re, call->beta.re};
    const float singles[] = {(float)doubles[0], (float)doubles[1]};
    pgemm_routine *routine = NULL;
    *(void **)&routine = find_routine(maker, single ? "psgemm_" : "pdgemm_");
    routine(flip_a ? "T" : "N", flip_b ? "T" : "N", &m, &n, &k, single ? (in)singles : doubles,
            call->a, &one, &one, &a, call->b, &one, &one, &b,
            single ? (in)(singles + 1) : doubles + 1, call->c, &one, &one, &c);
}

static void finish(void) {
    Cblacs_exit(mpi_had_started);
}

const blacs_calls *bench_blacs(void) {
    static const blacs_calls calls = {open_grid,
                                      close_grid,
                                      multiply,
                                      set_stock_depth,
                                      sluice_scalapack_context,
                                      sluice_scalapack_bytes_sent,
                                      finish};
    int rank = 0, count = 0;
    MPI_Initialized(&mpi_had_started);
    Cblacs_pinfo(&rank, &count);
    return &calls;
}
