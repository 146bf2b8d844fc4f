! Fortran arrays as Sluice's, and tiles as Fortran pointers, for every type of element.
module sluice_elements
    use sluice_arrays
    use sluice_contexts
    use sluice_conversions
    use sluice_errors
    implicit none
    private
    public :: sluice_array_wrap, sluice_tile_pointer

    interface sluice_array_wrap
        module procedure wrap_f32, wrap_f64, wrap_c64, wrap_c128, wrap_u8, wrap_i32, wrap_i64
    end interface

    interface sluice_tile_pointer
        module procedure point_f32, point_f64, point_c64, point_c128, point_u8, point_i32, point_i64
    end interface

contains

    ! Finds the shape of a dense column-major array that has the tile as its first corner.
    integer(c_int) function enclose(tile, type, rank, outer) result(status)
        type(sluice_tile), intent(in) :: tile
        integer(c_int), intent(in) :: type
        integer, intent(in) :: rank
        integer(c_int64_t), intent(out) :: outer(SLUICE_MAX_RANK)
        integer(c_int64_t) :: step
        integer :: axis, previous
        logical :: fits
        outer = tile%shape
        if (tile%type /= type .or. tile%rank /= rank) then
            status = sluice_fail(SLUICE_ERROR_INPUT, 'pointer and tile differ in type or rank')
            return
        end if
        fits = tile%shape(1) <= 1 .or. tile%strides(1) == 1
        previous = 1
        step = 1
        do axis = 2, rank
            if (tile%shape(axis) <= 1 .or. .not. fits) cycle ! one element has no use for a stride
            outer(previous) = tile%strides(axis)/step
            fits = mod(tile%strides(axis), step) == 0 .and. outer(previous) >= tile%shape(previous)
            previous = axis
            step = tile%strides(axis)
        end do
        status = SLUICE_OK
        if (.not. fits) status = sluice_fail(SLUICE_ERROR_INPUT, &
            'the tile is not column-major: use its data and strides instead of a pointer')
    end function

#define ELEMENT real(c_float)
#define TYPE_CODE SLUICE_F32
#define WRAP wrap_f32
#define POINT point_f32
#include "elements.inc"

#define ELEMENT real(c_double)
#define TYPE_CODE SLUICE_F64
#define WRAP wrap_f64
#define POINT point_f64
#include "elements.inc"

#define ELEMENT complex(c_float)
#define TYPE_CODE SLUICE_C64
#define WRAP wrap_c64
#define POINT point_c64
#include "elements.inc"

#define ELEMENT complex(c_double)
#define TYPE_CODE SLUICE_C128
#define WRAP wrap_c128
#define POINT point_c128
#include "elements.inc"

#define ELEMENT integer(c_int8_t)
#define TYPE_CODE SLUICE_U8
#define WRAP wrap_u8
#define POINT point_u8
#include "elements.inc"

#define ELEMENT integer(c_int32_t)
#define TYPE_CODE SLUICE_I32
#define WRAP wrap_i32
#define POINT point_i32
#include "elements.inc"

#define ELEMENT integer(c_int64_t)
#define TYPE_CODE SLUICE_I64
#define WRAP wrap_i64
#define POINT point_i64
#include "elements.inc"
end module
