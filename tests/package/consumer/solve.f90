program solve
    use sluice
    implicit none
    double precision :: a(2, 2) = reshape([1, 4, 3, 2], [2, 2]), x(2) = [3, -1], b(2)
    integer :: pivots(2), info
    type(sluice_context) :: context

    call sluice_context_create(context)
    call sluice_dgemv(context, 'N', 2, 2, 1d0, a, 2, x, 1, 0d0, b, 1)
    call sluice_dgetrf(context, 2, 2, a, 2, pivots, info)
    call sluice_dgetrs(context, 'N', 2, 1, a, 2, pivots, b, 2)
    call sluice_context_destroy(context)
    if (info /= 0 .or. any(pivots /= 2) .or. .not. norm2(b - x) < 1d-12) error stop 'wrong'
end program
