! <sluice/context.h>
module sluice_contexts
    use sluice_conversions
    use sluice_errors
    implicit none
    private
    public :: sluice_settings_default, sluice_settings_set, sluice_settings_read_environment, &
        sluice_settings_share_node, sluice_context_create, sluice_context_destroy, &
        sluice_context_settings, sluice_context_open_cards, sluice_context_trim, &
        sluice_context_bind_thread, sluice_context_cpu_reason

    integer(c_int), parameter, public :: SLUICE_AUTO = -1, SLUICE_MAX_DEVICES = 32, &
        SLUICE_MAX_STREAMS = 32
    integer(c_int), parameter, public :: SLUICE_MATH_AUTO = 0, SLUICE_MATH_NATIVE = 1, &
        SLUICE_MATH_INT8 = 2

    type, bind(c), public :: sluice_context
        type(c_ptr) :: handle = c_null_ptr
    end type

    ! A string that is not allocated has its default.
    type, public :: sluice_settings
        character(:), allocatable :: devices
        integer(c_int64_t) :: device_memory = SLUICE_AUTO, host_memory = SLUICE_AUTO, &
            streams = SLUICE_AUTO, movers = SLUICE_AUTO, threads = SLUICE_AUTO, tile = SLUICE_AUTO
        logical :: reproducible = .false., timeline = .false.
        integer(c_int) :: math = SLUICE_MATH_AUTO
        character(:), allocatable :: trace
        integer(c_int) :: node_ranks = 0, node_rank = 0
        logical :: verify = .false.
    end type

    type, bind(c), public :: c_settings
        type(c_ptr) :: devices
        integer(c_int64_t) :: device_memory, host_memory, streams, movers, threads, tile
        logical(c_bool) :: reproducible, timeline
        integer(c_int) :: math
        type(c_ptr) :: trace
        integer(c_int) :: node_ranks, node_rank
        logical(c_bool) :: verify
    end type

    ! Settings for C, with the strings that they point to.
    type :: lent_settings
        type(c_settings) :: c
        character(:, c_char), allocatable :: devices, trace
    end type

    interface
        subroutine sluice_context_open_cards(context) bind(c)
            import
            type(sluice_context), value :: context
        end subroutine

        subroutine sluice_context_bind_thread(context) bind(c)
            import
            type(sluice_context), value :: context
        end subroutine

        subroutine sluice_context_trim(context) bind(c)
            import
            type(sluice_context), value :: context
        end subroutine

        type(c_settings) function c_default() bind(c, name='sluice_settings_default')
            import
        end function

        integer(c_int) function c_set(settings, name, value) bind(c, name='sluice_settings_set')
            import
            type(c_settings), intent(inout) :: settings
            character(kind=c_char), intent(in) :: name(*)
            type(c_ptr), value :: value
        end function

        subroutine c_share_node(settings) bind(c, name='sluice_settings_share_node')
            import
            type(c_settings), intent(inout) :: settings
        end subroutine

        integer(c_int) function c_read(settings) bind(c, name='sluice_settings_read_environment')
            import
            type(c_settings), intent(inout) :: settings
        end function

        integer(c_int) function c_create(settings, context) bind(c, name='sluice_context_create')
            import
            type(c_settings), intent(in), optional :: settings
            type(sluice_context), intent(inout) :: context
        end function

        integer(c_int) function c_destroy(context) bind(c, name='sluice_context_destroy')
            import
            type(sluice_context), value :: context
        end function

        type(c_ptr) function c_settings_of(context) bind(c, name='sluice_context_settings')
            import
            type(sluice_context), value :: context
        end function

        type(c_ptr) function c_cpu_reason(context) bind(c, name='sluice_context_cpu_reason')
            import
            type(sluice_context), value :: context
        end function
    end interface

contains

    subroutine lend(settings, lent)
        type(sluice_settings), intent(in) :: settings
        type(lent_settings), intent(out), target :: lent
        lent%c = c_default()
        lent%c = c_settings(lent%c%devices, settings%device_memory, settings%host_memory, &
            settings%streams, settings%movers, settings%threads, settings%tile, &
            logical(settings%reproducible, c_bool), logical(settings%timeline, c_bool), &
            settings%math, c_null_ptr, settings%node_ranks, settings%node_rank, &
            logical(settings%verify, c_bool))
        if (allocated(settings%devices)) then
            lent%devices = trim(settings%devices)//c_null_char
            lent%c%devices = c_loc(lent%devices)
        end if
        if (allocated(settings%trace)) then
            lent%trace = trim(settings%trace)//c_null_char
            lent%c%trace = c_loc(lent%trace)
        end if
    end subroutine

    function settings_from(c) result(settings)
        type(c_settings), intent(in) :: c
        type(sluice_settings) :: settings
        settings = sluice_settings(null(), c%device_memory, c%host_memory, c%streams, c%movers, &
            c%threads, c%tile, logical(c%reproducible), logical(c%timeline), c%math, null(), &
            c%node_ranks, c%node_rank, logical(c%verify))
        if (c_associated(c%devices)) call copy_text(c%devices, settings%devices)
        if (c_associated(c%trace)) call copy_text(c%trace, settings%trace)
    end function

    type(sluice_settings) function sluice_settings_default()
        sluice_settings_default = settings_from(c_default())
    end function

    subroutine sluice_settings_set(settings, name, value, stat)
        type(sluice_settings), intent(inout) :: settings
        character(*), intent(in) :: name, value
        integer, intent(out), optional :: stat
        type(lent_settings), target :: lent
        character(len_trim(value) + 1, c_char), target :: text
        text = trim(value)//c_null_char
        call lend(settings, lent)
        call settle(c_set(lent%c, trim(name)//c_null_char, c_loc(text)), stat)
        settings = settings_from(lent%c)
    end subroutine

    subroutine sluice_settings_share_node(settings)
        type(sluice_settings), intent(inout) :: settings
        type(lent_settings), target :: lent
        call lend(settings, lent)
        call c_share_node(lent%c)
        settings = settings_from(lent%c)
    end subroutine

    subroutine sluice_settings_read_environment(settings, stat)
        type(sluice_settings), intent(inout) :: settings
        integer, intent(out), optional :: stat
        type(lent_settings), target :: lent
        call lend(settings, lent)
        call settle(c_read(lent%c), stat)
        settings = settings_from(lent%c)
    end subroutine

    ! Without settings: the defaults plus the environment.
    subroutine sluice_context_create(context, settings, stat)
        type(sluice_context), intent(out) :: context
        type(sluice_settings), intent(in), optional :: settings
        integer, intent(out), optional :: stat
        type(lent_settings), target :: lent
        if (present(settings)) then
            call lend(settings, lent)
            call settle(c_create(lent%c, context), stat)
        else
            call settle(c_create(context=context), stat)
        end if
    end subroutine

    subroutine sluice_context_destroy(context, stat)
        type(sluice_context), intent(inout) :: context
        integer, intent(out), optional :: stat
        call settle(c_destroy(context), stat)
        context = sluice_context()
    end subroutine

    type(sluice_settings) function sluice_context_settings(context)
        type(sluice_context), intent(in) :: context
        type(c_settings), pointer :: c
        call c_f_pointer(c_settings_of(context), c)
        sluice_context_settings = settings_from(c)
    end function

    ! Empty if a card is open or the devices were listed.
    function sluice_context_cpu_reason(context) result(reason)
        type(sluice_context), intent(in) :: context
        character(:), allocatable :: reason
        call copy_text(c_cpu_reason(context), reason)
    end function
end module
