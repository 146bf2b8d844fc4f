#include "forms.h"

#include "harness.h"

#define ARGUMENTS(...) (context, p->layout, __VA_ARGS__)
#define A p->a, p->lda
#define B p->b, p->ldb
#define C p->c, p->ldc

/* `arguments` is a macro that takes alpha and beta in the form that the type wants. */
#define COMPLEX(name, arguments)                                                                   \
    (p->type == SLUICE_C64 ? sluice_c##name arguments(&single[0], &single[1])                      \
                           : sluice_z##name arguments(&p->alpha, &p->beta))
#define ANY(name, arguments)                                                                       \
    (p->type == SLUICE_F32   ? sluice_s##name arguments(crealf(single[0]), crealf(single[1]))      \
     : p->type == SLUICE_F64 ? sluice_d##name arguments(p->alpha.re, p->beta.re)                   \
                             : COMPLEX(name, arguments))

#define GEMM(alpha, beta) ARGUMENTS(p->trans_a, p->trans_b, p->m, p->n, p->k, alpha, A, B, beta, C)
#define GEMV(alpha, beta) ARGUMENTS(p->trans_a, p->m, p->n, alpha, A, B, beta, C)
#define SYMM(alpha, beta) ARGUMENTS(p->side, p->uplo, p->m, p->n, alpha, A, B, beta, C)
#define SYRK(alpha, beta) ARGUMENTS(p->uplo, p->trans_a, p->n, p->k, alpha, A, beta, C)
#define HERK(alpha_, beta_) SYRK((float)p->alpha.re, (float)p->beta.re)
#define SYR2K(alpha, beta) ARGUMENTS(p->uplo, p->trans_a, p->n, p->k, alpha, A, B, beta, C)
#define HER2K(alpha, beta_) SYR2K(alpha, (float)p->beta.re)
#define TRMM(alpha, beta) ARGUMENTS(p->side, p->uplo, p->trans_a, p->diag, p->m, p->n, alpha, A, B)
#define POTRF(alpha, beta) ARGUMENTS(p->uplo, p->n, A, p->info)
#define POTRS(alpha, beta) ARGUMENTS(p->uplo, p->n, p->k, A, B)
#define GETRF(alpha, beta) ARGUMENTS(p->m, p->n, A, p->pivots, p->info)
#define GETRS(alpha, beta) ARGUMENTS(p->trans_a, p->n, p->k, A, p->pivots, B)

static sluice_status call_by_name(sluice_context *context, const sluice_blas_call *p) {
    const float complex single[] = {(float complex)(p->alpha.re + p->alpha.im * I),
                                    (float complex)(p->beta.re + p->beta.im * I)};
    switch (p->routine) {
    case SLUICE_GEMM:
        return ANY(gemm, GEMM);
    case SLUICE_GEMV:
        return ANY(gemv, GEMV);
    case SLUICE_SYMM:
        return ANY(symm, SYMM);
    case SLUICE_HEMM:
        return COMPLEX(hemm, SYMM);
    case SLUICE_SYRK:
        return ANY(syrk, SYRK);
    case SLUICE_HERK:
        return COMPLEX(herk, HERK);
    case SLUICE_SYR2K:
        return ANY(syr2k, SYR2K);
    case SLUICE_HER2K:
        return COMPLEX(her2k, HER2K);
    case SLUICE_TRMM:
        return ANY(trmm, TRMM);
    case SLUICE_TRSM:
        return ANY(trsm, TRMM);
    case SLUICE_POTRF:
        return ANY(potrf, POTRF);
    case SLUICE_POTRS:
        return ANY(potrs, POTRS);
    case SLUICE_GETRF:
        return ANY(getrf, GETRF);
    case SLUICE_GETRS:
        return ANY(getrs, GETRS);
    }
    return SLUICE_ERROR_INPUT;
}

static sluice_status submit(sluice_sequence *to, const sluice_blas_call *p,
                            sluice_array *const *x) {
    sluice_array *a = x[0], *b = x[1], *c = x[2], *pivots = x[3], *info = x[4];
    switch (p->routine) {
    case SLUICE_GEMM:
        return sluice_gemm_async(to, p->trans_a, p->trans_b, p->alpha, a, b, p->beta, c);
    case SLUICE_GEMV:
        return sluice_gemv_async(to, p->trans_a, p->alpha, a, b, p->beta, c);
    case SLUICE_SYMM:
        return sluice_symm_async(to, p->side, p->uplo, p->alpha, a, b, p->beta, c);
    case SLUICE_HEMM:
        return sluice_hemm_async(to, p->side, p->uplo, p->alpha, a, b, p->beta, c);
    case SLUICE_SYRK:
        return sluice_syrk_async(to, p->uplo, p->trans_a, p->alpha, a, p->beta, c);
    case SLUICE_HERK:
        return sluice_herk_async(to, p->uplo, p->trans_a, p->alpha.re, a, p->beta.re, c);
    case SLUICE_SYR2K:
        return sluice_syr2k_async(to, p->uplo, p->trans_a, p->alpha, a, b, p->beta, c);
    case SLUICE_HER2K:
        return sluice_her2k_async(to, p->uplo, p->trans_a, p->alpha, a, b, p->beta.re, c);
    case SLUICE_TRMM:
        return sluice_trmm_async(to, p->side, p->uplo, p->trans_a, p->diag, p->alpha, a, b);
    case SLUICE_TRSM:
        return sluice_trsm_async(to, p->side, p->uplo, p->trans_a, p->diag, p->alpha, a, b);
    case SLUICE_POTRF:
        return sluice_potrf_async(to, p->uplo, a, info);
    case SLUICE_POTRS:
        return sluice_potrs_async(to, p->uplo, a, b);
    case SLUICE_GETRF:
        return sluice_getrf_async(to, a, pivots, info);
    case SLUICE_GETRS:
        return sluice_getrs_async(to, p->trans_a, a, pivots, b);
    }
    return SLUICE_ERROR_INPUT;
}

static sluice_status call_on_arrays(sluice_context *context, const sluice_blas_call *call,
                                    const dense *x) {
    sluice_array *arrays[5] = {0};
    for (int i = 0; i < 3; i++)
        arrays[i] = x[i].data ? dense_wrap(context, x[i]) : NULL;
    int64_t *integers[] = {call->pivots, call->info};
    int64_t counts[] = {x[0].rows < x[0].columns ? x[0].rows : x[0].columns, 1};
    for (int i = 0; i < 2; i++)
        if (integers[i])
            ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_I64, 1, {counts[i]}},
                                        integers[i], NULL, SLUICE_READ_WRITE, &arrays[3 + i]));
    sluice_sequence *sequence = NULL;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    submit(sequence, call, arrays);
    sluice_status status = sluice_sequence_destroy(sequence);
    for (int i = 0; i < 5; i++)
        sluice_array_destroy(arrays[i]);
    return status;
}

sluice_status call_in_form(sluice_context *context, call_form form, sluice_blas_call call,
                           const dense *x, memory_kind memory) {
    int written = x[2].data ? 2 : x[1].data ? 1 : 0;
    dense passed[] = {x[0], x[1], x[2]};
    passed[written].data = memory_place(context, x[written].data, x[written].bytes, memory);
    call.a = passed[0].data;
    call.b = passed[1].data;
    call.c = passed[2].data;
    call.lda = x[0].leading;
    call.ldb = call.ldb < 0 ? -x[1].leading : x[1].leading;
    call.ldc = call.ldc < 0 ? -x[2].leading : x[2].leading;
    sluice_status status =
        form == BY_NAME ? call_by_name(context, &call) : call_on_arrays(context, &call, passed);
    memory_bring_back(context, x[written].data, passed[written].data, x[written].bytes, memory);
    return status;
}
