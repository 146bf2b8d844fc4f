! Included once for each ELEMENT: every routine, blocking and asynchronous, against MATMUL. The
! operands are corners of larger arrays, each with its own leading dimension.
    subroutine TEST(context)
        type(sluice_context), intent(in) :: context
        ELEMENT, target :: a(lda, lda), b(ldb, ldb), c(ldc, ldc)
        ELEMENT :: alpha, beta
        complex(c_double) :: x(lda, lda), y(ldb, ldb), z(ldc, ldc), want(ldc, ldc)
        type(sluice_sequence) :: sequence
        type(sluice_array) :: wraps(5), views(3)
        integer(c_int64_t), target :: wide_pivots(m), wide_info
        integer :: pivots(m), info, stat, i
        logical :: blocking

        alpha = (0.5, -1.25)
        beta = (-0.75, 2.0)
        a = random_matrix(lda, lda)
        b = random_matrix(ldb, ldb)
        c = random_matrix(ldc, ldc)
        do i = 1, lda
            a(i, i) = lda
        end do
        x = a
        y = b
        z = c
        want = z
        call sluice_sequence_create(context, sequence)
        do i = 1, 2
            blocking = i == 1
            call products()
            call triangles()
#ifdef HEMM
            call hermitian_products()
#endif
            call solvers()
        end do
        call sluice_sequence_destroy(sequence)

        call GEMM(context, 'N', 'x', m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, stat)
        call expect_refusal(stat, 'trans')
        call GETRF(context, m, m, a, lda, pivots(:3), info, stat)
        call expect_refusal(stat, 'pivots')
        a(20, 20) = -1
        call POTRF(context, 'U', m, a, lda, wide_info)
        call expect(wide_info == 20, 'the info of an indefinite matrix')
        a(:, 18) = 0
        call GETRF(context, m, m, a, lda, wide_pivots, info, stat)
        call expect(info == 18 .and. stat == SLUICE_ERROR_SINGULAR, 'the info of a singular matrix')

    contains

        ! Says whether to make the blocking call, and otherwise makes views of these shapes.
        logical function blocks(a_shape, b_shape, c_shape)
            integer, intent(in) :: a_shape(2), b_shape(2), c_shape(2)
            blocks = blocking
            if (blocking) return
            call sluice_array_wrap(context, a, SLUICE_READ_WRITE, wraps(1))
            call sluice_array_wrap(context, b, SLUICE_READ, wraps(2))
            call sluice_array_wrap(context, c, SLUICE_READ_WRITE, wraps(3))
            call sluice_array_wrap(context, wide_pivots, SLUICE_READ_WRITE, wraps(4))
            call sluice_array_wrap(context, wide_info, SLUICE_READ_WRITE, wraps(5))
            call sluice_array_view(wraps(1), views(1), sluice_section([1, 1], a_shape))
            call sluice_array_view(wraps(2), views(2), sluice_section([1, 1], b_shape))
            call sluice_array_view(wraps(3), views(3), sluice_section([1, 1], c_shape))
        end function

        subroutine compare(routine)
            character(*), intent(in) :: routine
            integer :: j
            call sluice_sequence_wait(sequence)
            do j = 1, size(views)
                call sluice_array_destroy(views(j))
            end do
            do j = 1, size(wraps)
                call sluice_array_destroy(wraps(j))
            end do
            call expect(all(abs(c - want) <= 100*epsilon(abs(alpha))*maxval(abs(want))), &
                PREFIX//routine//merge('      ', '_async', blocking))
            a = x
            c = z
            want = z
        end subroutine

        subroutine products()
            want(:m, :n) = alpha*matmul(adjoint(x(:k, :m)), y(:k, :n)) + beta*z(:m, :n)
            if (blocks([k, m], [k, n], [m, n])) then
                call GEMM(context, 'c', 'No transpose', m, int(n, c_int64_t), k, alpha, a(1, 1), &
                    lda, b, ldb, beta, c, ldc)
            else
                call sluice_gemm_async(sequence, 'C', 'N', alpha, views(1), views(2), beta, &
                    views(3))
            end if
            call compare('gemm')

            if (blocks([m, n], [m, 1], [n, 1])) then
                want(1, :n) = alpha*matmul(y(2*m - 1:1:-2, 1), x(:m, :n)) + beta*z(1, :n)
                call GEMV(context, 'T', m, n, alpha, a, lda, b, -2, beta, c, ldc)
            else
                want(:n, 1) = 2*matmul(y(:m, 1), x(:m, :n)) + beta*z(:n, 1)
                call sluice_gemv_async(sequence, 'T', 2, views(1), views(2), beta, views(3))
            end if
            call compare('gemv')

            want(:m, :n) = alpha*matmul(y(:m, :n), lower(x(:n, :n), transpose(x(:n, :n)))) + &
                beta*z(:m, :n)
            if (blocks([n, n], [m, n], [m, n])) then
                call SYMM(context, 'R', 'L', m, n, alpha, a, lda, b, ldb, beta, c, ldc)
            else
                call sluice_symm_async(sequence, 'R', 'L', alpha, views(1), views(2), beta, &
                    views(3))
            end if
            call compare('symm')

            want(:n, :n) = lower(alpha*matmul(x(:n, :k), transpose(x(:n, :k))) + beta*z(:n, :n), &
                z(:n, :n))
            if (blocks([n, k], [1, 1], [n, n])) then
                call SYRK(context, 'L', 'N', n, k, alpha, a, lda, beta, c, ldc)
            else
                call sluice_syrk_async(sequence, 'L', 'N', alpha, views(1), beta, views(3))
            end if
            call compare('syrk')

            want(:n, :n) = alpha*matmul(transpose(x(:k, :n)), y(:k, :n))
            want(:n, :n) = lower(want(:n, :n) + transpose(want(:n, :n)) + beta*z(:n, :n), z(:n, :n))
            if (blocks([k, n], [k, n], [n, n])) then
                call SYR2K(context, 'L', 'T', n, k, alpha, a, lda, b, ldb, beta, c, ldc)
            else
                call sluice_syr2k_async(sequence, 'L', 'T', alpha, views(1), views(2), beta, &
                    views(3))
            end if
            call compare('syr2k')

            if (blocks([n, m], [1, 1], [m, n])) return
            want(:m, :n) = adjoint(x(:n, :m))
            call sluice_copy_async(sequence, 'C', views(1), views(3))
            call compare('copy')
        end subroutine

        subroutine triangles()
            complex(c_double) :: t(m, m)
            integer :: j
            t = lower(x(:m, :m), 0*x(:m, :m))
            c(:m, :n) = matmul(transpose(t), z(:m, :n))
            want(:m, :n) = alpha*z(:m, :n)
            if (blocks([m, m], [1, 1], [m, n])) then
                call TRSM(context, 'L', 'L', 'T', 'N', m, n, alpha, a, lda, c, ldc)
            else
                call sluice_trsm_async(sequence, 'L', 'L', 'T', 'N', alpha, views(1), views(3))
            end if
            call compare('trsm')

            forall (j=1:m) t(j, j) = 1
            want(:n, :m) = alpha*matmul(z(:n, :m), t)
            if (blocks([m, m], [1, 1], [n, m])) then
                call TRMM(context, 'R', 'L', 'N', 'U', n, m, alpha, a, lda, c, ldc)
            else
                call sluice_trmm_async(sequence, 'R', 'L', 'N', 'U', alpha, views(1), views(3))
            end if
            call compare('trmm')
        end subroutine

#ifdef HEMM
        subroutine hermitian_products()
            want(:m, :n) = alpha*matmul(lower(x(:m, :m), adjoint(x(:m, :m))), y(:m, :n)) + &
                beta*z(:m, :n)
            if (blocks([m, m], [m, n], [m, n])) then
                call HEMM(context, 'L', 'L', m, n, alpha, a, lda, b, ldb, beta, c, ldc)
            else
                call sluice_hemm_async(sequence, 'L', 'L', alpha, views(1), views(2), beta, &
                    views(3))
            end if
            call compare('hemm')

            want(:n, :n) = lower(real_diagonal(real(alpha)*matmul(adjoint(x(:k, :n)), x(:k, :n)) + &
                real(beta)*z(:n, :n)), z(:n, :n))
            if (blocks([k, n], [1, 1], [n, n])) then
                call HERK(context, 'L', 'C', n, k, real(alpha), a, lda, real(beta), c, ldc)
            else
                call sluice_herk_async(sequence, 'L', 'C', real(alpha, c_double), views(1), &
                    real(beta, c_double), views(3))
            end if
            call compare('herk')

            want(:n, :n) = alpha*matmul(x(:n, :k), adjoint(y(:n, :k)))
            want(:n, :n) = lower(real_diagonal(want(:n, :n) + adjoint(want(:n, :n)) + &
                real(beta)*z(:n, :n)), z(:n, :n))
            if (blocks([n, k], [n, k], [n, n])) then
                call HER2K(context, 'L', 'N', n, k, alpha, a, lda, b, ldb, real(beta), c, ldc)
            else
                call sluice_her2k_async(sequence, 'L', 'N', alpha, views(1), views(2), &
                    real(beta, c_double), views(3))
            end if
            call compare('her2k')
        end subroutine
#endif

        subroutine solvers()
            integer :: j
            info = -1
            wide_info = -1
            c(:m, :n) = matmul(lower(x(:m, :m), adjoint(x(:m, :m))), z(:m, :n))
            if (blocks([m, m], [1, 1], [m, n])) then
                call POTRF(context, 'L', m, a, lda, info)
                call POTRS(context, 'L', m, n, a, lda, c, ldc)
            else
                call sluice_potrf_async(sequence, 'L', views(1), wraps(5))
                call sluice_potrs_async(sequence, 'L', views(1), views(3))
            end if
            call compare('potrs')
            call expect(merge(info, int(wide_info), blocking) == 0, 'the info of Cholesky')

            a(:m, :m) = x(m:1:-1, :m) ! so the pivots turn the rows round again
            c(:m, :n) = matmul(transpose(a(:m, :m)), z(:m, :n))
            if (blocks([m, m], [1, 1], [m, n])) then
                call GETRF(context, m, m, a, lda, pivots, info)
                call GETRS(context, 'T', m, n, a, lda, pivots, c, ldc)
            else
                call sluice_getrf_async(sequence, views(1), wraps(4), wraps(5))
                call sluice_getrs_async(sequence, 'T', views(1), wraps(4), views(3))
            end if
            call compare('getrs')
            call expect(all(merge(pivots, int(wide_pivots), blocking) == &
                [(max(j, m + 1 - j), j=1, m)]), 'the pivots')
        end subroutine
    end subroutine

#undef ELEMENT
#undef PREFIX
#undef TEST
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
