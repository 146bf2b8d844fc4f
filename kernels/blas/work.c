#include "work.h"

work work_transposed(work job) {
    work turned = job;
    turned.c = transposed(job.c);
    turned.lower = !job.lower;
    turned.right = !job.right;
    if (job.routine == SLUICE_GEMM) {
        turned.a = transposed(job.b);
        turned.b = transposed(job.a);
    } else if (is_rank_update(job.routine) && is_hermitian(job.routine)) {
        turned.a = conjugated(job.a);
        turned.b = conjugated(job.b);
        turned.alpha.im = -job.alpha.im;
    } else if (is_symmetric_product(job.routine) || is_triangular(job.routine)) {
        turned.a = transposed(job.a);
        turned.b = transposed(job.b);
    }
    return turned;
}

work work_mirrored(work job) {
    job.a = mirrored(job.routine, job.a);
    job.lower = !job.lower;
    return job;
}

static double real_flops(const sluice_blas_call *call) {
    double m = (double)call->m;
    double n = (double)call->n;
    double k = (double)call->k;
    double order = call->side == SLUICE_RIGHT ? n : m;
    double shorter = m < n ? m : n;
    switch (call->routine) {
    case SLUICE_GEMM:
        return 2 * m * n * k;
    case SLUICE_GEMV:
        return 2 * m * n;
    case SLUICE_SYMM:
    case SLUICE_HEMM:
        return 2 * m * n * order;
    case SLUICE_SYRK:
    case SLUICE_HERK:
        return n * n * k;
    case SLUICE_SYR2K:
    case SLUICE_HER2K:
    case SLUICE_POTRS:
    case SLUICE_GETRS:
        return 2 * n * n * k;
    case SLUICE_TRMM:
    case SLUICE_TRSM:
        return m * n * order;
    case SLUICE_POTRF:
        return n * n * n / 3;
    case SLUICE_GETRF:
        return shorter * (m * n - shorter * shorter / 3);
    default:
        return 0;
    }
}

double sluice_blas_flops(const sluice_blas_call *call) {
    return real_flops(call) * (is_complex(call->type) ? 4 : 1);
}

double work_flops(const work *job) {
    return sluice_blas_flops(&(sluice_blas_call){.routine = (sluice_routine)job->routine,
                                                 .type = job->type,
                                                 .side = job->right ? SLUICE_RIGHT : SLUICE_LEFT,
                                                 .m = job->c.shape[ROWS],
                                                 .n = job->c.shape[COLUMNS],
                                                 .k = depth_of(job)});
}
