! Included once for each ELEMENT, with the routines' names defined.

    subroutine GEMM(context, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, &
        stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: trans_a, trans_b
        class(*), intent(in) :: m, n, k, lda, ldb, ldc
        ELEMENT, intent(in) :: alpha, beta
        ELEMENT, intent(in), target :: a(*), b(*)
        ELEMENT, intent(inout), target :: c(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_GEMM, TYPE_CODE, &
            trans_a=trans_of(trans_a), trans_b=trans_of(trans_b), m=whole(m), n=whole(n), &
            k=whole(k), alpha=alpha, a=c_loc(a), lda=whole(lda), b=c_loc(b), ldb=whole(ldb), &
            beta=beta, c=c_loc(c), ldc=whole(ldc)), stat)
    end subroutine

    subroutine GEMV(context, trans, m, n, alpha, a, lda, x, incx, beta, y, incy, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: trans
        class(*), intent(in) :: m, n, lda, incx, incy
        ELEMENT, intent(in) :: alpha, beta
        ELEMENT, intent(in), target :: a(*), x(*)
        ELEMENT, intent(inout), target :: y(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_GEMV, TYPE_CODE, &
            trans_a=trans_of(trans), m=whole(m), n=whole(n), alpha=alpha, a=c_loc(a), &
            lda=whole(lda), b=c_loc(x), ldb=whole(incx), beta=beta, c=c_loc(y), ldc=whole(incy)), &
            stat)
    end subroutine

    subroutine SYMM(context, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: side, uplo
        class(*), intent(in) :: m, n, lda, ldb, ldc
        ELEMENT, intent(in) :: alpha, beta
        ELEMENT, intent(in), target :: a(*), b(*)
        ELEMENT, intent(inout), target :: c(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_SYMM, TYPE_CODE, &
            side=side_of(side), uplo=uplo_of(uplo), m=whole(m), n=whole(n), alpha=alpha, &
            a=c_loc(a), lda=whole(lda), b=c_loc(b), ldb=whole(ldb), beta=beta, c=c_loc(c), &
            ldc=whole(ldc)), stat)
    end subroutine

    subroutine SYRK(context, uplo, trans, n, k, alpha, a, lda, beta, c, ldc, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: uplo, trans
        class(*), intent(in) :: n, k, lda, ldc
        ELEMENT, intent(in) :: alpha, beta
        ELEMENT, intent(in), target :: a(*)
        ELEMENT, intent(inout), target :: c(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_SYRK, TYPE_CODE, &
            uplo=uplo_of(uplo), trans_a=trans_of(trans), n=whole(n), k=whole(k), alpha=alpha, &
            a=c_loc(a), lda=whole(lda), beta=beta, c=c_loc(c), ldc=whole(ldc)), stat)
    end subroutine

    subroutine SYR2K(context, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: uplo, trans
        class(*), intent(in) :: n, k, lda, ldb, ldc
        ELEMENT, intent(in) :: alpha, beta
        ELEMENT, intent(in), target :: a(*), b(*)
        ELEMENT, intent(inout), target :: c(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_SYR2K, TYPE_CODE, &
            uplo=uplo_of(uplo), trans_a=trans_of(trans), n=whole(n), k=whole(k), alpha=alpha, &
            a=c_loc(a), lda=whole(lda), b=c_loc(b), ldb=whole(ldb), beta=beta, c=c_loc(c), &
            ldc=whole(ldc)), stat)
    end subroutine

    subroutine TRMM(context, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: side, uplo, trans, diag
        class(*), intent(in) :: m, n, lda, ldb
        ELEMENT, intent(in) :: alpha
        ELEMENT, intent(in), target :: a(*)
        ELEMENT, intent(inout), target :: b(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_TRMM, TYPE_CODE, &
            side=side_of(side), uplo=uplo_of(uplo), trans_a=trans_of(trans), diag=diag_of(diag), &
            m=whole(m), n=whole(n), alpha=alpha, a=c_loc(a), lda=whole(lda), b=c_loc(b), &
            ldb=whole(ldb)), stat)
    end subroutine

    subroutine TRSM(context, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: side, uplo, trans, diag
        class(*), intent(in) :: m, n, lda, ldb
        ELEMENT, intent(in) :: alpha
        ELEMENT, intent(in), target :: a(*)
        ELEMENT, intent(inout), target :: b(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_TRSM, TYPE_CODE, &
            side=side_of(side), uplo=uplo_of(uplo), trans_a=trans_of(trans), diag=diag_of(diag), &
            m=whole(m), n=whole(n), alpha=alpha, a=c_loc(a), lda=whole(lda), b=c_loc(b), &
            ldb=whole(ldb)), stat)
    end subroutine

    subroutine POTRF(context, uplo, n, a, lda, info, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: uplo
        class(*), intent(in) :: n, lda
        ELEMENT, intent(inout), target :: a(*)
        class(*), intent(inout) :: info
        integer, intent(out), optional :: stat
        call factor(context, sluice_blas_call(SLUICE_ROUTINE_POTRF, TYPE_CODE, &
            uplo=uplo_of(uplo), n=whole(n), a=c_loc(a), lda=whole(lda)), info, stat)
    end subroutine

    subroutine POTRS(context, uplo, n, nrhs, a, lda, b, ldb, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: uplo
        class(*), intent(in) :: n, nrhs, lda, ldb
        ELEMENT, intent(in), target :: a(*)
        ELEMENT, intent(inout), target :: b(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_POTRS, TYPE_CODE, &
            uplo=uplo_of(uplo), n=whole(n), k=whole(nrhs), a=c_loc(a), lda=whole(lda), &
            b=c_loc(b), ldb=whole(ldb)), stat)
    end subroutine

    subroutine GETRF(context, m, n, a, lda, pivots, info, stat)
        type(sluice_context), intent(in) :: context
        class(*), intent(in) :: m, n, lda
        ELEMENT, intent(inout), target :: a(*)
        class(*), intent(inout) :: pivots(:), info
        integer, intent(out), optional :: stat
        call factor_with_pivots(context, sluice_blas_call(SLUICE_ROUTINE_GETRF, TYPE_CODE, &
            m=whole(m), n=whole(n), a=c_loc(a), lda=whole(lda)), pivots, info, stat)
    end subroutine

    subroutine GETRS(context, trans, n, nrhs, a, lda, pivots, b, ldb, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: trans
        class(*), intent(in) :: n, nrhs, lda, ldb, pivots(:)
        ELEMENT, intent(in), target :: a(*)
        ELEMENT, intent(inout), target :: b(*)
        integer, intent(out), optional :: stat
        call solve_with_pivots(context, sluice_blas_call(SLUICE_ROUTINE_GETRS, TYPE_CODE, &
            trans_a=trans_of(trans), n=whole(n), k=whole(nrhs), a=c_loc(a), lda=whole(lda), &
            b=c_loc(b), ldb=whole(ldb)), pivots, stat)
    end subroutine

#ifdef REAL_PART
    subroutine HEMM(context, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: side, uplo
        class(*), intent(in) :: m, n, lda, ldb, ldc
        ELEMENT, intent(in) :: alpha, beta
        ELEMENT, intent(in), target :: a(*), b(*)
        ELEMENT, intent(inout), target :: c(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_HEMM, TYPE_CODE, &
            side=side_of(side), uplo=uplo_of(uplo), m=whole(m), n=whole(n), alpha=alpha, &
            a=c_loc(a), lda=whole(lda), b=c_loc(b), ldb=whole(ldb), beta=beta, c=c_loc(c), &
            ldc=whole(ldc)), stat)
    end subroutine

    subroutine HERK(context, uplo, trans, n, k, alpha, a, lda, beta, c, ldc, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: uplo, trans
        class(*), intent(in) :: n, k, lda, ldc
        REAL_PART, intent(in) :: alpha, beta
        ELEMENT, intent(in), target :: a(*)
        ELEMENT, intent(inout), target :: c(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_HERK, TYPE_CODE, &
            uplo=uplo_of(uplo), trans_a=trans_of(trans), n=whole(n), k=whole(k), alpha=alpha, &
            a=c_loc(a), lda=whole(lda), beta=beta, c=c_loc(c), ldc=whole(ldc)), stat)
    end subroutine

    subroutine HER2K(context, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, stat)
        type(sluice_context), intent(in) :: context
        character(*), intent(in) :: uplo, trans
        class(*), intent(in) :: n, k, lda, ldb, ldc
        ELEMENT, intent(in) :: alpha
        REAL_PART, intent(in) :: beta
        ELEMENT, intent(in), target :: a(*), b(*)
        ELEMENT, intent(inout), target :: c(*)
        integer, intent(out), optional :: stat
        call sluice_blas_run(context, sluice_blas_call(SLUICE_ROUTINE_HER2K, TYPE_CODE, &
            uplo=uplo_of(uplo), trans_a=trans_of(trans), n=whole(n), k=whole(k), alpha=alpha, &
            a=c_loc(a), lda=whole(lda), b=c_loc(b), ldb=whole(ldb), beta=beta, c=c_loc(c), &
            ldc=whole(ldc)), stat)
    end subroutine
#endif

#undef ELEMENT
#undef REAL_PART
#undef TYPE_CODE
#undef GEMM
#undef GEMV
#undef SYMM
#undef SYRK
#undef SYR2K
#undef TRMM
#undef TRSM
#undef POTRF
#undef POTRS
#undef GETRF
#undef GETRS
#undef HEMM
#undef HERK
#undef HER2K
