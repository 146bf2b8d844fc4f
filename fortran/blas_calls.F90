! Any BLAS or LAPACK call as one record, as in <sluice/blas.h>.
module sluice_blas_calls
    use sluice_contexts
    use sluice_conversions
    use sluice_errors
    use sluice_matrices
    implicit none
    private
    public :: sluice_blas_run, sluice_blas_flops, sluice_blas_predict

    integer(c_int), parameter, public :: SLUICE_ROW_MAJOR = 101, SLUICE_COL_MAJOR = 102

    ! To Fortran, C's SLUICE_GEMM and sluice_gemm are one name.
    integer(c_int), parameter, public :: SLUICE_ROUTINE_GEMM = 0, SLUICE_ROUTINE_GEMV = 1, &
        SLUICE_ROUTINE_SYMM = 2, SLUICE_ROUTINE_HEMM = 3, SLUICE_ROUTINE_SYRK = 4, &
        SLUICE_ROUTINE_HERK = 5, SLUICE_ROUTINE_SYR2K = 6, SLUICE_ROUTINE_HER2K = 7, &
        SLUICE_ROUTINE_TRMM = 8, SLUICE_ROUTINE_TRSM = 9, SLUICE_ROUTINE_POTRF = 10, &
        SLUICE_ROUTINE_POTRS = 11, SLUICE_ROUTINE_GETRF = 12, SLUICE_ROUTINE_GETRS = 13

    type, bind(c), public :: sluice_blas_call
        integer(c_int) :: routine, type, layout = SLUICE_COL_MAJOR, side = SLUICE_LEFT, &
            uplo = SLUICE_UPPER, trans_a = SLUICE_NO_TRANS, trans_b = SLUICE_NO_TRANS, &
            diag = SLUICE_NON_UNIT
        integer(c_int64_t) :: m = 0, n = 0, k = 0
        complex(c_double_complex) :: alpha = 1, beta = 0
        type(c_ptr) :: a = c_null_ptr, b = c_null_ptr, c = c_null_ptr
        integer(c_int64_t) :: lda = 0, ldb = 0, ldc = 0
        type(c_ptr) :: pivots = c_null_ptr, info = c_null_ptr, changed = c_null_ptr
    end type

    type, bind(c), public :: sluice_blas_forecast
        real(c_double) :: seconds
        integer(c_int32_t) :: devices
    end type

    interface
        real(c_double) function sluice_blas_flops(call) bind(c)
            import
            type(sluice_blas_call), intent(in) :: call
        end function

        integer(c_int) function c_run(context, call) bind(c, name='sluice_blas_run')
            import
            type(sluice_context), value :: context
            type(sluice_blas_call), intent(in) :: call
        end function

        integer(c_int) function c_predict(context, call, forecast) &
            bind(c, name='sluice_blas_predict')
            import
            type(sluice_context), value :: context
            type(sluice_blas_call), intent(in) :: call
            type(sluice_blas_forecast), intent(out) :: forecast
        end function
    end interface

contains

    subroutine sluice_blas_run(context, call, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_blas_call), intent(in) :: call
        integer, intent(out), optional :: stat
        call settle(c_run(context, call), stat)
    end subroutine

    subroutine sluice_blas_predict(context, call, forecast, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_blas_call), intent(in) :: call
        type(sluice_blas_forecast), intent(out) :: forecast
        integer, intent(out), optional :: stat
        call settle(c_predict(context, call, forecast), stat)
    end subroutine
end module
