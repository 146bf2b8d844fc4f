! The Poisson plan as an MPI program uses it.
program test_ranks
    use checks
    use mpi_f08
    use sluice_grids
    use sluice_mpi
    implicit none
    character(64) :: devices
    type(sluice_context) :: context
    type(sluice_ranks) :: ranks
    integer :: rank, rank_count

    call start_tests(devices)
    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, rank_count)
    call sluice_context_create(context, sluice_settings(devices=devices))
    call sluice_ranks_from_mpi(MPI_COMM_WORLD%MPI_VAL, ranks)
    call expect(sluice_ranks_count(ranks) == rank_count .and. sluice_ranks_index(ranks) == rank, &
        'the ranks are those of the communicator')
    call solve_for_a_mode(11)
    call solve_for_a_mode(2) ! leaves a slab empty
    call sluice_ranks_destroy(ranks)
    call sluice_context_destroy(context)
    call MPI_Finalize()
    call finish_tests()

contains

    ! The stencil only scales a product of a cosine and a sine.
    subroutine solve_for_a_mode(nz)
        integer, intent(in) :: nz
        integer, parameter :: nx = 8, ny = 5
        double precision, parameter :: pi = acos(-1d0)
        double precision, allocatable :: exact(:, :, :), f(:, :, :), u(:, :, :)
        type(sluice_portion) :: slab
        type(sluice_poisson) :: plan
        type(sluice_poisson_outcome) :: outcome
        integer :: i, k, n, stat
        slab = sluice_portion_of(nz, 1, rank_count, rank)
        n = int(slab%count)
        allocate (exact(nx, ny, n), u(0:nx + 1, 0:ny + 1, 0:n + 1), source=7d0)
        do concurrent(i=1:nx, k=1:n)
            exact(i, :, k) = cos(2*pi*i/nx)*sin(pi*(slab%first + k - 0.5d0)/nz)
        end do
        f = -4*(sin(pi/nx)**2 + sin(pi/(2*nz))**2)*exact
        call sluice_poisson_create(context, sluice_poisson_problem(sluice_extent_of(SLUICE_F64, &
            [nx, ny, nz]), boundaries='pp,nn,dd', ranks=ranks, slab=slab), plan)

        call sluice_poisson_solve(plan, f, u(1:nx, 1:ny + merge(1, 0, rank == 0), 1:n), stat=stat)
        call expect_refusal(stat, 'u is f64 8 x 6 x')
        call sluice_poisson_solve(plan, f, u(1:nx, 1:ny, 1:n), &
            sluice_poisson_options(measures_residual=.true.), outcome)
        call expect(all(abs(u(1:nx, 1:ny, 1:n) - exact) < 1d-13), 'u on this slab')
        call expect(all(u(:, :, 0) == 7) .and. all(u(:, :, n + 1) == 7), 'the ghost planes')
        call expect(outcome%residual < 1d-13, 'the residual, on every rank')
        call sluice_poisson_destroy(plan)
    end subroutine
end program
