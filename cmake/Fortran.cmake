# Sets SLUICE_HAVE_FORTRAN, and with it enables the language. Within another project, the module is
# wanted if that project uses Fortran.
set(wanted OFF)
if(PROJECT_IS_TOP_LEVEL OR CMAKE_Fortran_COMPILER_LOADED)
    set(wanted ON)
endif()
option(SLUICE_FORTRAN "Build the Fortran module if there is a compiler" ${wanted})

set(SLUICE_HAVE_FORTRAN OFF)
if(NOT SLUICE_FORTRAN)
    return()
endif()

include(CheckLanguage)
if(NOT CMAKE_Fortran_COMPILER)
    unset(CMAKE_Fortran_COMPILER CACHE) # one may have been installed since
    check_language(Fortran)
endif()
if(NOT CMAKE_Fortran_COMPILER)
    message(STATUS "Sluice: no Fortran compiler: building without the module")
    return()
endif()

enable_language(Fortran)
include(CheckSourceCompiles)
check_source_compiles(Fortran [[
subroutine ranked(values)
    real, pointer :: values(..)
    select rank (values)
    rank (1)
        nullify (values)
    end select
end subroutine
end]] SLUICE_FORTRAN_HAS_SELECT_RANK SRC_EXT F90)
if(SLUICE_FORTRAN_HAS_SELECT_RANK)
    set(SLUICE_HAVE_FORTRAN ON)
else()
    message(STATUS "Sluice: the Fortran compiler lacks Fortran 2018: building without the module")
endif()
