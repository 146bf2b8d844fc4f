! Transforms of Fortran's arrays and sections, against the sums that define them.
program test_fortran_fft
    use checks
    use sluice_grids
    implicit none
    integer, parameter :: nx = 7, ny = 4, nz = 6, half = 4
    character(64) :: devices
    type(sluice_context) :: context
    real(c_double), target :: x(nx, ny, nz)
    complex(c_double), target :: z(nx, ny, nz)

    call start_tests(devices)
    call sluice_context_create(context, sluice_settings(devices=devices))
    call random_number(x)
    z = reshape(random_matrix(nx*ny, nz), shape(z))
    call complex_transforms()
    call real_transforms_halve_the_first_axis()
    call sections_keep_their_surroundings()
    call single_precision()
    call addresses_and_arrays()
    call refusals()
    call sluice_context_destroy(context)
    call finish_tests()

contains

    function defined(values) result(spectrum)
        complex(c_double), intent(in) :: values(:, :, :)
        complex(c_double), allocatable :: spectrum(:, :, :)
        real(c_double), parameter :: two_pi = 8*atan(1d0)
        integer :: n(3), i, j, k, p, q, r
        n = shape(values)
        allocate (spectrum(n(1), n(2), n(3)), source=(0d0, 0d0))
        do concurrent(i=1:n(1), j=1:n(2), k=1:n(3))
            spectrum(i, j, k) = sum([(((values(p, q, r)*exp((0, -1)*two_pi* &
                sum(([i, j, k] - 1d0)*([p, q, r] - 1)/n)), p=1, n(1)), q=1, n(2)), r=1, n(3))])
        end do
    end function

    function half_spectrum()
        complex(c_double) :: half_spectrum(half, ny, nz), whole(nx, ny, nz)
        whole = defined(cmplx(x, kind=c_double))
        half_spectrum = whole(:half, :, :)
    end function

    subroutine complex_transforms()
        complex(c_double) :: w(nx, ny, nz)
        call sluice_fft(context, SLUICE_FORWARD, z, w)
        call expect(all(abs(w - defined(z)) < 1d-11), 'a complex transform')
        call sluice_fft(context, SLUICE_INVERSE, w)
        call expect(all(abs(w - z) < 1d-13), 'an inverse in place')
        call sluice_fft(context, SLUICE_FORWARD, z(:, :, 2), w(:, :, 1))
        call expect(all(abs(w(:, :, 1:1) - defined(z(:, :, 2:2))) < 1d-11), 'two axes')
        call sluice_fft(context, SLUICE_FORWARD, z(3, 2, :), w(1, 1, :))
        call expect(all(abs(w(1:1, 1:1, :) - defined(z(3:3, 2:2, :))) < 1d-11), 'one axis')
        call sluice_fft(context, SLUICE_FORWARD, z(2:2, :, :), w(5:5, :, :))
        call expect(all(abs(w(5:5, :, :) - defined(z(2:2, :, :))) < 1d-11), 'an axis of one')
    end subroutine

    subroutine real_transforms_halve_the_first_axis()
        complex(c_double) :: w(half, ny, nz), whole(nx, ny, nz)
        real(c_double) :: back(nx, ny, nz)
        call sluice_fft(context, SLUICE_FORWARD, x, w)
        call expect(all(abs(w - half_spectrum()) < 1d-11), 'a half spectrum')
        call sluice_fft(context, SLUICE_INVERSE, w, back)
        call expect(all(abs(back - x) < 1d-13), 'back from a half spectrum')
        call sluice_fft(context, SLUICE_FORWARD, x, whole)
        call expect(all(abs(whole - defined(cmplx(x, kind=c_double))) < 1d-11), 'a whole spectrum')
    end subroutine

    subroutine sections_keep_their_surroundings()
        real(c_double) :: padded(0:nx + 1, -1:ny + 2, 0:nz + 1)
        complex(c_double) :: w(2*half, 0:ny, nz)
        padded = 9
        padded(1:nx, 1:ny, 1:nz) = x
        w = 9
        call sluice_fft(context, SLUICE_FORWARD, padded(1:nx, 1:ny, 1:nz), w(::2, 1:, :))
        call expect(all(abs(w(::2, 1:, :) - half_spectrum()) < 1d-11), 'between sections')
        w(::2, 1:, :) = 9
        call expect(all(w == 9), 'the cells around a section')
    end subroutine

    subroutine single_precision()
        complex(c_float) :: w(half, ny, nz), whole(nx, ny, nz)
        real(c_float) :: back(nx, ny, nz)
        call sluice_fft(context, SLUICE_FORWARD, real(x, c_float), w)
        call expect(all(abs(w - half_spectrum()) < 1d-4), 'a half spectrum in f32')
        call sluice_fft(context, SLUICE_INVERSE, w, back)
        call expect(all(abs(back - x) < 1d-5), 'back in f32')
        call sluice_fft(context, SLUICE_FORWARD, cmplx(z, kind=c_float), whole)
        call expect(all(abs(whole - defined(z)) < 1d-4), 'a complex transform in f32')
        call sluice_fft(context, SLUICE_INVERSE, whole)
        call expect(all(abs(whole - z) < 1d-5), 'in place in f32')
    end subroutine

    subroutine addresses_and_arrays()
        complex(c_double), target :: w(half, ny, nz), padded(half + 1, ny, nz)
        type(sluice_array) :: in, out
        call sluice_fft(context, SLUICE_FORWARD, sluice_extent_of(SLUICE_F64, shape(x)), c_loc(x), &
            sluice_extent_of(SLUICE_C128, shape(w)), c_loc(padded), &
            out_strides=[1, half + 1, (half + 1)*ny])
        call expect(all(abs(padded(:half, :, :) - half_spectrum()) < 1d-11), 'on addresses')
        call sluice_array_wrap(context, x, SLUICE_READ, in)
        call sluice_array_wrap(context, w, SLUICE_READ_WRITE, out)
        call sluice_fft_arrays(context, SLUICE_FORWARD, in, out)
        call sluice_array_destroy(out)
        call sluice_array_destroy(in)
        call expect(all(abs(w - half_spectrum()) < 1d-11), 'on arrays')
    end subroutine

    subroutine refusals()
        complex(c_double) :: last_halved(nx, ny, nz/2 + 1), four_axes(2, 2, 2, 2)
        integer :: stat
        four_axes = 0
        call sluice_fft(context, SLUICE_FORWARD, x, last_halved, stat)
        call expect(stat == SLUICE_ERROR_INPUT, 'a halved last axis is refused')
        call sluice_fft(context, SLUICE_FORWARD, four_axes, stat)
        call expect_refusal(stat, '1 to 3 axes')
        call sluice_fft(context, SLUICE_FORWARD, z(nx:1:-1, :, :), stat)
        call expect_refusal(stat, 'stride')
    end subroutine
end program
