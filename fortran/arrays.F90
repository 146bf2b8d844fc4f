! <sluice/array.h>. Axes are in Fortran's order, and count from 1.
module sluice_arrays
    use sluice_contexts
    use sluice_conversions
    use sluice_errors
    implicit none
    private
    public :: sluice_type_size, sluice_section, sluice_extent_of, sluice_array_wrap, &
        sluice_array_scratch, sluice_array_view, sluice_array_destroy, sluice_array_extent, &
        sluice_array_overlaps, sluice_array_same, sluice_array_granule, sluice_array_inner_axis, &
        sluice_array_stride, sluice_array_is_writable, sluice_array_acquire, &
        sluice_array_release, sluice_array_keep_to_triangle, sluice_array_watch, sluice_array_fold, &
        sluice_array_expect_flush

    integer(c_int), parameter, public :: SLUICE_MAX_RANK = 5
    integer(c_int), parameter, public :: SLUICE_F32 = 0, SLUICE_F64 = 1, SLUICE_C64 = 2, &
        SLUICE_C128 = 3, SLUICE_U8 = 4, SLUICE_I32 = 5, SLUICE_I64 = 6
    integer(c_int), parameter, public :: SLUICE_READ = 1, SLUICE_WRITE = 2, SLUICE_READ_WRITE = 3, &
        SLUICE_ACCUMULATE = 4, SLUICE_MEMO = 8

    type, bind(c), public :: sluice_array
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(c), public :: sluice_hold
        type(c_ptr) :: handle = c_null_ptr
    end type

    ! The elements lo + 1 to hi on each axis. Make one with sluice_section.
    type, bind(c), public :: sluice_box
        integer(c_int64_t) :: lo(SLUICE_MAX_RANK) = 0, hi(SLUICE_MAX_RANK) = 0
    end type

    type, bind(c), public :: sluice_extent
        integer(c_int) :: type, rank
        integer(c_int64_t) :: shape(SLUICE_MAX_RANK) = 0
    end type

    ! Its element i on an axis is the array's element origin + i. See sluice_tile_pointer.
    type, bind(c), public :: sluice_tile
        type(c_ptr) :: data
        integer(c_int) :: type, rank
        integer(c_int64_t), dimension(SLUICE_MAX_RANK) :: shape, strides, origin
        complex(c_double_complex) :: beta
    end type

    interface sluice_array_wrap
        module procedure wrap_address
    end interface

    interface
        integer(c_int64_t) function sluice_type_size(type) bind(c)
            import
            integer(c_int), value :: type
        end function

        logical(c_bool) function sluice_array_overlaps(first, second) bind(c)
            import
            type(sluice_array), value :: first, second
        end function

        logical(c_bool) function sluice_array_same(first, second) bind(c)
            import
            type(sluice_array), value :: first, second
        end function

        logical(c_bool) function sluice_array_is_writable(array) bind(c)
            import
            type(sluice_array), value :: array
        end function

        subroutine sluice_array_keep_to_triangle(array, lower) bind(c)
            import
            type(sluice_array), value :: array
            logical(c_bool), value :: lower
        end subroutine

        ! `changed` is the C_LOC of a LOGICAL(C_BOOL).
        subroutine sluice_array_watch(array, changed) bind(c)
            import
            type(sluice_array), value :: array
            type(c_ptr), value :: changed
        end subroutine

        subroutine sluice_array_expect_flush(array) bind(c)
            import
            type(sluice_array), value :: array
        end subroutine

        subroutine sluice_array_release(hold) bind(c)
            import
            type(sluice_hold), value :: hold
        end subroutine

        integer(c_int) function c_wrap(context, extent, data, strides, access, array) &
            bind(c, name='sluice_array_wrap')
            import
            type(sluice_context), value :: context
            type(sluice_extent), intent(in) :: extent
            type(c_ptr), value :: data
            integer(c_int64_t), intent(in) :: strides(*)
            integer(c_int), value :: access
            type(sluice_array), intent(inout) :: array
        end function

        integer(c_int) function c_scratch(context, extent, array) &
            bind(c, name='sluice_array_scratch')
            import
            type(sluice_context), value :: context
            type(sluice_extent), intent(in) :: extent
            type(sluice_array), intent(inout) :: array
        end function

        integer(c_int) function c_view(parent, box, axes, view) bind(c, name='sluice_array_view')
            import
            type(sluice_array), value :: parent
            type(sluice_box), intent(in), optional :: box
            integer(c_int), intent(in), optional :: axes(*)
            type(sluice_array), intent(inout) :: view
        end function

        integer(c_int) function c_fold(line, first, rows, columns, matrix) &
            bind(c, name='sluice_array_fold')
            import
            type(sluice_array), value :: line
            integer(c_int64_t), value :: first, rows, columns
            type(sluice_array), intent(inout) :: matrix
        end function

        integer(c_int) function c_destroy(array) bind(c, name='sluice_array_destroy')
            import
            type(sluice_array), value :: array
        end function

        type(c_ptr) function c_extent(array) bind(c, name='sluice_array_extent')
            import
            type(sluice_array), value :: array
        end function

        integer(c_int64_t) function c_granule(array, axis) bind(c, name='sluice_array_granule')
            import
            type(sluice_array), value :: array
            integer(c_int), value :: axis
        end function

        integer(c_int64_t) function c_stride(array, axis) bind(c, name='sluice_array_stride')
            import
            type(sluice_array), value :: array
            integer(c_int), value :: axis
        end function

        integer(c_int) function c_inner_axis(array) bind(c, name='sluice_array_inner_axis')
            import
            type(sluice_array), value :: array
        end function

        integer(c_int) function c_acquire(array, box, access, tile, hold) &
            bind(c, name='sluice_array_acquire')
            import
            type(sluice_array), value :: array
            type(sluice_box), intent(in), optional :: box
            integer(c_int), value :: access
            type(sluice_tile), intent(out) :: tile
            type(sluice_hold), intent(inout) :: hold
        end function
    end interface

contains

    ! Axes past the last are cut off; C refuses a rank that has them.
    function on_all_axes(numbers)
        class(*), intent(in) :: numbers(:)
        integer(c_int64_t) :: on_all_axes(SLUICE_MAX_RANK)
        on_all_axes = reshape(wholes(numbers), [SLUICE_MAX_RANK], pad=[0_c_int64_t])
    end function

    ! The box (first(1):last(1), first(2):last(2), ...)
    type(sluice_box) function sluice_section(first, last) result(box)
        class(*), intent(in) :: first(:), last(:)
        box = sluice_box(on_all_axes(wholes(first) - 1), on_all_axes(last))
    end function

    type(sluice_extent) function sluice_extent_of(type, shape) result(extent)
        integer(c_int), intent(in) :: type
        class(*), intent(in) :: shape(:)
        extent = sluice_extent(type, size(shape, kind=c_int), on_all_axes(shape))
    end function

    ! For memory that Fortran did not allocate, such as a card's. It is column-major and dense
    ! unless it has `strides`.
    subroutine wrap_address(context, extent, data, access, array, strides, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_extent), intent(in) :: extent
        type(c_ptr), intent(in) :: data
        integer(c_int), intent(in) :: access
        type(sluice_array), intent(out) :: array
        class(*), intent(in), optional :: strides(:)
        integer, intent(out), optional :: stat
        integer(c_int64_t) :: steps(SLUICE_MAX_RANK)
        integer :: axis
        steps = [(product(max(extent%shape(:axis - 1), 1_c_int64_t)), axis=1, SLUICE_MAX_RANK)]
        if (present(strides)) steps = on_all_axes(strides)
        call settle(c_wrap(context, extent, data, steps, access, array), stat)
    end subroutine

    ! C's scratch arrays are row-major, so this is a view of one with its axes reversed.
    subroutine sluice_array_scratch(context, extent, array, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_extent), intent(in) :: extent
        type(sluice_array), intent(out) :: array
        integer, intent(out), optional :: stat
        type(sluice_extent) :: reversed
        type(sluice_array) :: row_major
        integer(c_int) :: rank, axis, status
        rank = min(extent%rank, SLUICE_MAX_RANK)
        reversed = extent
        reversed%shape(:rank) = extent%shape(rank:1:-1)
        status = c_scratch(context, reversed, row_major)
        if (status == SLUICE_OK) then
            status = c_view(row_major, axes=[(rank - axis, axis=1, rank)], view=array)
            call sluice_array_destroy(row_major)
        end if
        call settle(status, stat)
    end subroutine

    subroutine sluice_array_view(parent, view, box, axes, stat)
        type(sluice_array), intent(in) :: parent
        type(sluice_array), intent(out) :: view
        type(sluice_box), intent(in), optional :: box
        class(*), intent(in), optional :: axes(:)
        integer, intent(out), optional :: stat
        if (present(axes)) then
            call settle(c_view(parent, box, int(on_all_axes(axes) - 1, c_int), view), stat)
        else
            call settle(c_view(parent, box, view=view), stat)
        end if
    end subroutine

    ! As reshape(line(first:), [rows, columns]) orders them.
    subroutine sluice_array_fold(line, first, rows, columns, matrix, stat)
        type(sluice_array), intent(in) :: line
        class(*), intent(in) :: first, rows, columns
        type(sluice_array), intent(out) :: matrix
        integer, intent(out), optional :: stat
        type(sluice_array) :: row_major
        integer(c_int) :: status
        status = c_fold(line, whole(first) - 1, whole(columns), whole(rows), row_major)
        if (status == SLUICE_OK) then
            status = c_view(row_major, axes=[1_c_int, 0_c_int], view=matrix)
            call sluice_array_destroy(row_major)
        end if
        call settle(status, stat)
    end subroutine

    subroutine sluice_array_destroy(array, stat)
        type(sluice_array), intent(inout) :: array
        integer, intent(out), optional :: stat
        call settle(c_destroy(array), stat)
        array = sluice_array()
    end subroutine

    type(sluice_extent) function sluice_array_extent(array)
        type(sluice_array), intent(in) :: array
        type(sluice_extent), pointer :: extent
        call c_f_pointer(c_extent(array), extent)
        sluice_array_extent = extent
    end function

    integer(c_int64_t) function sluice_array_granule(array, axis)
        type(sluice_array), intent(in) :: array
        integer, intent(in) :: axis
        sluice_array_granule = c_granule(array, int(axis - 1, c_int))
    end function

    integer(c_int64_t) function sluice_array_stride(array, axis)
        type(sluice_array), intent(in) :: array
        integer, intent(in) :: axis
        sluice_array_stride = c_stride(array, int(axis - 1, c_int))
    end function

    integer function sluice_array_inner_axis(array)
        type(sluice_array), intent(in) :: array
        sluice_array_inner_axis = c_inner_axis(array) + 1
    end function

    subroutine sluice_array_acquire(array, access, hold, tile, box, stat)
        type(sluice_array), intent(in) :: array
        integer(c_int), intent(in) :: access
        type(sluice_hold), intent(out) :: hold
        type(sluice_tile), intent(out), optional :: tile
        type(sluice_box), intent(in), optional :: box
        integer, intent(out), optional :: stat
        type(sluice_tile) :: held
        call settle(c_acquire(array, box, access, held, hold), stat)
        if (present(tile)) tile = held
    end subroutine
end module
