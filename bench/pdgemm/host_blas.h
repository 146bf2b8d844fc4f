/* The program defines dgemm_ and sgemm_, so that stock ScaLAPACK can be timed over two libraries in
 * one run. They pass each call on. */
#ifndef BENCH_PDGEMM_HOST_BLAS_H
#define BENCH_PDGEMM_HOST_BLAS_H

/* `library` is from dlopen(), or NULL for OpenBLAS, as at the start. */
void host_blas_use(void *library);

/* The largest k since the last time that it was asked. */
int host_blas_deepest_call(void);

#endif
