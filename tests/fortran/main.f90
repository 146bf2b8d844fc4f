! The Fortran module, on the devices of the first argument.
program test_fortran
    use algebra
    use checks
    use runtime
    implicit none
    character(64) :: devices
    type(sluice_context) :: context

    call get_command_argument(1, devices)
    if (index(devices, 'cuda') > 0) call require_card()
    call random_init(repeatable=.true., image_distinct=.false.)
    call test_settings()
    call sluice_context_create(context, sluice_settings(devices=devices, tile=16, timeline=.true.))
    call test_tasks(context)
    call test_arrays(context)
    call test_algebra(context)
    call sluice_context_destroy(context)
    if (failures > 0) error stop 1
    print '(2a)', 'passed with Sluice ', sluice_version()

contains

    subroutine require_card()
        character(:), allocatable :: reason
        call sluice_context_create(context, sluice_settings())
        call sluice_context_open_cards(context)
        reason = sluice_context_cpu_reason(context)
        call sluice_context_destroy(context)
        if (reason == '') return
        print '(2a)', 'skipped: ', reason
        stop 77
    end subroutine
end program
