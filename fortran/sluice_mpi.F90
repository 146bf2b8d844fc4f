! <sluice/mpi.h>. It is a module of its own, so that a program without it links no MPI.
! Compile this file after sluice.F90.
module sluice_mpi
    use sluice_conversions
    use sluice_errors
    use sluice_rank_sets
    implicit none
    private
    public :: sluice_ranks_from_mpi

    interface
        integer(c_int) function c_from_mpi(communicator, ranks) &
            bind(c, name='sluice_ranks_from_mpi')
            import
            integer(c_int), value :: communicator
            type(sluice_ranks), intent(inout) :: ranks
        end function
    end interface

contains

    ! With mpi_f08, give comm%MPI_VAL.
    subroutine sluice_ranks_from_mpi(communicator, ranks, stat)
        integer, intent(in) :: communicator
        type(sluice_ranks), intent(out) :: ranks
        integer, intent(out), optional :: stat
        call settle(c_from_mpi(communicator, ranks), stat)
    end subroutine
end module
