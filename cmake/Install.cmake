# Nothing that is installed names the prefix, so the tree can be staged or moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Sluice)
set(module_folder ${CMAKE_INSTALL_LIBDIR}/sluice/fortran)
set(generated ${PROJECT_BINARY_DIR}/package)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# One run path serves the build and the install: FOLDER..., the target's BUILD_RPATH, which names
# what it loads at run time, and the folders of what it links. Were the two different, CMake would
# pad the build's with empty entries, which mean the current folder.
function(sluice_set_run_path target)
    get_property(loaded TARGET ${target} PROPERTY BUILD_RPATH)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${ARGN} ${loaded})
    set_target_properties(${target} PROPERTIES
        INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# sluice_install_library(TARGET NAME DESCRIPTION [REQUIRES MODULE] [HEADERS FOLDER]
# [LINK_OPTION OPTION]) installs a library, if this build has it, as Sluice::NAME and as a pkg-config
# module named after the target.
function(sluice_install_library target name description)
    if(NOT TARGET ${target})
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 3 pc "" "REQUIRES;HEADERS;LINK_OPTION" "")
    if(NOT TARGET Sluice::${name})
        add_library(Sluice::${name} ALIAS ${target})
    endif()
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    target_link_options(${target} INTERFACE ${pc_LINK_OPTION})
    sluice_set_run_path(${target} $ORIGIN)
    install(TARGETS ${target} EXPORT SluiceTargets)

    string(REPLACE _ - module ${target})
    if(pc_HEADERS)
        set(pc_cflags "-I\${libdir}/${pc_HEADERS}")
    endif()
    configure_file(cmake/module.pc.in ${generated}/${module}.pc @ONLY)
    install(FILES ${generated}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# A library's public headers are the sluice/ in each folder that it offers to its users.
function(sluice_install_headers target)
    get_property(folders TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    list(TRANSFORM folders APPEND /sluice)
    install(DIRECTORY ${folders} TYPE INCLUDE FILES_MATCHING PATTERN *.h PATTERN *.cuh)
    target_include_directories(${target} INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

sluice_install_library(sluice sluice "Tiled BLAS and tasks on CPUs and GPUs"
    HEADERS ${lib_to_include})
# Or the linker would leave out the host BLAS, or the drop-in if only LAPACK calls it.
set(keep_libraries LINK_OPTION -Wl,--no-as-needed)
sluice_install_library(sluice_blas blas "Drop-in BLAS" ${keep_libraries})
sluice_install_library(sluice_blas64 blas64 "Drop-in BLAS with 64-bit integers" ${keep_libraries})
sluice_install_library(sluice_datasets datasets "HDF5 datasets as arrays" REQUIRES sluice)
sluice_install_library(sluice_grids grids "FFT and Poisson solvers" REQUIRES sluice)
sluice_install_library(sluice_connectome connectome "Brain connectivity" REQUIRES sluice)
sluice_install_library(sluice_tissue tissue "Wound healing" REQUIRES sluice)
sluice_install_library(sluice_mpi mpi "Ranks from MPI" REQUIRES sluice)
sluice_install_library(sluice_scalapack scalapack "Drop-in pdgemm_ and psgemm_"
    REQUIRES sluice ${keep_libraries})
sluice_install_library(sluice_fortran fortran "The Fortran module"
    REQUIRES sluice HEADERS sluice/fortran)
sluice_install_library(sluice_fortran_grids fortran_grids "FFT and Poisson solvers for Fortran"
    REQUIRES "sluice-fortran sluice-grids")
sluice_install_library(sluice_fortran_mpi fortran_mpi "Ranks from MPI for Fortran"
    REQUIRES "sluice-fortran sluice-mpi")
sluice_install_headers(sluice)
foreach(library sluice_grids sluice_connectome sluice_tissue sluice_mpi sluice_scalapack)
    if(TARGET ${library})
        sluice_install_headers(${library})
    endif()
endforeach()

# A .mod file suits one compiler, so the source goes along, with or without one.
install(DIRECTORY fortran/ DESTINATION ${CMAKE_INSTALL_DATADIR}/sluice/fortran
    FILES_MATCHING REGEX "\\.(F90|inc)$")
if(TARGET sluice_fortran)
    install(DIRECTORY $<TARGET_PROPERTY:sluice_fortran,Fortran_MODULE_DIRECTORY>/
        DESTINATION ${module_folder} FILES_MATCHING PATTERN *.mod)
    target_include_directories(sluice_fortran INTERFACE $<INSTALL_INTERFACE:${module_folder}>)
endif()

if(SLUICE_PROGRAMS)
    sluice_install_headers(sluice_datasets)
    foreach(program sluice_program sluice-bench)
        sluice_set_run_path(${program} $ORIGIN/${bin_to_lib} $ORIGIN/../lib)
        install(TARGETS ${program})
    endforeach()
    if(TARGET sluice_bench_blacs)
        sluice_set_run_path(sluice_bench_blacs $ORIGIN)
        install(TARGETS sluice_bench_blacs LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
    endif()
endif()

install(EXPORT SluiceTargets NAMESPACE Sluice:: DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/SluiceConfigVersion.cmake
    COMPATIBILITY SameMinorVersion)
install(FILES cmake/SluiceConfig.cmake ${generated}/SluiceConfigVersion.cmake
    DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
    install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/sluice)
    install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/sluice)
    include(cmake/Debian.cmake)
endif()
