! The FFT and the Poisson solvers for Fortran, with all of `sluice`. They are a module of their own,
! so that a program without them links no FFTW. Compile this file after sluice.F90.
#include "fields.F90"
#include "fft.F90"
#include "poisson.F90"

module sluice_grids
    use sluice
    use sluice_poisson_plans
    use sluice_transforms
    implicit none
    private :: c_poisson_problem
end module
