! Settings, arrays, tasks and counters.
module runtime
    use checks
    implicit none
    private
    public :: test_settings, test_arrays, test_tasks

    type :: weights
        real(c_double) :: factor
        integer :: offset
    end type

contains

    subroutine test_settings()
        type(sluice_settings) :: settings, kept
        type(sluice_context) :: context
        type(sluice_device_info) :: device
        integer :: stat
        settings = sluice_settings_default()
        call expect(settings%devices == 'auto' .and. settings%tile == SLUICE_AUTO, 'the defaults')
        call sluice_settings_read_environment(settings)
        call sluice_settings_set(settings, 'devices', 'sim,sim   ')
        call sluice_settings_set(settings, 'device-memory', '3M')
        call sluice_settings_set(settings, 'reproducible', '1')
        call sluice_settings_set(settings, 'math', 'int8')
        call sluice_settings_set(settings, 'colour', 'red', stat)
        call expect_refusal(stat, 'colour')
        settings%streams = 3
        call sluice_context_create(context, settings)
        kept = sluice_context_settings(context)
        call expect(kept%devices == 'sim,sim' .and. kept%device_memory == 3*2**20 .and. &
            kept%reproducible .and. .not. kept%timeline, 'the settings of a context')
        call expect(kept%math == SLUICE_MATH_INT8, 'the math of a context')
        call expect(sluice_device_count(context) == 3, 'the count of devices')
        device = sluice_device_describe(context, 2)
        call expect(device%name == 'sim:1' .and. device%kind == SLUICE_SIM .and. device%computes &
            .and. device%streams == 3 .and. device%budget == 3*2**20, 'the description of a device')
        call expect(sluice_budget_for(context, 2, 1000_c_int64_t) >= 1000, 'a budget')
        call sluice_context_trim(context)
        call sluice_context_destroy(context)
        call sluice_context_destroy(context)
    end subroutine

    subroutine test_arrays(context)
        type(sluice_context), intent(in) :: context
        integer(c_int32_t), target :: cube(5, 6, 7)
        integer(c_int32_t), pointer :: part(:, :, :), flat(:, :)
        real(c_float), allocatable, target :: missing(:)
        type(sluice_array) :: array, view, other
        type(sluice_extent) :: extent
        type(sluice_tile) :: tile
        type(sluice_hold) :: hold
        integer :: i, stat
        cube = reshape([(i, i=1, size(cube))], shape(cube))
        call sluice_array_wrap(context, cube(::2, :, :), SLUICE_READ, array, stat)
        call expect_refusal(stat, 'contiguous')
        call sluice_array_wrap(context, missing, SLUICE_READ, array, stat)
        call expect_refusal(stat, 'not allocated')
        call sluice_array_wrap(context, cube, SLUICE_READ, array)
        call expect(sluice_array_inner_axis(array) == 1, 'the inner axis')
        call expect(sluice_array_stride(array, 3) == 30, 'a stride')
        call expect(sluice_array_granule(array, 3) == 1, 'the granule')
        call expect(logical(.not. sluice_array_is_writable(array)), 'a read-only wrap')

        do i = 3, 5 ! the middle axis has one element, and then more
            call sluice_array_acquire(array, SLUICE_READ, hold, tile, &
                sluice_section([2, 3, 4], [4, i, 6]))
            call sluice_tile_pointer(tile, part)
            call expect(all(shape(part) == [3, i - 2, 3]), 'the shape of a pointer')
            call expect(all(part == cube(2:4, 3:i, 4:6)), 'the elements of a pointer')
            call sluice_array_release(hold)
        end do
        call sluice_tile_pointer(tile, flat, stat)
        call expect_refusal(stat, 'rank')

        call sluice_array_view(array, view, sluice_section([1, 2, 1], [2, 4, 7]), [3, 1, 2])
        extent = sluice_array_extent(view)
        call expect(extent%type == SLUICE_I32 .and. all(extent%shape(:3) == [7, 2, 3]), 'a view')
        call expect(logical(sluice_array_overlaps(array, view)), 'a view overlaps its parent')
        call expect(logical(.not. sluice_array_same(array, view)), 'a view is not its parent')
        call sluice_array_acquire(view, SLUICE_READ, hold, tile)
        call sluice_tile_pointer(tile, part, stat)
        call expect_refusal(stat, 'column-major')
        call sluice_array_release(hold)
        call sluice_array_destroy(view)
        call sluice_array_destroy(array)

        call sluice_array_wrap(context, sluice_extent_of(SLUICE_I32, [2, 3]), c_loc(cube), &
            SLUICE_READ, other, strides=[1, 30])
        call sluice_array_acquire(other, SLUICE_READ, hold, tile)
        call sluice_tile_pointer(tile, flat)
        call expect(all(flat == cube(:2, 1, :3)), 'an address with strides')
        call sluice_array_release(hold)
        call sluice_array_destroy(other)

        call sluice_array_wrap(context, cube(:, 1, 1), SLUICE_READ, array)
        call sluice_array_fold(array, 2, 3, 1, other)
        call sluice_array_acquire(other, SLUICE_READ, hold, tile)
        call sluice_tile_pointer(tile, flat)
        call expect(all(shape(flat) == [3, 1]) .and. all(flat(:, 1) == [2, 3, 4]), 'a fold')
        call sluice_array_release(hold)
        call sluice_array_destroy(other)
        call sluice_array_destroy(array)
    end subroutine

    ! to = factor * from + offset + the number of its column in the array
    integer(c_int) function scale_tile(call) bind(c) result(status)
        type(sluice_call), intent(in) :: call
        type(sluice_tile) :: tile
        real(c_double), pointer :: from(:, :), to(:, :)
        type(weights), pointer :: w
        integer :: j
        call c_f_pointer(call%arguments, w)
        tile = sluice_call_tile(call, 2)
        call sluice_tile_pointer(sluice_call_tile(call, 1), from)
        call sluice_tile_pointer(tile, to)
        do j = 1, size(to, 2)
            to(:, j) = w%factor*from(:, j) + w%offset + tile%origin(2) + j
        end do
        status = SLUICE_OK
        if (w%offset < 0) status = sluice_fail(SLUICE_ERROR_INPUT, '100%s negative')
    end function

    subroutine test_tasks(context)
        type(sluice_context), intent(in) :: context
        integer, parameter :: rows = 37, columns = 23
        real(c_double), target :: values(rows, columns)
        real(c_double) :: expected(rows, columns)
        type(sluice_operation), save :: scaling
        type(sluice_array) :: array, spare, passing
        type(sluice_sequence) :: sequence
        type(sluice_context) :: owner
        type(sluice_tile_estimate) :: estimate
        integer :: j, stat
        call random_number(values)
        expected = values
        do j = 1, columns
            expected(:, j) = 0.5*(2*values(:, j) + 3 + j) + 7 + j
        end do
        scaling = sluice_operation_of('scale', cpu=scale_tile)
        call sluice_expect_work(context, scaling, sluice_cost(flops=1e3))
        call expect(sluice_estimate_task(context, 0, scaling, sluice_cost(1e9)) > &
            sluice_estimate_task(context, 0, scaling, sluice_cost(1e3)), 'the estimate of a task')
        call sluice_array_wrap(context, values, SLUICE_READ_WRITE, array)
        estimate = sluice_estimate_tile(array, 0, [4, 4], dense=.true.)
        call expect(estimate%bytes >= 16*sluice_type_size(SLUICE_F64), 'the estimate of a tile')
        call sluice_array_scratch(context, sluice_array_extent(array), spare)
        call sluice_sequence_create(context, sequence)
        owner = sluice_sequence_context(sequence)
        call expect(c_associated(owner%handle, context%handle), 'the context of a sequence')

        call sluice_sequence_use_streams(sequence, 2)
        call submit_pass(array, spare, 10, weights(2, 3))
        call sluice_group_begin(sequence, SLUICE_ANY_DEVICE)
        call submit_pass(spare, array, 20, weights(0.5, 7))
        call sluice_group_end(sequence)
        call sluice_spill(sequence, spare)
        call sluice_discard(sequence, spare)
        call sluice_flush(sequence, array, sluice_section([1, 1], [rows, 5]))
        call sluice_evict(sequence, array, sluice_section([1, 6], [rows, columns]))
        call sluice_sequence_wait(sequence)
        call expect(maxval(abs(values - expected)) < 1e-12, 'the result of two passes')
        call check_monitor(context, 4*3 + 2*2)

        expected = values
        call sluice_sequence_look_ahead(sequence, 0.5d0)
        call sluice_sequence_scratch(sequence, sluice_array_extent(array), passing)
        call sluice_copy_async(sequence, 'N', array, passing)
        call submit_pass(spare, array, 20, weights(0, 0))
        call sluice_copy_async(sequence, 'N', passing, array)
        call sluice_flush(sequence, array)
        call sluice_sequence_wait(sequence)
        call expect(maxval(abs(values - expected)) <= 0, 'a copy through the scratch of a sequence')

        call sluice_submit(sequence, scaling, operands(array, spare, [1, 1], [2, 2]), &
            sluice_cost(), weights(1, -1), stat=stat)
        call sluice_sequence_wait(sequence, stat)
        call expect_refusal(stat, '100%s negative')
        call sluice_sequence_destroy(sequence, stat)
        call sluice_sequence_create(context, sequence)
        call sluice_sequence_report(sequence, sluice_fail(SLUICE_ERROR_INPUT, 'reported'), stat)
        call sluice_sequence_destroy(sequence, stat)
        call expect_refusal(stat, 'reported')
        call sluice_array_destroy(spare, stat)
        call sluice_array_destroy(array)

    contains

        function operands(from, to, first, last)
            type(sluice_array), intent(in) :: from, to
            integer, intent(in) :: first(2), last(2)
            type(sluice_operand) :: operands(2)
            operands = [sluice_operand(from, sluice_section(first, last), SLUICE_READ), &
                sluice_operand(to, sluice_section(first, last), SLUICE_WRITE)]
        end function

        subroutine submit_pass(from, to, edge, w)
            type(sluice_array), intent(in) :: from, to
            integer, intent(in) :: edge
            type(weights), intent(in) :: w
            integer :: top, left
            do left = 1, columns, edge
                do top = 1, rows, edge
                    call sluice_submit(sequence, scaling, operands(from, to, [top, left], &
                        min([top, left] + edge - 1, [rows, columns])), sluice_cost(flops=100), w, 1)
                end do
            end do
        end subroutine
    end subroutine

    subroutine check_monitor(context, tasks)
        type(sluice_context), intent(in) :: context
        integer, intent(in) :: tasks
        type(sluice_totals) :: totals
        type(sluice_timeline) :: timeline
        integer :: i
        totals = sluice_context_totals(context)
        call expect(totals%tasks == tasks .and. nint(totals%flops) == 100*tasks, 'the totals')
        call sluice_timeline_copy(context, timeline)
        call expect(count([(timeline%spans(i)%name == 'scale' .and. &
            timeline%spans(i)%kind == SLUICE_SPAN_TASK, i=1, size(timeline%spans))]) == tasks, &
            'the timeline')
        call sluice_context_reset_counters(context)
        call sluice_timeline_copy(context, timeline)
        call expect(size(timeline%spans) == 0, 'an empty timeline')
        call expect(sluice_seconds() > 0, 'the clock')
    end subroutine
end module
