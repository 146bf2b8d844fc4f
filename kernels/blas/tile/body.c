#include "body.h"

#include "library.h"
#include "symbols.h"

typedef struct {
    __typeof__(host_blas) *blas;
    __typeof__(host_factor) *factor;
    __typeof__(host_copy) *copy;
    __typeof__(host_swap_rows) *swap_rows;
    __typeof__(host_clear) *clear;
} library;

static grid grid_of(const sluice_tile *tile, const matrix *x) {
    int64_t steps[] = {tile->strides[0], tile->rank == 2 ? tile->strides[1] : tile->shape[0]};
    return (grid){tile->data,        tile->type,         x->shape[ROWS],
                  x->shape[COLUMNS], steps[x->row_axis], steps[!x->row_axis]};
}

static stored stored_of(const grid *tile, bool by_columns, bool is_conjugated) {
    if (by_columns)
        return (stored){tile->data, SLUICE_NO_TRANS,
                        tile->columns > 1 ? tile->column_step : tile->rows};
    return (stored){tile->data, is_conjugated ? SLUICE_CONJ_TRANS : SLUICE_TRANS,
                    tile->rows > 1 ? tile->row_step : tile->columns};
}

static typed_scalar typed(sluice_type type, sluice_scalar value) {
    return is_single(type) ? (typed_scalar){.in_single = {(float)value.re, (float)value.im}}
                           : (typed_scalar){.in_double = {value.re, value.im}};
}

library_call library_call_for_dots(const sluice_dots *dots) {
    return (library_call){.alpha = typed(dots->type, (sluice_scalar){dots->scale, 0}),
                          .beta = typed(dots->type, (sluice_scalar){0, 0}),
                          .routine = SLUICE_GEMM,
                          .type = dots->type,
                          .m = dots->columns,
                          .n = dots->rows,
                          .k = dots->depth,
                          .a = {(char *)dots->b, SLUICE_TRANS, dots->b_pitch},
                          .b = {(char *)dots->a, SLUICE_NO_TRANS, dots->a_pitch},
                          .c = {dots->out, SLUICE_NO_TRANS, dots->out_pitch}};
}

/* A library's GEMM would first pack the matrix, which takes longer than the product. */
static library_call as_gemv_if_thin(library_call product) {
    library_call thin = product;
    thin.routine = SLUICE_GEMV;
    if (product.k > 0 && product.n == 1 && product.b.trans != SLUICE_CONJ_TRANS) {
        thin.b.leading = product.b.trans == SLUICE_NO_TRANS ? 1 : product.b.leading;
        thin.c.leading = 1;
    } else if (product.k > 0 && product.m == 1 && product.a.trans != SLUICE_CONJ_TRANS &&
               product.b.trans != SLUICE_CONJ_TRANS) {
        thin.a = product.b;
        thin.a.trans = product.b.trans == SLUICE_NO_TRANS ? SLUICE_TRANS : SLUICE_NO_TRANS;
        thin.b = product.a;
        thin.b.leading = product.a.trans == SLUICE_NO_TRANS ? product.a.leading : 1;
    } else {
        return product;
    }
    int64_t length = product.m * product.n;
    thin.m = thin.a.trans == SLUICE_NO_TRANS ? length : product.k;
    thin.n = thin.a.trans == SLUICE_NO_TRANS ? product.k : length;
    return thin;
}

static library_call library_call_of(const work *job, const stored *operands, sluice_scalar beta) {
    library_call call = {.routine = (sluice_routine)job->routine,
                         .type = job->type,
                         .right = job->right,
                         .lower = job->lower,
                         .unit = job->unit,
                         .m = job->c.shape[ROWS],
                         .n = job->c.shape[COLUMNS],
                         .k = depth_of(job),
                         .alpha = typed(job->type, job->alpha),
                         .beta = typed(job->type, beta),
                         .a = operands[OPERAND_A],
                         .b = operands[OPERAND_B],
                         .c = operands[OPERAND_C]};
    if (is_triangular(job->routine) && call.a.trans != SLUICE_NO_TRANS)
        call.lower = !job->lower;
    return job->routine == SLUICE_GEMM ? as_gemv_if_thin(call) : call;
}

static sluice_status run_in_library(const library *on, const sluice_call *call, const grid *tiles) {
    const tile_arguments *arguments = call->arguments;
    const work *job = &arguments->job;
    sluice_call rest = *call;
    grid used[OPERAND_COUNT] = {0};
    stored operands[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++) {
        const matrix *x = operand_of(job, i);
        if (!x->array) { /* it is not read, but must look sound */
            operands[i] = (stored){tiles[OPERAND_C].data, SLUICE_NO_TRANS, tiles[OPERAND_C].rows};
            continue;
        }
        used[i] = tiles[i];
        if (arguments->staged[i]) {
            used[i] = (grid){rest.workspace,   job->type, tiles[i].rows,
                             tiles[i].columns, 1,         tiles[i].rows};
            int64_t bytes = staging_bytes(job->type, tiles[i].rows, tiles[i].columns);
            rest.workspace = (char *)rest.workspace + bytes;
            rest.workspace_bytes -= bytes;
            SLUICE_TRY(on->copy(&used[i], &tiles[i], x->conjugated, call));
        }
        operands[i] = stored_of(&used[i], x->by_columns || arguments->staged[i], x->conjugated);
    }
    library_call blas = library_call_of(
        job, operands, accumulates(job->routine) ? call->tiles[OPERAND_C].beta : job->beta);
    if (job->routine != SLUICE_POTRF && job->routine != SLUICE_GETRF)
        return on->blas(&blas, &rest);
    factor_outcome outcome = {used[OPERAND_C], job->c.first[ROWS], (int64_t *)tiles[OPERAND_A].data,
                              (int64_t *)tiles[OPERAND_B].data};
    SLUICE_TRY(on->factor(&blas, &outcome, &rest));
    return arguments->staged[OPERAND_C] ? on->copy(&tiles[OPERAND_C], &used[OPERAND_C], false, call)
                                        : SLUICE_OK;
}

static grid with_rows_reversed(grid x) {
    x.data += (x.rows - 1) * x.row_step * sluice_type_size(x.type);
    x.row_step = -x.row_step;
    return x;
}

static sluice_status run(const library *on, const sluice_call *call) {
    const work *job = &((const tile_arguments *)call->arguments)->job;
    grid tiles[OPERAND_COUNT] = {0};
    for (int i = 0; i < call->tile_count; i++)
        tiles[i] = grid_of(&call->tiles[i], operand_of(job, i));
    grid *c = &tiles[OPERAND_C];
    grid *a = &tiles[OPERAND_A];
    switch (job->routine) {
    case COPY:
        if (job->backwards)
            *a = with_rows_reversed(*a);
        return on->copy(c, a, job->a.conjugated, call);
    case SWAP_ROWS:
        return on->swap_rows(c,
                             &(row_swaps){.pivots = (const int64_t *)a->data,
                                          .count = a->rows,
                                          .first = job->a.first[ROWS] - job->c.first[ROWS],
                                          .base = job->c.first[ROWS] + 1,
                                          .backwards = job->backwards},
                             call);
    case CLEAR_INFO:
        return on->clear((int64_t *)c->data, call);
    default:
        return run_in_library(on, call, tiles);
    }
}

static sluice_status run_on_host(const sluice_call *call) {
    static const library host = {host_blas, host_factor, host_copy, host_swap_rows, host_clear};
    return run(&host, call);
}

#if SLUICE_HAVE_CUDA
static sluice_status run_on_card(const sluice_call *call) {
    static const library card = {card_blas, card_factor, card_copy_grid, card_swap_rows,
                                 card_clear};
    return run(&card, call);
}
#define CARD_BODY(routine)                                                                         \
    run_on_card,                                                                                   \
        (routine) >= COPY           ? NULL                                                         \
        : (routine) >= SLUICE_POTRF ? card_solver_create                                           \
                                    : sluice_card_blas_create,                                     \
        (routine) >= SLUICE_POTRF ? card_solver_destroy : sluice_card_blas_destroy
#else
#define CARD_BODY(routine) NULL, NULL, NULL
#endif

sluice_status tile_load_libraries(int routine, bool for_host, bool for_cuda) {
    if (for_host)
        SLUICE_TRY(host_blas_load());
#if SLUICE_HAVE_CUDA
    if (for_cuda)
        SLUICE_TRY(sluice_card_blas_load());
    if (for_cuda && (routine == SLUICE_POTRF || routine == SLUICE_GETRF))
        SLUICE_TRY(card_solver_load());
#else
    (void)routine, (void)for_cuda;
#endif
    return SLUICE_OK;
}

#define OPERATION(routine, name)                                                                   \
    { name, run_on_host, CARD_BODY((int)(routine)) }
#define OPERATIONS(routine, name)                                                                  \
    [routine] = {OPERATION(routine, "s" name), OPERATION(routine, "d" name),                       \
                 OPERATION(routine, "c" name), OPERATION(routine, "z" name)},

const sluice_operation *tile_operation(int routine, sluice_type type) {
    static const sluice_operation operations[ROUTINE_COUNT][TYPE_COUNT] = {
        FOR_ROUTINES(OPERATIONS) OPERATIONS(COPY, "copy") OPERATIONS(SWAP_ROWS, "laswp")
            OPERATIONS(CLEAR_INFO, "info")};
    return &operations[routine][type];
}
