#include "stages.h"

#include <sluice/recovery.h>

enum { MOST_STAGES = 4 };

typedef struct {
    int count;
    work of[MOST_STAGES];
} stages;

static void add(stages *list, work job) {
    if (!matrix_is_empty(job.c))
        list->of[list->count++] = job;
}

static matrix op(sluice_transpose trans, matrix x) {
    return trans == SLUICE_CONJ_TRANS ? adjoint(x) : trans == SLUICE_TRANS ? transposed(x) : x;
}

static sluice_scalar alpha_of(const sluice_blas_call *call) {
    bool is_real = !is_complex(call->type) || call->routine == SLUICE_HERK;
    return (sluice_scalar){call->alpha.re, is_real ? 0 : call->alpha.im};
}

static sluice_scalar beta_of(const sluice_blas_call *call) {
    bool is_real =
        !is_complex(call->type) || call->routine == SLUICE_HERK || call->routine == SLUICE_HER2K;
    return (sluice_scalar){call->beta.re, is_real ? 0 : call->beta.im};
}

bool call_reads_inputs(const sluice_blas_call *call) {
    for (int i = 0; i < MATRIX_COUNT; i++)
        if (takes(call, i) &&
            (signature_length(call, i, ROWS) == 0 || signature_length(call, i, COLUMNS) == 0))
            return false;
    return !(signature_of(call)->has & HAS_ALPHA) || !scalar_equals(alpha_of(call), 0);
}

static work solve_with(matrix triangle, bool lower, bool unit, sluice_transpose trans, matrix b) {
    return (work){.routine = SLUICE_TRSM,
                  .type = matrix_type(b),
                  .lower = lower == (trans == SLUICE_NO_TRANS),
                  .unit = unit,
                  .alpha = one,
                  .a = op(trans, triangle),
                  .c = b};
}

static work copy_of(matrix from, matrix to, bool backwards) {
    return (work){
        .routine = COPY, .type = matrix_type(to), .backwards = backwards, .a = from, .c = to};
}

/* A Hermitian routine on real numbers is the symmetric one before it. */
static work work_of(const sluice_blas_call *call, const matrix *x, sluice_array *addend) {
    work job = {.routine = call->routine,
                .type = call->type,
                .right = call->side == SLUICE_RIGHT,
                .lower = call->uplo == SLUICE_LOWER,
                .alpha = alpha_of(call),
                .beta = beta_of(call),
                .a = x[A],
                .b = x[B],
                .c = x[C],
                .addend = addend};
    if (is_hermitian(job.routine) && !is_complex(job.type))
        job.routine--;
    if (is_triangular(job.routine)) {
        job = solve_with(x[A], job.lower, call->diag == SLUICE_UNIT, call->trans_a, x[B]);
        job.routine = call->routine;
        job.right = call->side == SLUICE_RIGHT;
        job.alpha = alpha_of(call);
    } else if (!is_symmetric_product(job.routine)) {
        job.a = op(call->trans_a, x[A]);
        if (job.routine == SLUICE_GEMV)
            job.routine = SLUICE_GEMM;
        else
            job.b = op(job.routine == SLUICE_GEMM ? call->trans_b : call->trans_a, x[B]);
    }
    if (!call_reads_inputs(call)) {
        job.routine = is_rank_update(job.routine) ? job.routine : SLUICE_GEMM;
        job.alpha = zero;
        job.a = job.b = (matrix){0};
    }
    return job;
}

static void add_blas(stages *list, const sluice_blas_call *call, const call_arrays *arrays,
                     const matrix *given) {
    if (call->routine == SLUICE_GEMV && (call->m == 0 || call->n == 0))
        return; /* the BLAS does not even scale y */
    matrix x[MATRIX_COUNT];
    for (int i = 0; i < MATRIX_COUNT; i++) {
        x[i] = arrays->reversed[i] ? matrix_of(arrays->reversed[i]) : given[i];
        if (arrays->reversed[i])
            add(list, copy_of(given[i], x[i], true));
    }
    work job = work_of(call, x, arrays->addend);
    if (job.a.array || job.addend || !scalar_equals(job.beta, 1))
        add(list, job);
    if (arrays->reversed[C])
        add(list, copy_of(x[C], given[C], true));
}

static stages stages_of(const sluice_blas_call *call, const call_arrays *arrays) {
    const matrix x[] = {matrix_of(arrays->matrices[A]), matrix_of(arrays->matrices[B]),
                        matrix_of(arrays->matrices[C])};
    matrix pivots = matrix_of(arrays->pivots);
    bool lower = call->uplo == SLUICE_LOWER;
    bool is_plain = call->trans_a == SLUICE_NO_TRANS;
    work swaps = {
        .routine = SWAP_ROWS, .type = call->type, .backwards = !is_plain, .a = pivots, .c = x[B]};
    stages list;
    list.count = 0;
    switch ((int)call->routine) {
    case SLUICE_POTRF:
    case SLUICE_GETRF:
        add(&list, (work){.routine = CLEAR_INFO, .type = call->type, .c = matrix_of(arrays->info)});
        add(&list, (work){.routine = call->routine,
                          .type = call->type,
                          .lower = lower,
                          .a = matrix_of(arrays->info),
                          .b = pivots,
                          .c = x[A]});
        break;
    case SLUICE_POTRS:
        add(&list,
            solve_with(x[A], lower, false, lower ? SLUICE_NO_TRANS : SLUICE_CONJ_TRANS, x[B]));
        add(&list,
            solve_with(x[A], lower, false, lower ? SLUICE_CONJ_TRANS : SLUICE_NO_TRANS, x[B]));
        break;
    case SLUICE_GETRS:
        if (is_plain)
            add(&list, swaps);
        add(&list, solve_with(x[A], is_plain, is_plain, call->trans_a, x[B]));
        add(&list, solve_with(x[A], !is_plain, !is_plain, call->trans_a, x[B]));
        if (!is_plain)
            add(&list, swaps);
        break;
    case COPY:
        add(&list, copy_of(op(call->trans_a, x[A]), x[B], false));
        break;
    default:
        add_blas(&list, call, arrays, x);
    }
    return list;
}

static sluice_status run_stage(blas_run *run, const work *job) {
    switch (job->routine) {
    case SLUICE_TRMM:
    case SLUICE_TRSM:
        return triangular_run(run, *job);
    case SLUICE_POTRF:
        return cholesky_run(run, *job);
    case SLUICE_GETRF:
        return lu_run(run, *job);
    case COPY:
    case SWAP_ROWS:
        return rearrange_run(run, *job);
    case CLEAR_INFO: /* where the rehearsal put the factorisation */
        if (run->sequence && begin_group(run))
            submit(run, *job);
        return SLUICE_OK;
    default:
        return product_run(run, *job);
    }
}

/* Planning goes on after a refusal, so that the budget which is named serves every stage. */
static sluice_status run_stages(blas_run *run, const stages *list) {
    sluice_status status = SLUICE_OK;
    for (int i = 0; i < list->count && (status == SLUICE_OK || !run->sequence); i++) {
        run->is_last_stage = !run->is_async && i == list->count - 1;
        sluice_status own = run_stage(run, &list->of[i]);
        status = own != SLUICE_OK ? own : status;
    }
    return status;
}

typedef struct {
    blas_run *run;
    const stages *list;
} staged_call;

/* Only a lone GEMM is asked for a box. */
static sluice_status submit_call(void *self, const sluice_box *box) {
    const staged_call *call = self;
    if (!box)
        return run_stages(call->run, call->list);
    span rows = {box->lo[ROWS], box->hi[ROWS]}, columns = {box->lo[COLUMNS], box->hi[COLUMNS]};
    work job = call->list->of[0];
    job.a = rows_of(job.a, rows);
    job.b = columns_of(job.b, columns);
    job.c = part(job.c, rows, columns);
    return run_stage(call->run, &job);
}

static sluice_status complete(blas_run *run, const stages *list, sluice_array *result) {
    const work *first = list->of;
    bool is_product =
        list->count == 1 && !is_triangular(first->routine) && first->routine < SLUICE_POTRF;
    bool adds_another = first->addend && !sluice_array_same(first->addend, result);
    return sluice_complete(
        run->sequence,
        &(sluice_repeatable){.result = result,
                             .reads_result =
                                 !is_product || !(adds_another || scalar_equals(first->beta, 0)),
                             .splits = is_product && first->routine == SLUICE_GEMM,
                             .submit = submit_call,
                             .self = &(staged_call){run, list}});
}

sluice_status stages_run(blas_run *run, const sluice_blas_call *call, const call_arrays *arrays) {
    if (arrays->pivots && signature_length(call, A, ROWS) > INT_MAX)
        return sluice_fail(SLUICE_ERROR_INPUT, "LU takes at most %d rows", INT_MAX);
    stages list = stages_of(call, arrays);
    if (run->sequence && list.count > 1) { /* a later stage must not be the first to be refused */
        blas_run rehearsal = {.context = run->context, .is_async = run->is_async};
        SLUICE_TRY(run_stages(&rehearsal, &list));
        run->devices = rehearsal.devices;
    }
    if (run->sequence && !run->is_async && list.count > 0)
        return complete(run, &list, arrays->matrices[signature_of(call)->written]);
    sluice_status status = run_stages(run, &list);
    if (run->sequence)
        sluice_group_end(run->sequence);
    return status;
}
