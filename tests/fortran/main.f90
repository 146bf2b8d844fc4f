! The Fortran module, on the devices of the first argument.
program test_fortran
    use algebra
    use checks
    use runtime
    implicit none
    character(64) :: devices
    type(sluice_context) :: context

    call start_tests(devices)
    call test_settings()
    call sluice_context_create(context, sluice_settings(devices=devices, tile=16, timeline=.true.))
    call test_tasks(context)
    call test_arrays(context)
    call test_algebra(context)
    call sluice_context_destroy(context)
    call finish_tests()
end program
