/* The CBLAS testers need this variable of the reference BLAS, which other hosts lack. */
__attribute__((visibility("default"))) int RowMajorStrg;
