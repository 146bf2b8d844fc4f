! <sluice/status.h>
module sluice_errors
    use sluice_conversions
    implicit none
    private
    public :: sluice_last_error, sluice_fail, sluice_version, settle

    integer(c_int), parameter, public :: SLUICE_OK = 0, SLUICE_ERROR_INPUT = 1, &
        SLUICE_ERROR_MEMORY = 2, SLUICE_ERROR_DEVICE = 3, SLUICE_ERROR_IO = 4, &
        SLUICE_ERROR_SINGULAR = 5, SLUICE_ERROR_CONVERGENCE = 6

    interface
        type(c_ptr) function c_last_error() bind(c, name='sluice_last_error')
            import
        end function

        type(c_ptr) function c_version() bind(c, name='sluice_version')
            import
        end function

        ! Variadic in C. On x86-64 and AArch64 Linux, pointers are passed alike either way.
        integer(c_int) function c_fail(status, format, text) bind(c, name='sluice_fail')
            import
            integer(c_int), value :: status
            character(kind=c_char), intent(in) :: format(*), text(*)
        end function
    end interface

contains

    function sluice_last_error() result(message)
        character(:), allocatable :: message
        call copy_text(c_last_error(), message)
    end function

    function sluice_version() result(version)
        character(:), allocatable :: version
        call copy_text(c_version(), version)
    end function

    ! Sets the thread's message and returns `status`: how a body fails.
    integer(c_int) function sluice_fail(status, message)
        integer(c_int), intent(in) :: status
        character(*), intent(in) :: message
        sluice_fail = c_fail(status, '%s'//c_null_char, trim(message)//c_null_char)
    end function

    subroutine settle(status, stat)
        integer(c_int), intent(in) :: status
        integer, intent(out), optional :: stat
        character(:), allocatable :: message
        if (present(stat)) then
            stat = status
        else if (status /= SLUICE_OK) then
            call copy_text(c_last_error(), message)
            message = 'sluice: '//message
            error stop message
        end if
    end subroutine
end module
