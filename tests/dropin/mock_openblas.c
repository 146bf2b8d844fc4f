/* With the reference BLAS and LAPACK, an "OpenBLAS" whose CBLAS and LAPACK call the Fortran names
 * through the dynamic linker. */
#pragma GCC visibility push(default)

int openblas_get_num_threads(void) {
    return 1;
}

void openblas_set_num_threads(int threads) {
    (void)threads;
}
