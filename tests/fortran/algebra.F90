! The BLAS and LAPACK calls. The library's own tests cover the options; these show that each
! argument reaches its place.
module algebra
    use checks
    implicit none
    private
    public :: test_algebra

    integer, parameter :: m = 21, n = 18, k = 19, lda = 25, ldb = 43, ldc = 23

contains

    subroutine test_algebra(context)
        type(sluice_context), intent(in) :: context
        call test_s(context)
        call test_d(context)
        call test_c(context)
        call test_z(context)
        call test_records(context)
    end subroutine

    subroutine test_records(context)
        type(sluice_context), intent(in) :: context
        real(c_double), target :: a(k, m), b(k, n), c(m, n), result(m, n)
        type(sluice_product) :: p
        type(sluice_gemm_plan) :: plan
        type(sluice_blas_call) :: record
        type(sluice_blas_forecast) :: forecast
        call random_number(a)
        call random_number(b)
        call random_number(c)
        p%trans_a = SLUICE_TRANS
        p%beta = 3
        call sluice_array_wrap(context, a, SLUICE_READ, p%a)
        call sluice_array_wrap(context, b, SLUICE_READ, p%b)
        call sluice_array_wrap(context, c, SLUICE_READ, p%c_in)
        call sluice_array_wrap(context, result, SLUICE_READ_WRITE, p%c)
        call sluice_gemm_explain(context, p, plan)
        call expect(plan%block_rows <= 16 .and. plan%devices /= 0 .and. plan%seconds > 0, 'a plan')
        call sluice_gemm(context, p)
        call sluice_array_destroy(p%a)
        call sluice_array_destroy(p%b)
        call sluice_array_destroy(p%c_in)
        call sluice_array_destroy(p%c)
        call expect(all(abs(result - matmul(transpose(a), b) - 3*c) < 1e-12), 'a product')

        record = sluice_blas_call(SLUICE_ROUTINE_GEMM, SLUICE_F64, trans_a=SLUICE_TRANS, m=m, n=n, &
            k=k, a=c_loc(a), lda=k, b=c_loc(b), ldb=k, c=c_loc(c), ldc=m)
        call expect(nint(sluice_blas_flops(record)) == 2*m*n*k, 'the count of operations')
        call sluice_blas_predict(context, record, forecast)
        call expect(forecast%seconds > 0 .and. forecast%devices /= 0, 'a forecast')
    end subroutine

    function adjoint(matrix)
        complex(c_double), intent(in) :: matrix(:, :)
        complex(c_double) :: adjoint(size(matrix, 2), size(matrix, 1))
        adjoint = conjg(transpose(matrix))
    end function

    ! The lower triangle of `matrix`, with `rest` above it.
    function lower(matrix, rest)
        complex(c_double), intent(in) :: matrix(:, :), rest(:, :)
        complex(c_double) :: lower(size(matrix, 1), size(matrix, 1))
        integer :: j
        lower = rest
        do j = 1, size(matrix, 1)
            lower(j:, j) = matrix(j:, j)
        end do
    end function

    function real_diagonal(matrix)
        complex(c_double), intent(in) :: matrix(:, :)
        complex(c_double) :: real_diagonal(size(matrix, 1), size(matrix, 1))
        integer :: j
        real_diagonal = matrix
        forall (j=1:size(matrix, 1)) real_diagonal(j, j) = real(matrix(j, j))
    end function

#define ELEMENT real(c_float)
#define PREFIX 's'
#define TEST test_s
#define GEMM sluice_sgemm
#define GEMV sluice_sgemv
#define SYMM sluice_ssymm
#define SYRK sluice_ssyrk
#define SYR2K sluice_ssyr2k
#define TRMM sluice_strmm
#define TRSM sluice_strsm
#define POTRF sluice_spotrf
#define POTRS sluice_spotrs
#define GETRF sluice_sgetrf
#define GETRS sluice_sgetrs
#include "algebra.inc"

#define ELEMENT real(c_double)
#define PREFIX 'd'
#define TEST test_d
#define GEMM sluice_dgemm
#define GEMV sluice_dgemv
#define SYMM sluice_dsymm
#define SYRK sluice_dsyrk
#define SYR2K sluice_dsyr2k
#define TRMM sluice_dtrmm
#define TRSM sluice_dtrsm
#define POTRF sluice_dpotrf
#define POTRS sluice_dpotrs
#define GETRF sluice_dgetrf
#define GETRS sluice_dgetrs
#include "algebra.inc"

#define ELEMENT complex(c_float)
#define PREFIX 'c'
#define TEST test_c
#define GEMM sluice_cgemm
#define GEMV sluice_cgemv
#define SYMM sluice_csymm
#define SYRK sluice_csyrk
#define SYR2K sluice_csyr2k
#define TRMM sluice_ctrmm
#define TRSM sluice_ctrsm
#define POTRF sluice_cpotrf
#define POTRS sluice_cpotrs
#define GETRF sluice_cgetrf
#define GETRS sluice_cgetrs
#define HEMM sluice_chemm
#define HERK sluice_cherk
#define HER2K sluice_cher2k
#include "algebra.inc"

#define ELEMENT complex(c_double)
#define PREFIX 'z'
#define TEST test_z
#define GEMM sluice_zgemm
#define GEMV sluice_zgemv
#define SYMM sluice_zsymm
#define SYRK sluice_zsyrk
#define SYR2K sluice_zsyr2k
#define TRMM sluice_ztrmm
#define TRSM sluice_ztrsm
#define POTRF sluice_zpotrf
#define POTRS sluice_zpotrs
#define GETRF sluice_zgetrf
#define GETRS sluice_zgetrs
#define HEMM sluice_zhemm
#define HERK sluice_zherk
#define HER2K sluice_zher2k
#include "algebra.inc"
end module
