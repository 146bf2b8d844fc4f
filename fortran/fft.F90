! <sluice/fft.h>. C gets the axes reversed, so that a real transform halves the first, as FFTW's does.
module sluice_transforms
    use sluice_arrays
    use sluice_contexts
    use sluice_conversions
    use sluice_errors
    use sluice_fields
    use sluice_rank_sets
    implicit none
    private
    public :: sluice_fft, sluice_fft_arrays, sluice_fft_on_ranks, sluice_fft_spreads

    integer(c_int), parameter, public :: SLUICE_FORWARD = 0, SLUICE_INVERSE = 1

    interface sluice_fft
        module procedure fft_addresses, fft_c64, fft_c128, fft_c64_c64, fft_f32_c64, fft_c64_f32, &
            fft_c128_c128, fft_f64_c128, fft_c128_f64
    end interface

    interface
        integer(c_int) function c_fft(context, direction, in_extent, in, in_strides, out_extent, &
            out, out_strides) bind(c, name='sluice_fft')
            import
            type(sluice_context), value :: context
            integer(c_int), value :: direction
            type(sluice_extent), intent(in) :: in_extent, out_extent
            type(c_ptr), value :: in, out
            integer(c_int64_t), intent(in) :: in_strides(*), out_strides(*)
        end function

        integer(c_int) function c_fft_on_ranks(context, ranks, direction, in, out) &
            bind(c, name='sluice_fft_on_ranks')
            import
            type(sluice_context), value :: context
            type(sluice_ranks), value :: ranks
            integer(c_int), value :: direction
            type(sluice_array), value :: in, out
        end function

        logical(c_bool) function c_spreads(signal) bind(c, name='sluice_fft_spreads')
            import
            type(sluice_extent), intent(in) :: signal
        end function
    end interface

contains

    type(field) function reversed(given)
        type(field), intent(in) :: given
        integer :: rank
        rank = min(given%extent%rank, SLUICE_MAX_RANK)
        reversed = given
        reversed%extent%shape(:rank) = given%extent%shape(rank:1:-1)
        reversed%strides(:rank) = given%strides(rank:1:-1)
    end function

    integer(c_int) function transform(context, direction, in, out) result(status)
        type(sluice_context), intent(in) :: context
        integer(c_int), intent(in) :: direction
        type(field), intent(in), target :: in, out
        type(field) :: from, to
        if (any([in%extent%rank, out%extent%rank] < 1) .or. &
            any([in%extent%rank, out%extent%rank] > 3)) then
            status = sluice_fail(SLUICE_ERROR_INPUT, 'a transform has 1 to 3 axes')
            return
        end if
        from = reversed(in)
        to = reversed(out)
        status = c_fft(context, direction, from%extent, from%data, from%strides, to%extent, &
            to%data, to%strides)
    end function

    ! For memory that Fortran did not allocate, such as a card's.
    subroutine fft_addresses(context, direction, in_extent, in, out_extent, out, in_strides, &
        out_strides, stat)
        type(sluice_context), intent(in) :: context
        integer(c_int), intent(in) :: direction
        type(sluice_extent), intent(in) :: in_extent, out_extent
        type(c_ptr), value :: in, out
        class(*), intent(in), optional :: in_strides(:), out_strides(:)
        integer, intent(out), optional :: stat
        call settle(transform(context, direction, field_at(in_extent, in, in_strides), &
            field_at(out_extent, out, out_strides)), stat)
    end subroutine

    subroutine view_reversed(array, view, status)
        type(sluice_array), intent(in) :: array
        type(sluice_array), intent(out) :: view
        integer, intent(out) :: status
        type(sluice_extent) :: extent
        integer :: axis
        extent = sluice_array_extent(array)
        call sluice_array_view(array, view, axes=[(axis, axis=extent%rank, 1, -1)], stat=status)
    end subroutine

    logical function sluice_fft_spreads(signal)
        type(sluice_extent), intent(in) :: signal
        type(field) :: turned
        turned = reversed(field(signal))
        sluice_fft_spreads = c_spreads(turned%extent)
    end function

    subroutine sluice_fft_arrays(context, direction, in, out, stat)
        type(sluice_context), intent(in) :: context
        integer(c_int), intent(in) :: direction
        type(sluice_array), intent(in) :: in, out
        integer, intent(out), optional :: stat
        call sluice_fft_on_ranks(context, sluice_ranks(), direction, in, out, stat)
    end subroutine

    subroutine sluice_fft_on_ranks(context, ranks, direction, in, out, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_ranks), intent(in) :: ranks
        integer(c_int), intent(in) :: direction
        type(sluice_array), intent(in) :: in, out
        integer, intent(out), optional :: stat
        type(sluice_array) :: from, to
        integer :: status
        call view_reversed(in, from, status)
        if (status == SLUICE_OK) call view_reversed(out, to, status)
        status = agreed(ranks, status)
        if (status == SLUICE_OK) status = c_fft_on_ranks(context, ranks, direction, from, to)
        call sluice_array_destroy(to)
        call sluice_array_destroy(from)
        call settle(int(status, c_int), stat)
    end subroutine

#define PRECISION c_float
#define IN_PLACE fft_c64
#define COMPLEX_TO_COMPLEX fft_c64_c64
#define REAL_TO_COMPLEX fft_f32_c64
#define COMPLEX_TO_REAL fft_c64_f32
#include "fft.inc"

#define PRECISION c_double
#define IN_PLACE fft_c128
#define COMPLEX_TO_COMPLEX fft_c128_c128
#define REAL_TO_COMPLEX fft_f64_c128
#define COMPLEX_TO_REAL fft_c128_f64
#include "fft.inc"
end module
