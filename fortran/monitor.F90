! <sluice/monitor.h> and <sluice/estimate.h>. Devices keep C's numbers: the CPU is 0.
module sluice_monitor
    use sluice_arrays
    use sluice_contexts
    use sluice_conversions
    use sluice_errors
    use sluice_tasks
    implicit none
    private
    public :: sluice_device_count, sluice_device_describe, sluice_context_totals, &
        sluice_context_reset_counters, sluice_timeline_copy, sluice_seconds, sluice_expect_work, &
        sluice_estimate_task, sluice_estimate_tile, sluice_budget_for

    integer(c_int), parameter, public :: SLUICE_CPU = 0, SLUICE_CUDA = 1, SLUICE_SIM = 2
    integer(c_int), parameter, public :: SLUICE_SPAN_TASK = 0, SLUICE_SPAN_UPLOAD = 1, &
        SLUICE_SPAN_DOWNLOAD = 2, SLUICE_SPAN_COPY = 3, SLUICE_SPAN_READ = 4, &
        SLUICE_SPAN_WRITE = 5, SLUICE_MAX_SPANS = 500000

    type, bind(c), public :: sluice_counters
        integer(c_int64_t) :: tasks, bytes_to_device, bytes_from_device, peak_bytes
        real(c_double) :: flops, busy_seconds, int8_flops
        integer(c_int64_t) :: checks, corrections
    end type

    type, public :: sluice_device_info
        character(24) :: name
        character(128) :: model
        integer(c_int) :: kind
        logical(c_bool) :: computes, lost
        integer(c_int64_t) :: total_memory, budget, tile_room, held
        integer(c_int) :: streams, movers, cores, numa_node
        type(sluice_counters) :: counters
    end type

    type, bind(c), public :: sluice_totals
        integer(c_int64_t) :: tasks, bytes_to_device, bytes_from_device, peak_device_bytes, &
            peak_host_bytes, bytes_read, bytes_written
        real(c_double) :: flops, int8_flops
        integer(c_int64_t) :: checks, corrections
    end type

    type, public :: sluice_span
        character(:), allocatable :: lane, name
        integer(c_int) :: kind, device
        real(c_double) :: start, end
        integer(c_int64_t) :: bytes
    end type

    type, public :: sluice_timeline
        type(sluice_span), allocatable :: spans(:)
        integer(c_int64_t) :: dropped = 0
    end type

    type, bind(c), public :: sluice_tile_estimate
        integer(c_int64_t) :: bytes
        real(c_double) :: fetch_seconds, flush_seconds
    end type

    type, bind(c), public :: c_device_info
        character(kind=c_char) :: name(24), model(128)
        integer(c_int) :: kind
        logical(c_bool) :: computes, lost
        integer(c_int64_t) :: total_memory, budget, tile_room, held
        integer(c_int) :: streams, movers, cores, numa_node
        type(sluice_counters) :: counters
    end type

    type, bind(c), public :: c_span
        type(c_ptr) :: lane, name
        integer(c_int) :: kind, device
        real(c_double) :: start, end
        integer(c_int64_t) :: bytes
    end type

    type, bind(c), public :: c_timeline
        type(c_ptr) :: spans = c_null_ptr
        integer(c_int64_t) :: count = 0, dropped = 0
    end type

    interface
        integer(c_int) function sluice_device_count(context) bind(c)
            import
            type(sluice_context), value :: context
        end function

        type(sluice_totals) function sluice_context_totals(context) bind(c)
            import
            type(sluice_context), value :: context
        end function

        subroutine sluice_context_reset_counters(context) bind(c)
            import
            type(sluice_context), value :: context
        end subroutine

        real(c_double) function sluice_seconds() bind(c)
            import
        end function

        subroutine sluice_expect_work(context, operation, cost) bind(c)
            import
            type(sluice_context), value :: context
            type(sluice_operation), value :: operation
            type(sluice_cost), intent(in) :: cost
        end subroutine

        real(c_double) function sluice_estimate_task(context, device_index, operation, cost) &
            bind(c)
            import
            type(sluice_context), value :: context
            integer(c_int), value :: device_index
            type(sluice_operation), value :: operation
            type(sluice_cost), intent(in) :: cost
        end function

        integer(c_int64_t) function sluice_budget_for(context, device_index, tile_room) bind(c)
            import
            type(sluice_context), value :: context
            integer(c_int), value :: device_index
            integer(c_int64_t), value :: tile_room
        end function

        type(sluice_tile_estimate) function c_estimate_tile(array, device_index, shape, dense) &
            bind(c, name='sluice_estimate_tile')
            import
            type(sluice_array), value :: array
            integer(c_int), value :: device_index
            integer(c_int64_t), intent(in) :: shape(*)
            logical(c_bool), value :: dense
        end function

        type(c_device_info) function c_describe(context, device_index) &
            bind(c, name='sluice_device_describe')
            import
            type(sluice_context), value :: context
            integer(c_int), value :: device_index
        end function

        integer(c_int) function c_timeline_copy(context, timeline) &
            bind(c, name='sluice_timeline_copy')
            import
            type(sluice_context), value :: context
            type(c_timeline), intent(inout) :: timeline
        end function

        subroutine c_free(memory) bind(c, name='free')
            import
            type(c_ptr), value :: memory
        end subroutine
    end interface

contains

    type(sluice_tile_estimate) function sluice_estimate_tile(array, device_index, shape, dense)
        type(sluice_array), intent(in) :: array
        integer(c_int), intent(in) :: device_index
        class(*), intent(in) :: shape(:)
        logical, intent(in) :: dense
        type(sluice_extent) :: extent
        extent = sluice_extent_of(SLUICE_U8, shape)
        sluice_estimate_tile = c_estimate_tile(array, device_index, extent%shape, &
            logical(dense, c_bool))
    end function

    type(sluice_device_info) function sluice_device_describe(context, device_index) result(info)
        type(sluice_context), intent(in) :: context
        integer(c_int), intent(in) :: device_index
        type(c_device_info) :: c
        c = c_describe(context, device_index)
        info = sluice_device_info('', '', c%kind, c%computes, c%lost, c%total_memory, &
            c%budget, c%tile_room, c%held, c%streams, c%movers, c%cores, c%numa_node, c%counters)
        info%name = transfer(c%name, info%name)
        info%name(index(info%name, c_null_char):) = ''
        info%model = transfer(c%model, info%model)
        info%model(index(info%model, c_null_char):) = ''
    end function

    subroutine sluice_timeline_copy(context, timeline, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_timeline), intent(out) :: timeline
        integer, intent(out), optional :: stat
        type(c_timeline) :: copy
        type(c_span), pointer :: spans(:)
        integer(c_int64_t) :: i
        call settle(c_timeline_copy(context, copy), stat)
        allocate (timeline%spans(copy%count))
        timeline%dropped = copy%dropped
        if (copy%count > 0) call c_f_pointer(copy%spans, spans, [copy%count])
        do i = 1, copy%count
            associate (c => spans(i), span => timeline%spans(i))
                span = sluice_span(null(), null(), c%kind, c%device, c%start, c%end, c%bytes)
                call copy_text(c%lane, span%lane)
                call copy_text(c%name, span%name)
            end associate
        end do
        call c_free(copy%spans)
    end subroutine
end module
