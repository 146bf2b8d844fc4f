# What libsluice_scalapack uses too.
add_library(sluice_dropin_common STATIC messages.c trimmer.c)
set_target_properties(sluice_dropin_common PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sluice_dropin_common PUBLIC
    . $<TARGET_PROPERTY:sluice,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(sluice_dropin_common PUBLIC Threads::Threads)
sluice_strict_warnings(sluice_dropin_common)

# The drop-in links only the C library, and loads libsluice and OpenBLAS through its run path.
add_library(sluice_blas_parts OBJECT
    arguments.c choice.c dispatch.c engine.c hosts.c objects.c options.c renamed_names.c route.c)
set_target_properties(sluice_blas_parts PROPERTIES POSITION_INDEPENDENT_CODE ON)
# A program's xerbla may throw through these frames.
target_compile_options(sluice_blas_parts PUBLIC -funwind-tables)
target_link_libraries(sluice_blas_parts PUBLIC sluice_common sluice_dropin_common ${CMAKE_DL_LIBS})
sluice_strict_warnings(sluice_blas_parts)

# sluice_dropin(NAME INTEGER_BITS RUNTIME) builds a drop-in that loads the library target RUNTIME.
function(sluice_dropin name integer_bits runtime)
    set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    set(exports ${here}/exports.map)
    add_library(${name} SHARED ${here}/library.c ${here}/plain_names.c)
    target_compile_definitions(${name} PRIVATE
        PLAIN_INTEGER_BITS=${integer_bits} SLUICE_LIBRARY="$<TARGET_SONAME_FILE_NAME:${runtime}>")
    target_link_libraries(${name} PRIVATE sluice_blas_parts)
    target_link_options(${name} PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
    set_target_properties(${name} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports}
        BUILD_RPATH "$ORIGIN;${OPENBLAS_LIBRARY_DIRS}")
    add_dependencies(${name} ${runtime})
    sluice_strict_warnings(${name})
endfunction()

sluice_dropin(sluice_blas 32 sluice)
sluice_dropin(sluice_blas64 64 sluice)
