! <sluice/ranks.h>, less the messages and collectives that an MPI program has of its own.
module sluice_rank_sets
    use sluice_conversions
    use sluice_errors
    implicit none
    private
    public :: sluice_ranks_count, sluice_ranks_index, sluice_ranks_bytes_sent, sluice_portion_of, &
        sluice_ranks_agree, sluice_ranks_destroy, agreed

    ! As it starts out, it stands for this process alone.
    type, bind(c), public :: sluice_ranks
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(c), public :: sluice_portion
        integer(c_int64_t) :: first = 0, count = 0 ! `first` is how many lie before it
    end type

    interface
        pure integer(c_int) function sluice_ranks_count(ranks) bind(c)
            import
            type(sluice_ranks), value :: ranks
        end function

        pure integer(c_int) function sluice_ranks_index(ranks) bind(c)
            import
            type(sluice_ranks), value :: ranks
        end function

        integer(c_int64_t) function sluice_ranks_bytes_sent(ranks) bind(c)
            import
            type(sluice_ranks), value :: ranks
        end function

        type(sluice_portion) function c_portion_of(length, unit, parts, index) &
            bind(c, name='sluice_portion_of')
            import
            integer(c_int64_t), value :: length, unit
            integer(c_int), value :: parts, index
        end function

        integer(c_int) function agreed(ranks, status) bind(c, name='sluice_ranks_agree')
            import
            type(sluice_ranks), value :: ranks
            integer(c_int), value :: status
        end function

        subroutine c_destroy(ranks) bind(c, name='sluice_ranks_destroy')
            import
            type(sluice_ranks), value :: ranks
        end subroutine
    end interface

contains

    ! `index` counts from 0, as ranks do.
    type(sluice_portion) function sluice_portion_of(length, unit, parts, index)
        class(*), intent(in) :: length, unit
        integer, intent(in) :: parts, index
        sluice_portion_of = c_portion_of(whole(length), whole(unit), parts, index)
    end function

    subroutine sluice_ranks_agree(ranks, status, stat)
        type(sluice_ranks), intent(in) :: ranks
        integer, value :: status
        integer, intent(out), optional :: stat
        call settle(agreed(ranks, status), stat)
    end subroutine

    subroutine sluice_ranks_destroy(ranks)
        type(sluice_ranks), intent(inout) :: ranks
        call c_destroy(ranks)
        ranks = sluice_ranks()
    end subroutine
end module
