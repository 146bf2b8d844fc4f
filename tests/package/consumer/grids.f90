program grids
    use sluice_grids
    implicit none
    double precision :: f(2, 1) = reshape([-1, -5], [2, 1]), u(0:3, 0:2)
    complex(kind(1d0)) :: spectrum(2)
    type(sluice_context) :: context
    type(sluice_poisson) :: plan

    call sluice_context_create(context)
    call sluice_poisson_create(context, &
        sluice_poisson_problem(sluice_extent_of(SLUICE_F64, shape(f)), 'dd,nn'), plan)
    call sluice_poisson_solve(plan, f, u(1:2, 1:1))
    call sluice_fft(context, SLUICE_FORWARD, u(1:2, 1), spectrum)
    call sluice_poisson_destroy(plan)
    call sluice_context_destroy(context)
    if (.not. all(abs(spectrum - [3, -1]) < 1d-12)) error stop 'wrong'
end program
