! <sluice/poisson.h>. Every list is in the order of the Fortran array's axes.
! Without TARGET, gfortran takes what an INTENT(IN) argument points to for unchanged.
module sluice_poisson_plans
    use sluice_arrays
    use sluice_contexts
    use sluice_conversions
    use sluice_errors
    use sluice_fields
    use sluice_rank_sets
    implicit none
    private
    public :: sluice_poisson_create, sluice_poisson_destroy, sluice_poisson_solve, &
        sluice_poisson_solve_arrays

    integer(c_int), parameter, public :: SLUICE_POISSON_AUTO = 0, SLUICE_POISSON_FFT = 1, &
        SLUICE_POISSON_MULTIGRID = 2

    type, public :: sluice_poisson
        type(c_ptr) :: handle = c_null_ptr
        type(sluice_extent), private :: grid = sluice_extent(SLUICE_F64, 0) ! or this rank's slab
        type(sluice_ranks), private :: ranks = sluice_ranks()
    end type

    ! What is not allocated has its default.
    type, public :: sluice_poisson_problem
        type(sluice_extent) :: grid
        character(:), allocatable :: boundaries
        real(c_double), allocatable :: spacing(:), widths(:)
        real(c_double) :: shift = 0
        type(sluice_array) :: coefficient = sluice_array(), mask = sluice_array()
        integer(c_int) :: method = SLUICE_POISSON_AUTO
        logical :: first_axis_fastest = .true.
        type(sluice_ranks) :: ranks = sluice_ranks()
        type(sluice_portion) :: slab = sluice_portion()
    end type

    type, bind(c), public :: c_poisson_problem
        type(sluice_extent) :: grid
        logical(c_bool) :: first_axis_fastest
        type(c_ptr) :: boundaries = c_null_ptr
        real(c_double) :: spacing(3) = 0
        type(c_ptr) :: widths = c_null_ptr
        real(c_double) :: shift
        type(sluice_array) :: coefficient, mask
        integer(c_int) :: method
        type(sluice_ranks) :: ranks
        type(sluice_portion) :: slab
    end type

    type, bind(c), public :: sluice_face_value
        real(c_double) :: constant = 0
        type(sluice_array) :: values = sluice_array()
    end type

    type, bind(c), public :: sluice_poisson_options
        type(sluice_face_value) :: faces(2, 3) = sluice_face_value() ! (low or high, axis)
        real(c_double) :: tolerance = 0
        integer(c_int64_t) :: max_cycles = 0
        logical(c_bool) :: remove_mean = .false., has_guess = .false., measures_residual = .false.
        type(c_funptr) :: on_cycle = c_null_funptr
        type(c_ptr) :: data = c_null_ptr
    end type

    type, bind(c), public :: sluice_poisson_outcome
        integer(c_int) :: method
        logical(c_bool) :: conjugate_gradients, stopped_at_rounding
        integer(c_int64_t) :: cycles
        real(c_double) :: residual
        integer(c_int64_t) :: singular_parts
        real(c_double) :: removed_mean
    end type

    interface sluice_poisson_solve
        module procedure solve_f32, solve_f64, solve_addresses
    end interface

    interface
        integer(c_int) function c_create(context, problem, plan) &
            bind(c, name='sluice_poisson_create')
            import
            type(sluice_context), value :: context
            type(c_poisson_problem), intent(in) :: problem
            type(c_ptr), intent(inout) :: plan
        end function

        subroutine c_destroy(plan) bind(c, name='sluice_poisson_destroy')
            import
            type(c_ptr), value :: plan
        end subroutine

        integer(c_int) function c_solve(plan, f, f_strides, u, u_strides, options, outcome) &
            bind(c, name='sluice_poisson_solve')
            import
            type(c_ptr), value :: plan, f, u
            integer(c_int64_t), intent(in) :: f_strides(*), u_strides(*)
            type(sluice_poisson_options), intent(in), optional, target :: options
            type(sluice_poisson_outcome), intent(out), optional :: outcome
        end function

        integer(c_int) function c_solve_arrays(plan, f, u, options, outcome) &
            bind(c, name='sluice_poisson_solve_arrays')
            import
            type(c_ptr), value :: plan
            type(sluice_array), value :: f, u
            type(sluice_poisson_options), intent(in), optional, target :: options
            type(sluice_poisson_outcome), intent(out), optional :: outcome
        end function
    end interface

contains

    integer(c_int) function check_count(name, values, wanted) result(status)
        character(*), intent(in) :: name
        real(c_double), allocatable, intent(in) :: values(:)
        integer(c_int64_t), intent(in) :: wanted
        character(100) :: message
        status = SLUICE_OK
        if (.not. allocated(values)) return
        if (size(values, kind=c_int64_t) == wanted) return
        write (message, '(2a, i0, a, i0)') name, ' has ', size(values, kind=c_int64_t), &
            ' values, but the grid needs ', wanted
        status = sluice_fail(SLUICE_ERROR_INPUT, message)
    end function

    integer function slowest_axis(problem)
        type(sluice_poisson_problem), intent(in) :: problem
        slowest_axis = merge(problem%grid%rank, 1, problem%first_axis_fastest)
    end function

    integer(c_int) function create(context, problem, handle) result(status)
        type(sluice_context), intent(in) :: context
        type(sluice_poisson_problem), intent(in) :: problem
        type(c_ptr), intent(inout) :: handle
        character(:, c_char), allocatable, target :: boundaries
        real(c_double), allocatable, target :: widths(:)
        type(c_poisson_problem) :: lent
        integer :: rank
        rank = problem%grid%rank
        lent = c_poisson_problem(problem%grid, logical(problem%first_axis_fastest, c_bool), &
            shift=problem%shift, coefficient=problem%coefficient, mask=problem%mask, &
            method=problem%method, ranks=problem%ranks, slab=problem%slab)
        if (allocated(problem%boundaries)) then
            boundaries = trim(problem%boundaries)//c_null_char
            lent%boundaries = c_loc(boundaries)
        end if
        status = SLUICE_OK
        if (rank == 2 .or. rank == 3) then ! C refuses any other
            status = check_count('spacing', problem%spacing, int(rank, c_int64_t))
            if (status == SLUICE_OK) status = check_count('widths', problem%widths, &
                problem%grid%shape(slowest_axis(problem)))
            if (allocated(problem%spacing) .and. status == SLUICE_OK) &
                lent%spacing(:rank) = problem%spacing
            if (allocated(problem%widths)) then
                widths = problem%widths
                lent%widths = c_loc(widths)
            end if
        end if
        status = agreed(problem%ranks, status)
        if (status == SLUICE_OK) status = c_create(context, lent, handle)
    end function

    subroutine sluice_poisson_create(context, problem, plan, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_poisson_problem), intent(in) :: problem
        type(sluice_poisson), intent(out) :: plan
        integer, intent(out), optional :: stat
        plan%grid = problem%grid
        call settle(create(context, problem, plan%handle), stat)
        if (.not. c_associated(plan%handle) .or. sluice_ranks_count(problem%ranks) == 1) return
        plan%ranks = problem%ranks
        plan%grid%shape(slowest_axis(problem)) = problem%slab%count
    end subroutine

    subroutine sluice_poisson_destroy(plan)
        type(sluice_poisson), intent(inout) :: plan
        call c_destroy(plan%handle)
        plan = sluice_poisson()
    end subroutine

    integer(c_int) function check_plan(plan) result(status)
        type(sluice_poisson), intent(in) :: plan
        status = SLUICE_OK
        if (.not. c_associated(plan%handle)) &
            status = sluice_fail(SLUICE_ERROR_INPUT, 'the plan has not been created')
    end function

    character(128) function text_of(extent) result(text)
        type(sluice_extent), intent(in) :: extent
        write (text, '(a, *(1x, i0, :, " x"))') merge('f32', 'f64', extent%type == SLUICE_F32), &
            extent%shape(:min(extent%rank, SLUICE_MAX_RANK))
    end function

    ! C sees only an address, and could not tell a whole array from its interior.
    integer(c_int) function check_extent(name, given, grid) result(status)
        character(*), intent(in) :: name
        type(sluice_extent), intent(in) :: given, grid
        status = SLUICE_OK
        if (any(grid%shape(:grid%rank) == 0)) return ! an empty slab takes anything
        if (given%type == grid%type .and. given%rank == grid%rank .and. &
            all(given%shape(:grid%rank) == grid%shape(:grid%rank))) return
        status = sluice_fail(SLUICE_ERROR_INPUT, &
            name//' is '//trim(text_of(given))//', but the grid is '//text_of(grid))
    end function

    integer(c_int) function solve(plan, f, u, options, outcome) result(status)
        type(sluice_poisson), intent(in) :: plan
        type(field), intent(in), target :: f, u
        type(sluice_poisson_options), intent(in), optional, target :: options
        type(sluice_poisson_outcome), intent(out), optional :: outcome
        status = check_plan(plan)
        if (status == SLUICE_OK) status = check_extent('f', f%extent, plan%grid)
        if (status == SLUICE_OK) status = check_extent('u', u%extent, plan%grid)
        status = agreed(plan%ranks, status)
        if (status == SLUICE_OK) &
            status = c_solve(plan%handle, f%data, f%strides, u%data, u%strides, options, outcome)
    end function

    subroutine solve_f32(plan, f, u, options, outcome, stat)
        type(sluice_poisson), intent(in) :: plan
        real(c_float), intent(in), target :: f(..)
        real(c_float), intent(inout), target :: u(..)
        type(sluice_poisson_options), intent(in), optional, target :: options
        type(sluice_poisson_outcome), intent(out), optional :: outcome
        integer, intent(out), optional :: stat
        call settle(solve(plan, field_of(f), field_of(u), options, outcome), stat)
    end subroutine

    subroutine solve_f64(plan, f, u, options, outcome, stat)
        type(sluice_poisson), intent(in) :: plan
        real(c_double), intent(in), target :: f(..)
        real(c_double), intent(inout), target :: u(..)
        type(sluice_poisson_options), intent(in), optional, target :: options
        type(sluice_poisson_outcome), intent(out), optional :: outcome
        integer, intent(out), optional :: stat
        call settle(solve(plan, field_of(f), field_of(u), options, outcome), stat)
    end subroutine

    ! For memory that Fortran did not allocate, such as a card's.
    subroutine solve_addresses(plan, f, u, options, outcome, f_strides, u_strides, stat)
        type(sluice_poisson), intent(in) :: plan
        type(c_ptr), value :: f, u
        type(sluice_poisson_options), intent(in), optional, target :: options
        type(sluice_poisson_outcome), intent(out), optional :: outcome
        class(*), intent(in), optional :: f_strides(:), u_strides(:)
        integer, intent(out), optional :: stat
        call settle(solve(plan, field_at(plan%grid, f, f_strides), &
            field_at(plan%grid, u, u_strides), options, outcome), stat)
    end subroutine

    subroutine sluice_poisson_solve_arrays(plan, f, u, options, outcome, stat)
        type(sluice_poisson), intent(in) :: plan
        type(sluice_array), intent(in) :: f, u
        type(sluice_poisson_options), intent(in), optional, target :: options
        type(sluice_poisson_outcome), intent(out), optional :: outcome
        integer, intent(out), optional :: stat
        integer(c_int) :: status
        status = check_plan(plan)
        if (status == SLUICE_OK) status = c_solve_arrays(plan%handle, f, u, options, outcome)
        call settle(status, stat)
    end subroutine
end module
