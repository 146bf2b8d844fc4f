! Where a Fortran array or section lies, so that C can work on it in place. None of this is public in
! `sluice_grids`.
module sluice_fields
    use sluice_arrays
    use sluice_conversions
    implicit none
    private
    public :: field, field_of, field_at

    type :: field
        type(sluice_extent) :: extent
        type(c_ptr) :: data = c_null_ptr
        integer(c_int64_t) :: strides(SLUICE_MAX_RANK) = 0
    end type

    interface field_of
        module procedure field_f32, field_f64, field_c64, field_c128
    end interface

contains

    ! Without `strides` it is column-major and dense.
    type(field) function field_at(extent, data, strides) result(found)
        type(sluice_extent), intent(in) :: extent
        type(c_ptr), intent(in) :: data
        class(*), intent(in), optional :: strides(:)
        integer :: axis
        found = field(extent, data, &
            [(product(max(extent%shape(:axis - 1), 1_c_int64_t)), axis=1, SLUICE_MAX_RANK)])
        if (present(strides)) &
            found%strides = reshape(wholes(strides), [SLUICE_MAX_RANK], pad=[0_c_int64_t])
    end function

    ! The indices of the first element and of the next. gfortran counts an expression's from 0.
    subroutine find_corner(found, lower_bounds, first, next)
        type(field), intent(in) :: found
        integer(c_int64_t), intent(in) :: lower_bounds(:)
        integer(c_int64_t), intent(out) :: first(3), next(3)
        first = reshape(lower_bounds, [3], pad=lower_bounds)
        next = first + merge(1, 0, found%extent%shape(:3) > 1)
    end subroutine

    ! `corner` has the address of the first element, and then of its neighbour on each axis.
    subroutine measure(found, corner)
        type(field), intent(inout) :: found
        type(c_ptr), intent(in) :: corner(0:)
        integer(c_int64_t) :: bytes, element, span
        integer :: axis
        found%data = corner(0)
        element = sluice_type_size(found%extent%type)
        span = 1
        do axis = 1, ubound(corner, 1)
            bytes = transfer(corner(axis), 0_c_intptr_t) - transfer(corner(0), 0_c_intptr_t)
            if (found%extent%shape(axis) == 1) bytes = span*element
            ! C refuses the 0 that stands for a part of an element.
            found%strides(axis) = merge(bytes/element, 0_c_int64_t, mod(bytes, element) == 0)
            span = found%strides(axis)*found%extent%shape(axis)
        end do
    end subroutine

#define ELEMENT real(c_float)
#define TYPE_CODE SLUICE_F32
#define FIELD_OF field_f32
#include "fields.inc"

#define ELEMENT real(c_double)
#define TYPE_CODE SLUICE_F64
#define FIELD_OF field_f64
#include "fields.inc"

#define ELEMENT complex(c_float)
#define TYPE_CODE SLUICE_C64
#define FIELD_OF field_c64
#include "fields.inc"

#define ELEMENT complex(c_double)
#define TYPE_CODE SLUICE_C128
#define FIELD_OF field_c128
#include "fields.inc"
end module
