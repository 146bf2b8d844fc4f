module checks
    use, intrinsic :: iso_c_binding
    use sluice
    implicit none
    integer :: failures = 0

contains

    ! Gives the program's first argument, and skips the tests if that names a missing card.
    subroutine start_tests(devices)
        character(*), intent(out) :: devices
        type(sluice_context) :: context
        character(:), allocatable :: reason
        call get_command_argument(1, devices)
        call random_init(repeatable=.true., image_distinct=.false.)
        if (index(devices, 'cuda') == 0) return
        call sluice_context_create(context, sluice_settings())
        call sluice_context_open_cards(context)
        reason = sluice_context_cpu_reason(context)
        call sluice_context_destroy(context)
        if (reason == '') return
        print '(2a)', 'skipped: ', reason
        stop 77
    end subroutine

    subroutine finish_tests()
        if (failures > 0) error stop 1
        print '(2a)', 'passed with Sluice ', sluice_version()
    end subroutine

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
