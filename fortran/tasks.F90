! <sluice/task.h>
module sluice_tasks
    use sluice_arrays
    use sluice_contexts
    use sluice_conversions
    use sluice_errors
    implicit none
    private
    public :: sluice_body, sluice_operation_of, sluice_call_tile, sluice_sequence_create, &
        sluice_sequence_wait, sluice_sequence_destroy, sluice_sequence_context, &
        sluice_sequence_scratch, sluice_sequence_report, sluice_sequence_use_streams, &
        sluice_sequence_look_ahead, sluice_submit, sluice_flush, sluice_evict, sluice_spill, &
        sluice_discard, sluice_group_begin, sluice_group_end

    integer(c_int32_t), parameter, public :: SLUICE_ANY_DEVICE = -1
    integer(c_int), parameter, public :: SLUICE_UNCHECKED = 0, SLUICE_FOUND_SOUND = 1, &
        SLUICE_CORRECTED = 2

    type, bind(c), public :: sluice_sequence
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(c), public :: sluice_operation
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(c), public :: sluice_call
        type(c_ptr) :: tiles ! see sluice_call_tile
        integer(c_int) :: tile_count
        type(c_ptr) :: arguments, workspace
        integer(c_int64_t) :: workspace_bytes
        integer(c_int) :: threads
        type(c_ptr) :: stream, state, marks, forgoes_int8, verdict
    end type

    type, bind(c), public :: sluice_cost
        real(c_double) :: flops = 0, bytes = 0
        logical(c_bool) :: single_precision = .false.
        integer(c_int64_t) :: cpu_workspace = 0, cuda_workspace = 0
        real(c_double) :: int8_ops = 0
        integer(c_int64_t) :: memo_workspace = 0
    end type

    type, bind(c), public :: sluice_operand
        type(sluice_array) :: array
        type(sluice_box) :: box
        integer(c_int) :: access
        logical(c_bool) :: dense = .false.
        complex(c_double_complex) :: beta = 0
        type(sluice_array) :: in = sluice_array()
        logical(c_bool) :: on_host = .false.
        type(c_ptr) :: memo_kind = c_null_ptr
        integer(c_int64_t) :: memo_bytes = 0
    end type

    type, bind(c), public :: c_operation
        type(c_ptr) :: name = c_null_ptr
        type(c_funptr) :: cpu = c_null_funptr, cuda = c_null_funptr, &
            create_state = c_null_funptr, destroy_state = c_null_funptr
    end type

    type, bind(c), public :: c_task
        type(sluice_operation) :: operation
        type(c_ptr) :: operands = c_null_ptr
        integer(c_int) :: operand_count
        type(c_ptr) :: arguments = c_null_ptr
        integer(c_size_t) :: argument_bytes = 0
        type(sluice_cost) :: cost
        integer(c_int) :: priority = 0
        logical(c_bool) :: is_voted = .false.
        real(c_double) :: vote_tolerance = 0
    end type

    abstract interface
        integer(c_int) function sluice_body(call) bind(c)
            import
            type(sluice_call), intent(in) :: call
        end function

        integer(c_int) function state_maker(stream, state) bind(c)
            import
            type(c_ptr), value :: stream
            type(c_ptr), intent(out) :: state
        end function

        subroutine state_destroyer(state) bind(c)
            import
            type(c_ptr), value :: state
        end subroutine
    end interface

    interface
        subroutine sluice_sequence_use_streams(sequence, streams) bind(c)
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: streams
        end subroutine

        subroutine sluice_sequence_look_ahead(sequence, seconds) bind(c)
            import
            type(sluice_sequence), value :: sequence
            real(c_double), value :: seconds
        end subroutine

        subroutine sluice_group_begin(sequence, devices) bind(c)
            import
            type(sluice_sequence), value :: sequence
            integer(c_int32_t), value :: devices
        end subroutine

        subroutine sluice_group_end(sequence) bind(c)
            import
            type(sluice_sequence), value :: sequence
        end subroutine

        type(sluice_context) function sluice_sequence_context(sequence) bind(c)
            import
            type(sluice_sequence), value :: sequence
        end function

        integer(c_int) function c_create(context, sequence) &
            bind(c, name='sluice_sequence_create')
            import
            type(sluice_context), value :: context
            type(sluice_sequence), intent(inout) :: sequence
        end function

        integer(c_int) function c_wait(sequence) bind(c, name='sluice_sequence_wait')
            import
            type(sluice_sequence), value :: sequence
        end function

        integer(c_int) function c_destroy(sequence) bind(c, name='sluice_sequence_destroy')
            import
            type(sluice_sequence), value :: sequence
        end function

        integer(c_int) function c_sequence_scratch(sequence, extent, array) &
            bind(c, name='sluice_sequence_scratch')
            import
            type(sluice_sequence), value :: sequence
            type(sluice_extent), intent(in) :: extent
            type(sluice_array), intent(inout) :: array
        end function

        integer(c_int) function c_report(sequence, status) bind(c, name='sluice_sequence_report')
            import
            type(sluice_sequence), value :: sequence
            integer(c_int), value :: status
        end function

        integer(c_int) function c_submit(sequence, task) bind(c, name='sluice_submit')
            import
            type(sluice_sequence), value :: sequence
            type(c_task), intent(in) :: task
        end function

        integer(c_int) function c_flush(sequence, array, box) bind(c, name='sluice_flush')
            import
            type(sluice_sequence), value :: sequence
            type(sluice_array), value :: array
            type(sluice_box), intent(in), optional :: box
        end function

        integer(c_int) function c_evict(sequence, array, box) bind(c, name='sluice_evict')
            import
            type(sluice_sequence), value :: sequence
            type(sluice_array), value :: array
            type(sluice_box), intent(in), optional :: box
        end function

        integer(c_int) function c_spill(sequence, array, box) bind(c, name='sluice_spill')
            import
            type(sluice_sequence), value :: sequence
            type(sluice_array), value :: array
            type(sluice_box), intent(in), optional :: box
        end function

        integer(c_int) function c_discard(sequence, array, box) bind(c, name='sluice_discard')
            import
            type(sluice_sequence), value :: sequence
            type(sluice_array), value :: array
            type(sluice_box), intent(in), optional :: box
        end function
    end interface

contains

    ! An operation must outlive its contexts, so it is never freed: make each one once.
    function sluice_operation_of(name, cpu, cuda, create_state, destroy_state) result(operation)
        character(*), intent(in) :: name
        procedure(sluice_body), optional :: cpu, cuda
        procedure(state_maker), optional :: create_state
        procedure(state_destroyer), optional :: destroy_state
        type(sluice_operation) :: operation
        type(c_operation), pointer :: kept
        character(:, c_char), pointer :: kept_name
        allocate (kept)
        allocate (kept_name, source=trim(name)//c_null_char)
        kept%name = c_loc(kept_name)
        if (present(cpu)) kept%cpu = c_funloc(cpu)
        if (present(cuda)) kept%cuda = c_funloc(cuda)
        if (present(create_state)) kept%create_state = c_funloc(create_state)
        if (present(destroy_state)) kept%destroy_state = c_funloc(destroy_state)
        operation%handle = c_loc(kept)
    end function

    ! The tile of an operand, which counts from 1.
    type(sluice_tile) function sluice_call_tile(call, operand)
        type(sluice_call), intent(in) :: call
        integer, intent(in) :: operand
        type(sluice_tile), pointer :: tiles(:)
        if (operand < 1 .or. operand > call%tile_count) error stop 'sluice: no such operand'
        call c_f_pointer(call%tiles, tiles, [call%tile_count])
        sluice_call_tile = tiles(operand)
    end function

    subroutine sluice_sequence_create(context, sequence, stat)
        type(sluice_context), intent(in) :: context
        type(sluice_sequence), intent(out) :: sequence
        integer, intent(out), optional :: stat
        call settle(c_create(context, sequence), stat)
    end subroutine

    subroutine sluice_sequence_wait(sequence, stat)
        type(sluice_sequence), intent(in) :: sequence
        integer, intent(out), optional :: stat
        call settle(c_wait(sequence), stat)
    end subroutine

    subroutine sluice_sequence_destroy(sequence, stat)
        type(sluice_sequence), intent(inout) :: sequence
        integer, intent(out), optional :: stat
        call settle(c_destroy(sequence), stat)
        sequence = sluice_sequence()
    end subroutine

    ! It is row-major, since a view with its axes reversed would be the caller's to destroy.
    subroutine sluice_sequence_scratch(sequence, extent, array, stat)
        type(sluice_sequence), intent(in) :: sequence
        type(sluice_extent), intent(in) :: extent
        type(sluice_array), intent(out) :: array
        integer, intent(out), optional :: stat
        call settle(c_sequence_scratch(sequence, extent, array), stat)
    end subroutine

    subroutine sluice_sequence_report(sequence, status, stat)
        type(sluice_sequence), intent(in) :: sequence
        integer(c_int), intent(in) :: status
        integer, intent(out), optional :: stat
        call settle(c_report(sequence, status), stat)
    end subroutine

    ! The bytes of `arguments`, a scalar of any type, are copied for the body. A task with a
    ! `vote_tolerance` is voted.
    subroutine sluice_submit(sequence, operation, operands, cost, arguments, priority, stat, &
            vote_tolerance)
        type(sluice_sequence), intent(in) :: sequence
        type(sluice_operation), intent(in) :: operation
        type(sluice_operand), intent(in), target, contiguous :: operands(:)
        type(sluice_cost), intent(in) :: cost
        class(*), intent(in), optional :: arguments
        integer, intent(in), optional :: priority
        integer, intent(out), optional :: stat
        real(c_double), intent(in), optional :: vote_tolerance
        integer(c_int8_t), allocatable, target :: bytes(:)
        type(c_task) :: task
        task = c_task(operation, operand_count=size(operands, kind=c_int), cost=cost)
        if (size(operands) > 0) task%operands = c_loc(operands)
        if (present(arguments)) then
            task%argument_bytes = storage_size(arguments, c_size_t)/8
            allocate (bytes(task%argument_bytes))
            bytes(:) = transfer(arguments, 0_c_int8_t, task%argument_bytes)
            task%arguments = c_loc(bytes)
        end if
        if (present(priority)) task%priority = int(priority, c_int)
        task%is_voted = present(vote_tolerance)
        if (present(vote_tolerance)) task%vote_tolerance = vote_tolerance
        call settle(c_submit(sequence, task), stat)
    end subroutine

    subroutine sluice_flush(sequence, array, box, stat)
        type(sluice_sequence), intent(in) :: sequence
        type(sluice_array), intent(in) :: array
        type(sluice_box), intent(in), optional :: box
        integer, intent(out), optional :: stat
        call settle(c_flush(sequence, array, box), stat)
    end subroutine

    subroutine sluice_evict(sequence, array, box, stat)
        type(sluice_sequence), intent(in) :: sequence
        type(sluice_array), intent(in) :: array
        type(sluice_box), intent(in), optional :: box
        integer, intent(out), optional :: stat
        call settle(c_evict(sequence, array, box), stat)
    end subroutine

    subroutine sluice_spill(sequence, array, box, stat)
        type(sluice_sequence), intent(in) :: sequence
        type(sluice_array), intent(in) :: array
        type(sluice_box), intent(in), optional :: box
        integer, intent(out), optional :: stat
        call settle(c_spill(sequence, array, box), stat)
    end subroutine

    subroutine sluice_discard(sequence, array, box, stat)
        type(sluice_sequence), intent(in) :: sequence
        type(sluice_array), intent(in) :: array
        type(sluice_box), intent(in), optional :: box
        integer, intent(out), optional :: stat
        call settle(c_discard(sequence, array, box), stat)
    end subroutine
end module
