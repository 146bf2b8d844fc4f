/* ScaLAPACK's names, and its checks of their arguments. */
#include "pblas.h"
#include "process.h"

#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <string.h>

enum { A, B, C, MATRIX_COUNT };

typedef struct {
    const void *data;
    int row, column; /* from 1 */
    const int *descriptor;
} given_matrix;

typedef struct {
    const char *routine;
    sluice_type type;
    char trans[2];
    int m, n, k;
    double alpha, beta;
    given_matrix matrices[MATRIX_COUNT];
} gemm_call;

typedef struct {
    int value, position;
} size_argument;

/* In the long form, and from 0. */
typedef struct {
    int first[2], descriptor[DESCRIPTOR_LENGTH];
    size_argument shape[2];
} described_matrix;

static bool is_transposed(const gemm_call *call, int which) {
    return which != C && toupper((unsigned char)call->trans[which]) != 'N';
}

static described_matrix describe(const gemm_call *call, int which) {
    const size_argument m = {call->m, 3}, n = {call->n, 4}, k = {call->k, 5};
    const given_matrix *given = &call->matrices[which];
    described_matrix made;
    PB_CargFtoC(given->row, given->column, given->descriptor, &made.first[ROWS],
                &made.first[COLUMNS], made.descriptor);
    made.shape[is_transposed(call, which)] = which == B ? k : m;
    made.shape[!is_transposed(call, which)] = which == A ? k : n;
    return made;
}

/* Gives 0, or ScaLAPACK's number for the first wrong argument. */
static int check(const gemm_call *call, const described_matrix *matrices, int blacs_grid) {
    static const char *const names[] = {"A", "B", "C"};
    static const int descriptor_positions[] = {10, 14, 19};
    int info = 0;
    for (int which = A; which <= B && info == 0; which++) {
        int letter = toupper((unsigned char)call->trans[which]);
        if (letter != 'N' && letter != 'T' && letter != 'C') {
            PB_Cwarn(blacs_grid, __LINE__, call->routine, "TRANS%s is '%c': give N, T or C\n",
                     names[which], call->trans[which]);
            info = -1 - which;
        }
    }
    for (int which = A; which <= C; which++) {
        const described_matrix *x = &matrices[which];
        PB_Cchkmat(blacs_grid, call->routine, names[which], x->shape[ROWS].value,
                   x->shape[ROWS].position, x->shape[COLUMNS].value, x->shape[COLUMNS].position,
                   x->first[ROWS], x->first[COLUMNS], x->descriptor, descriptor_positions[which],
                   &info);
    }
    return info;
}

static cyclic_matrix laid_out(const given_matrix *given, const described_matrix *x,
                              const process_grid *grid) {
    cyclic_matrix made = {.data = (char *)given->data,
                          .leading = x->descriptor[DESCRIPTOR_LEADING]};
    for (int side = ROWS; side <= COLUMNS; side++) {
        int source = x->descriptor[DESCRIPTOR_SOURCE + side];
        made.axes[side] = (cyclic_axis){.side = side,
                                        .processes = grid->shape[side],
                                        .source = grid->shape[side] == 1 ? EVERYONE : source,
                                        .first_block = x->descriptor[DESCRIPTOR_FIRST_BLOCK + side],
                                        .block = x->descriptor[DESCRIPTOR_BLOCK + side],
                                        .offset = x->first[side],
                                        .length = x->shape[side].value};
    }
    return made;
}

/* Beside a thin C, ScaLAPACK leaves the large factor where it is, and moves far less. */
static bool suits_scalapack(const gemm_call *call, const process_grid *grid) {
    const double thin = 256, much = 8, least_elements = 1 << 20;
    double rows = grid->shape[ROWS], columns = grid->shape[COLUMNS];
    double m = call->m, n = call->n, k = call->k;
    double with_c_still = k * ((columns > 1) * m / rows + (rows > 1) * n / columns);
    double with_factor_still = fmin(n * (m / rows + k / columns), m * (n / columns + k / rows));
    return fmin(m, n) <= thin && with_c_still > fmax(least_elements, much * with_factor_still);
}

/* Gives false if the call is left to ScaLAPACK. */
static bool take(const gemm_call *call, bool may_decline) {
    const described_matrix described[] = {describe(call, A), describe(call, B), describe(call, C)};
    int blacs_grid = described[A].descriptor[DESCRIPTOR_CONTEXT];
    process_grid grid = {0};
    Cblacs_gridinfo(blacs_grid, &grid.shape[ROWS], &grid.shape[COLUMNS], &grid.place[ROWS],
                    &grid.place[COLUMNS]);
    const int wrong_context = -1002;
    int info = grid.shape[ROWS] < 0 ? wrong_context : check(call, described, blacs_grid);
    if (info != 0) {
        PB_Cabort(blacs_grid, call->routine, info);
        return true;
    }
    if (call->m == 0 || call->n == 0 || ((call->alpha == 0 || call->k == 0) && call->beta == 1))
        return true;
    if (may_decline && suits_scalapack(call, &grid))
        return false;
    cyclic_product product = {.grid = grid,
                              .type = call->type,
                              .alpha = call->alpha,
                              .beta = call->beta,
                              .factors = {laid_out(&call->matrices[A], &described[A], &grid),
                                          laid_out(&call->matrices[B], &described[B], &grid)},
                              .transposed = {is_transposed(call, A), is_transposed(call, B)},
                              .c = laid_out(&call->matrices[C], &described[C], &grid)};
    process_multiply(call->routine, blacs_grid, &product);
    return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type
#define DEFINE_GEMM(name, routine, real, type)                                                     \
    typedef void name##function(const char *, const char *, const int *, const int *, const int *, \
                                const real *, const real *, const int *, const int *, const int *, \
                                const real *, const int *, const int *, const int *, const real *, \
                                real *, const int *, const int *, const int *);                    \
    SLUICE_API name##function name;                                                                \
    void name(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,  \
              const real *alpha, const real *a, const int *ia, const int *ja, const int *of_a,     \
              const real *b, const int *ib, const int *jb, const int *of_b, const real *beta,      \
              real *c, const int *ic, const int *jc, const int *of_c) {                            \
        static name##function *stock;                                                              \
        if (!stock)                                                                                \
            *(void **)&stock = dlsym(RTLD_NEXT, #name);                                            \
        const gemm_call call = {                                                                   \
            routine, type,  {*trans_a, *trans_b},                                                  \
            *m,      *n,    *k,                                                                    \
            *alpha,  *beta, {{a, *ia, *ja, of_a}, {b, *ib, *jb, of_b}, {c, *ic, *jc, of_c}}};      \
        if (!take(&call, stock != NULL))                                                           \
            stock(trans_a, trans_b, m, n, k, alpha, a, ia, ja, of_a, b, ib, jb, of_b, beta, c, ic, \
                  jc, of_c);                                                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_GEMM(pdgemm_, "PDGEMM", double, SLUICE_F64)
DEFINE_GEMM(psgemm_, "PSGEMM", float, SLUICE_F32)
