module checks
    use, intrinsic :: iso_c_binding
    use sluice
    implicit none
    integer :: failures = 0

contains

    subroutine expect(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        if (condition) return
        failures = failures + 1
        print '(2a)', 'failed: ', what
    end subroutine

    subroutine expect_refusal(stat, words)
        integer, intent(in) :: stat
        character(*), intent(in) :: words
        character(:), allocatable :: message
        message = sluice_last_error()
        call expect(stat == SLUICE_ERROR_INPUT .and. index(message, words) > 0, &
            'a refusal with "'//words//'", not "'//message//'"')
    end subroutine

    function random_matrix(rows, columns) result(matrix)
        integer, intent(in) :: rows, columns
        complex(c_double) :: matrix(rows, columns)
        real(c_double) :: parts(rows, columns, 2)
        call random_number(parts)
        matrix = cmplx(parts(:, :, 1) - 0.5, parts(:, :, 2) - 0.5, c_double)
    end function
end module
