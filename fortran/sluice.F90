! Sluice for Fortran. Compiling this file compiles all of it; a program needs only `use sluice`.
!
! Names are those of <sluice/sluice.h>. A C function that returns a status is a subroutine whose
! last argument is an optional `stat`; without it a failure stops the program, as in ALLOCATE.
! A handle is a type with one pointer in it, which C takes as that pointer.
#include "conversions.F90"
#include "errors.F90"
#include "contexts.F90"
#include "arrays.F90"
#include "ranks.F90"
#include "elements.F90"
#include "tasks.F90"
#include "monitor.F90"
#include "matrices.F90"
#include "blas_calls.F90"
#include "typed_blas.F90"

module sluice
    use sluice_arrays
    use sluice_blas_calls
    use sluice_contexts
    use sluice_elements
    use sluice_errors
    use sluice_matrices
    use sluice_monitor
    use sluice_rank_sets
    use sluice_tasks
    use sluice_typed_blas
    implicit none
    private :: settle, agreed, c_settings, c_operation, c_task, c_device_info, c_span, c_timeline
end module
