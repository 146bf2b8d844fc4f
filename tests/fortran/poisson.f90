module cycle_log
    use, intrinsic :: iso_c_binding
    implicit none
contains
    subroutine log_cycle(data, cycle, residual) bind(c)
        type(c_ptr), value :: data
        integer(c_int64_t), value :: cycle
        real(c_double), value :: residual
        real(c_double), pointer :: residuals(:)
        call c_f_pointer(data, residuals, [cycle + 1])
        residuals(cycle + 1) = residual
    end subroutine
end module

! Poisson solves as a flow solver makes them. Each f comes from a chosen u, through its ghost cells.
program test_fortran_poisson
    use checks
    use cycle_log
    use sluice_grids
    implicit none
    integer, parameter :: nx = 10, ny = 7, nz = 9
    real(c_double), parameter :: dx = 0.5, dy = 0.75, wall = 1.5, slope = -0.25
    character(64) :: devices
    type(sluice_context) :: context
    real(c_double), target :: chosen(0:nx + 1, 0:ny + 1, 0:nz + 1), f(nx, ny, nz), lid(nx, ny)
    real(c_double) :: dz(0:nz + 1)

    call start_tests(devices)
    call sluice_context_create(context, sluice_settings(devices=devices))
    call choose_a_solution()
    call sections_with_ghost_cells(SLUICE_POISSON_FFT)
    call sections_with_ghost_cells(SLUICE_POISSON_MULTIGRID)
    call addresses_and_arrays()
    call cycles_are_reported()
    call two_axes_in_f32_with_a_mask_and_a_coefficient()
    call refusals()
    call sluice_context_destroy(context)
    call finish_tests()

contains

    subroutine choose_a_solution()
        integer :: i, j, k
        call random_number(chosen)
        call random_number(lid)
        call random_number(dz)
        dz = dz + 0.5
        dz([0, nz + 1]) = dz([1, nz])
        chosen([0, nx + 1], :, :) = chosen([nx, 1], :, :)
        chosen(:, 0, :) = 2*wall - chosen(:, 1, :)
        chosen(:, ny + 1, :) = chosen(:, ny, :) + slope*dy
        chosen(:, :, 0) = chosen(:, :, 1)
        chosen(1:nx, 1:ny, nz + 1) = 2*lid - chosen(1:nx, 1:ny, nz)
        do concurrent(i=1:nx, j=1:ny, k=1:nz)
            associate (u => chosen)
                f(i, j, k) = (u(i - 1, j, k) - 2*u(i, j, k) + u(i + 1, j, k))/dx**2 &
                    + (u(i, j - 1, k) - 2*u(i, j, k) + u(i, j + 1, k))/dy**2 &
                    + 2*(u(i, j, k + 1) - u(i, j, k))/(dz(k + 1) + dz(k))/dz(k) &
                    + 2*(u(i, j, k - 1) - u(i, j, k))/(dz(k - 1) + dz(k))/dz(k) - 0.125*u(i, j, k)
            end associate
        end do
    end subroutine

    logical function is_chosen(u)
        real(c_double), intent(in) :: u(:, :, :)
        is_chosen = all(abs(u - chosen(1:nx, 1:ny, 1:nz)) < 1d-7)
    end function

    subroutine open_channel(method, plan, options)
        integer(c_int), intent(in) :: method
        type(sluice_poisson), intent(out) :: plan
        type(sluice_poisson_options), intent(out) :: options
        call sluice_poisson_create(context, sluice_poisson_problem( &
            sluice_extent_of(SLUICE_F64, [nx, ny, nz]), 'pp,dn,nd  ', spacing=[dx, dy, 0d0], &
            widths=dz(1:nz), shift=0.125d0, method=method), plan)
        options%faces(:, 2)%constant = [wall, slope]
        call sluice_array_wrap(context, lid, SLUICE_READ, options%faces(2, 3)%values)
    end subroutine

    subroutine close_channel(plan, options)
        type(sluice_poisson), intent(inout) :: plan
        type(sluice_poisson_options), intent(inout) :: options
        call sluice_array_destroy(options%faces(2, 3)%values)
        call sluice_poisson_destroy(plan)
    end subroutine

    subroutine sections_with_ghost_cells(method)
        integer(c_int), intent(in) :: method
        type(sluice_poisson) :: plan
        type(sluice_poisson_options) :: options
        type(sluice_poisson_outcome) :: outcome
        real(c_double), allocatable :: u(:, :, :), vectors(:, :, :, :)
        integer :: stat
        allocate (u(-1:nx + 2, 0:ny + 1, 0:nz + 1), vectors(3, 0:nx, ny, nz), source=9d0)
        call open_channel(method, plan, options)
        options%measures_residual = .true.
        call sluice_poisson_solve(plan, f, u(1:nx, 1:ny, 1:nz), options, outcome)
        call expect(is_chosen(u(1:nx, 1:ny, 1:nz)), 'u in a section')
        call expect(outcome%method == method .and. outcome%residual < 1d-9 .and. &
            outcome%singular_parts == 0, 'the outcome')
        u(1:nx, 1:ny, 1:nz) = 9
        call expect(all(u == 9), 'the ghost cells of u')

        vectors(2, 1:, :, :) = f
        call sluice_poisson_solve(plan, vectors(2, 1:, :, :), u(1:nx, 1:ny, 1:nz), options)
        call expect(is_chosen(u(1:nx, 1:ny, 1:nz)), 'f as a component of vectors')

        ! Had either been copied, they would not overlap.
        call sluice_poisson_solve(plan, u(1:nx, 1:ny, 1:nz), u(1:nx, 1:ny, 1:nz), stat=stat)
        call expect_refusal(stat, 'overlap')
        call close_channel(plan, options)
    end subroutine

    subroutine addresses_and_arrays()
        type(sluice_poisson) :: plan
        type(sluice_poisson_options) :: options
        real(c_double), target :: u(0:nx + 1, 0:ny + 1, 0:nz + 1)
        type(sluice_array) :: source, whole, interior
        call open_channel(SLUICE_POISSON_AUTO, plan, options)
        u = 0
        call sluice_poisson_solve(plan, c_loc(f), c_loc(u(1, 1, 1)), options, &
            u_strides=[1, nx + 2, (nx + 2)*(ny + 2)])
        call expect(is_chosen(u(1:nx, 1:ny, 1:nz)), 'on addresses')
        u = 0
        call sluice_array_wrap(context, f, SLUICE_READ, source)
        call sluice_array_wrap(context, u, SLUICE_READ_WRITE, whole)
        call sluice_array_view(whole, interior, sluice_section([2, 2, 2], [nx, ny, nz] + 1))
        call sluice_poisson_solve_arrays(plan, source, interior, options)
        call sluice_array_destroy(interior)
        call sluice_array_destroy(whole)
        call sluice_array_destroy(source)
        call expect(is_chosen(u(1:nx, 1:ny, 1:nz)), 'on arrays')
        call close_channel(plan, options)
    end subroutine

    subroutine cycles_are_reported()
        type(sluice_poisson) :: plan
        type(sluice_poisson_options) :: options
        type(sluice_poisson_outcome) :: outcome
        real(c_double), target :: residuals(0:2)
        real(c_double) :: u(nx, ny, nz)
        integer :: stat
        call open_channel(SLUICE_POISSON_MULTIGRID, plan, options)
        residuals = -1
        options%max_cycles = 2
        options%on_cycle = c_funloc(log_cycle)
        options%data = c_loc(residuals)
        call sluice_poisson_solve(plan, f, u, options, outcome, stat)
        call expect(stat == SLUICE_ERROR_CONVERGENCE .and. outcome%cycles == 2, 'too few cycles')
        call expect(all(residuals > 0) .and. abs(residuals(2)/outcome%residual - 1) < 1d-3, &
            'the residual of each cycle')
        options%has_guess = .true.
        options%tolerance = 2*outcome%residual
        call sluice_poisson_solve(plan, f, u, options, outcome)
        call expect(outcome%cycles == 0, 'a guess that is good enough')
        call close_channel(plan, options)
    end subroutine

    ! Two cells in a row, and a third that the mask leaves out.
    subroutine two_axes_in_f32_with_a_mask_and_a_coefficient()
        real(c_float), target :: k(3, 1) = reshape([1, 3, 5], [3, 1])
        integer(c_int32_t), target :: inside(3, 1) = reshape([1, 1, 0], [3, 1])
        real(c_float) :: u(3, 1)
        type(sluice_poisson_problem) :: problem
        type(sluice_poisson) :: plan
        type(sluice_poisson_outcome) :: outcome
        problem = sluice_poisson_problem(sluice_extent_of(SLUICE_F32, shape(u)), 'nn,pp')
        call sluice_array_wrap(context, k, SLUICE_READ, problem%coefficient)
        call sluice_array_wrap(context, inside, SLUICE_READ, problem%mask)
        call sluice_poisson_create(context, problem, plan)
        call sluice_array_destroy(problem%coefficient)
        call sluice_array_destroy(problem%mask)
        call sluice_poisson_solve(plan, reshape([5., -1., 7.], [3, 1]), u, &
            sluice_poisson_options(remove_mean=.true.), outcome)
        call expect(all(abs(u(:, 1) - [-1, 1, 0]) < 1e-5), 'a mask and a coefficient')
        call expect(outcome%singular_parts == 1 .and. abs(outcome%removed_mean - 2) < 1d-5, &
            'the removed mean')
        call sluice_poisson_destroy(plan)
    end subroutine

    subroutine refusals()
        type(sluice_extent) :: grid
        type(sluice_poisson) :: plan
        real(c_double) :: u(0:nx + 1, ny, nz)
        real(c_float) :: single(nx, ny, nz)
        integer :: stat
        grid = sluice_extent_of(SLUICE_F64, shape(f))
        call sluice_poisson_create(context, sluice_poisson_problem(grid), plan, stat)
        call expect_refusal(stat, 'boundar')
        call sluice_poisson_create(context, sluice_poisson_problem(grid, 'dd,dd,dd', widths=dz), &
            plan, stat)
        call expect_refusal(stat, 'widths has 11 values, but the grid needs 9')
        call sluice_poisson_create(context, sluice_poisson_problem(grid, 'dd,dd,dd', [dx, dy]), &
            plan, stat)
        call expect_refusal(stat, 'spacing has 2 values, but the grid needs 3')
        call sluice_poisson_solve(plan, f, u(1:nx, :, :), stat=stat)
        call expect_refusal(stat, 'not been created')

        call sluice_poisson_create(context, sluice_poisson_problem(grid, 'dd,dd,dd'), plan)
        call sluice_poisson_solve(plan, f, u, stat=stat)
        call expect_refusal(stat, 'u is f64 12 x 7 x 9, but the grid is f64 10 x 7 x 9')
        call sluice_poisson_solve(plan, f(:, :, 1), u(1:nx, :, :), stat=stat)
        call expect_refusal(stat, 'f is f64 10 x 7, but')
        call sluice_poisson_solve(plan, real(f, c_float), single, stat=stat)
        call expect_refusal(stat, 'f is f32')
        call sluice_poisson_solve(plan, f, u(nx:1:-1, :, :), stat=stat)
        call expect_refusal(stat, 'stride')
        call sluice_poisson_destroy(plan)
    end subroutine
end program
