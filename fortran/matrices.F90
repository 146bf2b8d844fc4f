! <sluice/matrix.h>. Options are the BLAS's letters, and alpha and beta are numbers of any type
! unless they have to be real.
module sluice_matrices
    use sluice_arrays
    use sluice_contexts
    use sluice_conversions
    use sluice_errors
    use sluice_tasks
    implicit none
    private
    public :: sluice_gemm_async, sluice_gemv_async, sluice_symm_async, sluice_hemm_async, &
        sluice_syrk_async, sluice_herk_async, sluice_syr2k_async, sluice_her2k_async, &
        sluice_trmm_async, sluice_trsm_async, sluice_potrf_async, sluice_potrs_async, &
        sluice_getrf_async, sluice_getrs_async, sluice_copy_async, sluice_gemm, &
        sluice_gemm_explain

    integer(c_int), parameter, public :: SLUICE_NO_TRANS = 111, SLUICE_TRANS = 112, &
        SLUICE_CONJ_TRANS = 113, SLUICE_UPPER = 121, SLUICE_LOWER = 122, SLUICE_NON_UNIT = 131, &
        SLUICE_UNIT = 132, SLUICE_LEFT = 141, SLUICE_RIGHT = 142
    integer(c_int), parameter, public :: SLUICE_BY_SHELLS = 0, SLUICE_BY_ROWS = 1, &
        SLUICE_BY_COLUMNS = 2

    type, bind(c), public :: sluice_product
        integer(c_int) :: trans_a = SLUICE_NO_TRANS, trans_b = SLUICE_NO_TRANS
        real(c_double) :: alpha = 1, beta = 0
        type(sluice_array) :: a, b, c_in = sluice_array(), c
    end type

    type, bind(c), public :: sluice_gemm_plan
        integer(c_int64_t) :: block_rows, block_columns, panel_depth
        integer(c_int) :: order, streams
        integer(c_int32_t) :: devices
        real(c_double) :: cpu_share
        integer(c_int64_t) :: workspace_bytes
        real(c_double) :: seconds
    end type

    interface
        integer(c_int) function c_gemm(sequence, trans_a, trans_b, alpha, a, b, beta, c) &
            bind(c, name='sluice_gemm_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: trans_a, trans_b
            type(c_scalar), value :: alpha, beta
            type(sluice_array), value :: a, b, c
        end function

        integer(c_int) function c_gemv(sequence, trans, alpha, a, x, beta, y) &
            bind(c, name='sluice_gemv_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: trans
            type(c_scalar), value :: alpha, beta
            type(sluice_array), value :: a, x, y
        end function

        integer(c_int) function c_symm(sequence, side, uplo, alpha, a, b, beta, c) &
            bind(c, name='sluice_symm_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: side, uplo
            type(c_scalar), value :: alpha, beta
            type(sluice_array), value :: a, b, c
        end function

        integer(c_int) function c_hemm(sequence, side, uplo, alpha, a, b, beta, c) &
            bind(c, name='sluice_hemm_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: side, uplo
            type(c_scalar), value :: alpha, beta
            type(sluice_array), value :: a, b, c
        end function

        integer(c_int) function c_syrk(sequence, uplo, trans, alpha, a, beta, c) &
            bind(c, name='sluice_syrk_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: uplo, trans
            type(c_scalar), value :: alpha, beta
            type(sluice_array), value :: a, c
        end function

        integer(c_int) function c_herk(sequence, uplo, trans, alpha, a, beta, c) &
            bind(c, name='sluice_herk_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: uplo, trans
            real(c_double), value :: alpha, beta
            type(sluice_array), value :: a, c
        end function

        integer(c_int) function c_syr2k(sequence, uplo, trans, alpha, a, b, beta, c) &
            bind(c, name='sluice_syr2k_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: uplo, trans
            type(c_scalar), value :: alpha, beta
            type(sluice_array), value :: a, b, c
        end function

        integer(c_int) function c_her2k(sequence, uplo, trans, alpha, a, b, beta, c) &
            bind(c, name='sluice_her2k_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: uplo, trans
            type(c_scalar), value :: alpha
            real(c_double), value :: beta
            type(sluice_array), value :: a, b, c
        end function

        integer(c_int) function c_trmm(sequence, side, uplo, trans, diag, alpha, a, b) &
            bind(c, name='sluice_trmm_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: side, uplo, trans, diag
            type(c_scalar), value :: alpha
            type(sluice_array), value :: a, b
        end function

        integer(c_int) function c_trsm(sequence, side, uplo, trans, diag, alpha, a, b) &
            bind(c, name='sluice_trsm_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: side, uplo, trans, diag
            type(c_scalar), value :: alpha
            type(sluice_array), value :: a, b
        end function

        integer(c_int) function c_potrf(sequence, uplo, a, info) &
            bind(c, name='sluice_potrf_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: uplo
            type(sluice_array), value :: a, info
        end function

        integer(c_int) function c_potrs(sequence, uplo, a, b) bind(c, name='sluice_potrs_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: uplo
            type(sluice_array), value :: a, b
        end function

        integer(c_int) function c_getrf(sequence, a, pivots, info) &
            bind(c, name='sluice_getrf_async')
            import
            type(sluice_sequence), value :: sequence
            type(sluice_array), value :: a, pivots, info
        end function

        integer(c_int) function c_getrs(sequence, trans, a, pivots, b) &
            bind(c, name='sluice_getrs_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: trans
            type(sluice_array), value :: a, pivots, b
        end function

        integer(c_int) function c_copy(sequence, trans, a, b) bind(c, name='sluice_copy_async')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: trans
            type(sluice_array), value :: a, b
        end function

        integer(c_int) function c_product(context, product) bind(c, name='sluice_gemm')
            import
            type(sluice_context), value :: context
            type(sluice_product), intent(in) :: product
        end function

        integer(c_int) function c_explain(context, product, plan) &
            bind(c, name='sluice_gemm_explain')
            import
            type(sluice_context), value :: context
            type(sluice_product), intent(in) :: product
            type(sluice_gemm_plan), intent(out) :: plan
        end function
    end interface

contains

    subroutine sluice_gemm_async(sequence, trans_a, trans_b, alpha, a, b, beta, c, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: trans_a, trans_b
        class(*), intent(in) :: alpha, beta
        type(sluice_array), intent(in) :: a, b, c
        integer, intent(out), optional :: stat
        call settle(c_gemm(sequence, trans_of(trans_a), trans_of(trans_b), scalar(alpha), a, b, &
            scalar(beta), c), stat)
    end subroutine

    subroutine sluice_gemv_async(sequence, trans, alpha, a, x, beta, y, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: trans
        class(*), intent(in) :: alpha, beta
        type(sluice_array), intent(in) :: a, x, y
        integer, intent(out), optional :: stat
        call settle(c_gemv(sequence, trans_of(trans), scalar(alpha), a, x, scalar(beta), y), &
            stat)
    end subroutine

    subroutine sluice_symm_async(sequence, side, uplo, alpha, a, b, beta, c, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: side, uplo
        class(*), intent(in) :: alpha, beta
        type(sluice_array), intent(in) :: a, b, c
        integer, intent(out), optional :: stat
        call settle(c_symm(sequence, side_of(side), uplo_of(uplo), scalar(alpha), a, b, &
            scalar(beta), c), stat)
    end subroutine

    subroutine sluice_hemm_async(sequence, side, uplo, alpha, a, b, beta, c, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: side, uplo
        class(*), intent(in) :: alpha, beta
        type(sluice_array), intent(in) :: a, b, c
        integer, intent(out), optional :: stat
        call settle(c_hemm(sequence, side_of(side), uplo_of(uplo), scalar(alpha), a, b, &
            scalar(beta), c), stat)
    end subroutine

    subroutine sluice_syrk_async(sequence, uplo, trans, alpha, a, beta, c, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: uplo, trans
        class(*), intent(in) :: alpha, beta
        type(sluice_array), intent(in) :: a, c
        integer, intent(out), optional :: stat
        call settle(c_syrk(sequence, uplo_of(uplo), trans_of(trans), scalar(alpha), a, &
            scalar(beta), c), stat)
    end subroutine

    subroutine sluice_herk_async(sequence, uplo, trans, alpha, a, beta, c, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: uplo, trans
        real(c_double), intent(in) :: alpha, beta
        type(sluice_array), intent(in) :: a, c
        integer, intent(out), optional :: stat
        call settle(c_herk(sequence, uplo_of(uplo), trans_of(trans), alpha, a, beta, c), stat)
    end subroutine

    subroutine sluice_syr2k_async(sequence, uplo, trans, alpha, a, b, beta, c, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: uplo, trans
        class(*), intent(in) :: alpha, beta
        type(sluice_array), intent(in) :: a, b, c
        integer, intent(out), optional :: stat
        call settle(c_syr2k(sequence, uplo_of(uplo), trans_of(trans), scalar(alpha), a, b, &
            scalar(beta), c), stat)
    end subroutine

    subroutine sluice_her2k_async(sequence, uplo, trans, alpha, a, b, beta, c, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: uplo, trans
        class(*), intent(in) :: alpha
        real(c_double), intent(in) :: beta
        type(sluice_array), intent(in) :: a, b, c
        integer, intent(out), optional :: stat
        call settle(c_her2k(sequence, uplo_of(uplo), trans_of(trans), scalar(alpha), a, b, beta, &
            c), stat)
    end subroutine

    subroutine sluice_trmm_async(sequence, side, uplo, trans, diag, alpha, a, b, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: side, uplo, trans, diag
        class(*), intent(in) :: alpha
        type(sluice_array), intent(in) :: a, b
        integer, intent(out), optional :: stat
        call settle(c_trmm(sequence, side_of(side), uplo_of(uplo), trans_of(trans), &
            diag_of(diag), scalar(alpha), a, b), stat)
    end subroutine

    subroutine sluice_trsm_async(sequence, side, uplo, trans, diag, alpha, a, b, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: side, uplo, trans, diag
        class(*), intent(in) :: alpha
        type(sluice_array), intent(in) :: a, b
        integer, intent(out), optional :: stat
        call settle(c_trsm(sequence, side_of(side), uplo_of(uplo), trans_of(trans), &
            diag_of(diag), scalar(alpha), a, b), stat)
    end subroutine

    subroutine sluice_potrf_async(sequence, uplo, a, info, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: uplo
        type(sluice_array), intent(in) :: a, info
        integer, intent(out), optional :: stat
        call settle(c_potrf(sequence, uplo_of(uplo), a, info), stat)
    end subroutine

    subroutine sluice_potrs_async(sequence, uplo, a, b, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: uplo
        type(sluice_array), intent(in) :: a, b
        integer, intent(out), optional :: stat
        call settle(c_potrs(sequence, uplo_of(uplo), a, b), stat)
    end subroutine

    subroutine sluice_getrf_async(sequence, a, pivots, info, stat)
        type(sluice_sequence), intent(in) :: sequence
        type(sluice_array), intent(in) :: a, pivots, info
        integer, intent(out), optional :: stat
        call settle(c_getrf(sequence, a, pivots, info), stat)
    end subroutine

    subroutine sluice_getrs_async(sequence, trans, a, pivots, b, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: trans
        type(sluice_array), intent(in) :: a, pivots, b
        integer, intent(out), optional :: stat
        call settle(c_getrs(sequence, trans_of(trans), a, pivots, b), stat)
    end subroutine

    subroutine sluice_copy_async(sequence, trans, a, b, stat)
        type(sluice_sequence), intent(in) :: sequence
        character(*), intent(in) :: trans
        type(sluice_array), intent(in) :: a, b
        integer, intent(out), optional :: stat
        call settle(c_copy(sequence, trans_of(trans), a, b), stat)
    end subroutine

    subroutine sluice_gemm(context, product, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_product), intent(in) :: product
        integer, intent(out), optional :: stat
        call settle(c_product(context, product), stat)
    end subroutine

    subroutine sluice_gemm_explain(context, product, plan, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_product), intent(in) :: product
        type(sluice_gemm_plan), intent(out) :: plan
        integer, intent(out), optional :: stat
        call settle(c_explain(context, product, plan), stat)
    end subroutine
end module
