! The typed calls of <sluice/blas.h> and <sluice/lapack.h>, with the arguments of the Fortran BLAS
! and LAPACK after a context. Integers may have 32 or 64 bits.
module sluice_typed_blas
    use sluice_arrays
    use sluice_blas_calls
    use sluice_contexts
    use sluice_conversions
    use sluice_errors
    implicit none
    private
    public :: sluice_sgemm, sluice_dgemm, sluice_cgemm, sluice_zgemm
    public :: sluice_sgemv, sluice_dgemv, sluice_cgemv, sluice_zgemv
    public :: sluice_ssymm, sluice_dsymm, sluice_csymm, sluice_zsymm
    public :: sluice_chemm, sluice_zhemm
    public :: sluice_ssyrk, sluice_dsyrk, sluice_csyrk, sluice_zsyrk
    public :: sluice_cherk, sluice_zherk
    public :: sluice_ssyr2k, sluice_dsyr2k, sluice_csyr2k, sluice_zsyr2k
    public :: sluice_cher2k, sluice_zher2k
    public :: sluice_strmm, sluice_dtrmm, sluice_ctrmm, sluice_ztrmm
    public :: sluice_strsm, sluice_dtrsm, sluice_ctrsm, sluice_ztrsm
    public :: sluice_spotrf, sluice_dpotrf, sluice_cpotrf, sluice_zpotrf
    public :: sluice_spotrs, sluice_dpotrs, sluice_cpotrs, sluice_zpotrs
    public :: sluice_sgetrf, sluice_dgetrf, sluice_cgetrf, sluice_zgetrf
    public :: sluice_sgetrs, sluice_dgetrs, sluice_cgetrs, sluice_zgetrs

contains

    ! As in LAPACK, a matrix that cannot be factored sets `info` and does not stop the program.
    subroutine factor(context, call, info, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_blas_call), value :: call
        class(*), intent(inout) :: info
        integer, intent(out), optional :: stat
        integer(c_int64_t), target :: wide_info
        integer :: status
        wide_info = 0
        call%info = c_loc(wide_info)
        call sluice_blas_run(context, call, status)
        call set_whole(info, wide_info)
        if (present(stat) .or. status /= SLUICE_ERROR_SINGULAR) &
            call settle(int(status, c_int), stat)
    end subroutine

    logical function has_room(pivots, needed, stat)
        class(*), intent(in) :: pivots(:)
        integer(c_int64_t), intent(in) :: needed
        integer, intent(out), optional :: stat
        has_room = size(pivots, kind=c_int64_t) >= needed
        if (.not. has_room) call settle(sluice_fail(SLUICE_ERROR_INPUT, &
            'the array of pivots is shorter than the diagonal of A'), stat)
    end function

    subroutine factor_with_pivots(context, call, pivots, info, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_blas_call), value :: call
        class(*), intent(inout) :: pivots(:), info
        integer, intent(out), optional :: stat
        integer(c_int64_t), allocatable, target :: wide(:)
        integer(c_int64_t) :: i
        if (.not. has_room(pivots, min(call%m, call%n), stat)) return
        allocate (wide(max(min(call%m, call%n), 1_c_int64_t)), source=0_c_int64_t)
        call%pivots = c_loc(wide)
        call factor(context, call, info, stat)
        do i = 1, min(call%m, call%n)
            call set_whole(pivots(i), wide(i))
        end do
    end subroutine

    subroutine solve_with_pivots(context, call, pivots, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_blas_call), value :: call
        class(*), intent(in) :: pivots(:)
        integer, intent(out), optional :: stat
        integer(c_int64_t), allocatable, target :: wide(:)
        if (.not. has_room(pivots, call%n, stat)) return
        allocate (wide(size(pivots) + 1)) ! C_LOC takes no empty array
        wide(:size(pivots)) = wholes(pivots)
        call%pivots = c_loc(wide)
        call sluice_blas_run(context, call, stat)
    end subroutine

#define ELEMENT real(c_float)
#define TYPE_CODE SLUICE_F32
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
#include "typed_blas.inc"

#define ELEMENT real(c_double)
#define TYPE_CODE SLUICE_F64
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
#include "typed_blas.inc"

#define ELEMENT complex(c_float)
#define REAL_PART real(c_float)
#define TYPE_CODE SLUICE_C64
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
#include "typed_blas.inc"

#define ELEMENT complex(c_double)
#define REAL_PART real(c_double)
#define TYPE_CODE SLUICE_C128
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
#include "typed_blas.inc"
end module
