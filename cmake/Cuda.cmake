# Sets SLUICE_HAVE_CUDA, and with it enables the CUDA language.

# Leaves in `why` the reason that nvcc cannot build a program, or nothing. enable_language() would
# end the configuration instead.
function(sluice_try_nvcc nvcc why)
    set(host "${CMAKE_CUDA_HOST_COMPILER}")
    if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
        set(host "$ENV{CUDAHOSTCXX}")
    endif()
    separate_arguments(flags NATIVE_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
    if(host)
        list(APPEND flags -ccbin ${host})
    endif()
    set(folder ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc-trial)
    file(WRITE ${folder}/trial.cu "__global__ void kernel() {}\nint main() { kernel<<<1, 1>>>(); }\n")
    execute_process(COMMAND ${nvcc} ${flags} trial.cu -o trial WORKING_DIRECTORY ${folder}
        RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(status EQUAL 0)
        set(${why} "" PARENT_SCOPE)
    else()
        set(${why} "${nvcc} does not work (${status}):\n${output}" PARENT_SCOPE)
    endif()
endfunction()

# sluice_link_as_c(TARGET) keeps the C++ library out of a target that has .cu files.
function(sluice_link_as_c target)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
endfunction()

set(SLUICE_HAVE_CUDA OFF)
if(NOT SLUICE_CUDA)
    message(STATUS "Sluice: SLUICE_CUDA is off: building for the CPU")
    return()
endif()

if(CMAKE_CUDA_COMPILER AND NOT CUDAToolkit_ROOT)
    cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH CUDAToolkit_ROOT)
endif()
find_package(CUDAToolkit 12.4 QUIET)
if(NOT CUDAToolkit_FOUND OR NOT TARGET CUDA::cublas OR NOT TARGET CUDA::cusolver
   OR NOT TARGET CUDA::cufft)
    message(STATUS
        "Sluice: no CUDA toolkit (12.4 or later, with its libraries): building for the CPU")
    return()
endif()

if(NOT CMAKE_CUDA_COMPILER)
    sluice_try_nvcc("${CUDAToolkit_NVCC_EXECUTABLE}" nvcc_fault)
    if(nvcc_fault)
        message(WARNING "Sluice: building for the CPU, because ${nvcc_fault}"
            "CMAKE_CUDA_HOST_COMPILER can name a C++ compiler that this toolkit accepts.")
        return()
    endif()
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "CUDA compiler" FORCE)
endif()

set(architectures all-major)
if(CUDAToolkit_VERSION VERSION_LESS 13) # whose oldest lack __grid_constant__ and __dp4a
    set(architectures 70-real 80-real 90)
elseif(CMAKE_VERSION VERSION_LESS 3.23) # which is the first to know all-major
    set(architectures OFF)
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
    set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures")
endif()
if(NOT architectures AND CMAKE_CUDA_ARCHITECTURES STREQUAL "OFF")
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-arch=all-major>)
endif()
enable_language(CUDA)
set(SLUICE_HAVE_CUDA ON)
message(STATUS "Sluice: CUDA ${CUDAToolkit_VERSION}")

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_SEPARABLE_COMPILATION OFF)
# Kernels and their launches need no C++ library. A target links CUDA::cudart_static by name.
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-exceptions,-fno-threadsafe-statics>")
set(CMAKE_CUDA_IMPLICIT_LINK_LIBRARIES "")
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
